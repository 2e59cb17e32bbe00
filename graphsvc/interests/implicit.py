"""Implicit interests: the topics that someone is likely to care about but has not shown.

Signals from their clusters, similar topics, similar users and profile pick a shortlist,
and a small network turns each shortlisted topic's signals into a score on 0 to 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, links, mean_rows, one_hot, top_k, unit_rows, with_values
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.profiles import Profiles
from graphsvc.similarity.search import Index
from graphsvc.similarity.space import Space

SHORTLIST = 100
NEIGHBOURS, CLOSEST = 100, 15
REASONS = 3
SIGNALS = (
    "co-interest",
    "broad co-interest",
    "similar users",
    "closest users",
    "similar topics",
    "clusters",
    "profile",
    "popularity",
    "interests",
    "profile known",
)


@dataclass(frozen=True)
class Audience:
    """People as the model reads them."""

    profiles: Profiles
    interests: Sparse  # (people, all topics) on 0 to 1
    rows: np.ndarray  # among the users of the build, or UNKNOWN

    def take(self, rows: np.ndarray) -> "Audience":
        return Audience(self.profiles.take(rows), self.interests[rows], self.rows[rows])


class Panel:
    """A bounded sample of users, among whom similar users are sought."""

    def __init__(self, space: Space, members: Audience, topics: np.ndarray) -> None:
        self._space, self._rows = space, members.rows
        self._index = Index.of(space.people(members.profiles, members.interests, Measure()), Measure())
        self._holds = (members.interests[:, topics] > 0).astype(np.float32)

    def shares(self, audience: Audience) -> list[np.ndarray]:
        """(people, topics): the share of their neighbours who hold each topic, and of the closest ones."""
        seekers = self._space.people(audience.profiles, audience.interests, Measure())
        own = np.where(
            np.isin(audience.rows, self._rows), np.searchsorted(self._rows, audience.rows), UNKNOWN
        )
        found, scores = self._index.nearest(seekers, own, NEIGHBOURS)
        shape = (len(found), len(self._rows))
        votes = [
            links(
                np.repeat(np.arange(len(found)), k), found[:, :k].ravel(), shape, scores[:, :k].ravel() ** 3
            )
            for k in (NEIGHBOURS, CLOSEST)
        ]
        return [(mean_rows(each) @ self._holds).toarray() for each in votes]


@dataclass(frozen=True)
class Signals:
    topics: np.ndarray  # the rows of the topics that can be suggested; "topics" below means these
    space: Space
    share: np.ndarray  # of users who hold each topic
    from_profile: np.ndarray  # (profile features, topics) ridge regression
    co_interest: np.ndarray  # (topics + profile features, topics) EASE
    follows: Sparse  # (topics, topics): the chance of the column's topic, given the row's
    similar: Sparse  # (topics, topics)
    cluster: np.ndarray

    def likely(self, audience: Audience) -> np.ndarray:
        """(people, topics) chances, from the profile alone."""
        chances = profile_features(self.space, audience.profiles) @ self.from_profile
        return np.maximum(self.share + chances, self.share / 10).clip(max=1)

    def shortlist(
        self, audience: Audience, panel: Panel, barred: np.ndarray, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(people, size) topics, whether each may be suggested, and their (people, size, SIGNALS) signals."""
        own, profile = audience.interests[:, self.topics], profile_features(self.space, audience.profiles)
        inputs, likely = strengths(own), self.likely(audience)
        direct = (
            inputs @ self.co_interest[: len(self.topics)] + profile @ self.co_interest[len(self.topics) :]
        )
        shares = mean_rows(inputs)
        broad, similar = (shares @ self.follows).toarray(), (unit_rows(inputs) @ self.similar).toarray()
        near, closest = panel.shares(audience)
        rough = direct + (broad + near) / 2 + similar / 50 + likely / 10
        rough[(own.toarray() > 0) | barred] = -np.inf
        best = top_k(rough, size)

        def at(values: np.ndarray) -> np.ndarray:
            return np.take_along_axis(values, best, axis=1)

        in_cluster = np.take_along_axis((shares @ self._clusters).toarray(), self.cluster[best], axis=1)
        signals = np.broadcast_arrays(
            np.arcsinh(at(direct) * 10),
            *(np.sqrt(at(values)) for values in (broad, near, closest)),
            at(similar),
            np.log1p(in_cluster),
            np.log(at(likely) / self.share[best]),
            np.log(self.share[best]),
            np.log1p(np.diff(own.indptr))[:, None],
            profile.any(axis=1, keepdims=True),
        )
        return best, np.isfinite(at(rough)), np.stack(signals, axis=-1, dtype=np.float32)

    def reasons(self, own: np.ndarray, weights: np.ndarray, found: np.ndarray) -> list[list[int]]:
        """For each found topic, the own topics that did most to suggest it. All are rows of `topics`."""
        pull = self.co_interest[np.ix_(own, found)].clip(min=0) + self.follows[own][:, found].toarray() / 20
        pull += (
            self.similar[own][:, found].toarray() + (self.cluster[own, None] == self.cluster[found]) / 4
        ) / 20
        pull = pull.T * np.sqrt(weights)
        return [
            [int(own[n]) for n in order if row[n] > row[order[0]] / 4]
            for row, order in zip(pull, top_k(pull, REASONS), strict=True)
        ]

    @cached_property
    def _clusters(self) -> Sparse:
        """(topics, clusters), over each cluster's share of all interests: a large one is no evidence."""
        sizes = np.bincount(self.cluster, self.share) / self.share.sum()
        membership = one_hot(self.cluster, len(sizes))
        return with_values(membership, 1 / sizes[self.cluster])


@dataclass(frozen=True)
class Expander:
    signals: Signals
    layers: list[tuple[np.ndarray, np.ndarray]]  # weights and biases, with ReLU between

    def suggest(
        self, audience: Audience, panel: Panel, barred: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """(people, at most k) rows of `signals.topics` and scores, best first; -inf where none is left."""
        signals = self.signals
        best, allowed, values = signals.shortlist(audience, panel, barred, max(k, SHORTLIST))
        scores = np.where(allowed, self.score(values), -np.inf)
        if len(cold := np.flatnonzero(np.diff(audience.interests[:, signals.topics].indptr) == 0)):
            closed = np.broadcast_to(barred, (len(best), len(signals.topics)))[cold]
            likely = np.where(closed, -np.inf, signals.likely(audience.take(cold)))
            best[cold] = top_k(likely, best.shape[1])
            scores[cold] = np.take_along_axis(likely, best[cold], axis=1)
        order = top_k(scores, k)
        return np.take_along_axis(best, order, axis=1), np.take_along_axis(scores, order, axis=1)

    def score(self, values: np.ndarray) -> np.ndarray:
        for weights, bias in self.layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self.layers[-1]
        return expit(values @ weights + bias)[..., 0]


def strengths(interests: Sparse) -> Sparse:
    """Holding a topic at all says more than its weight does."""
    return with_values(interests, np.sqrt(interests.data))


def profile_features(space: Space, profiles: Profiles) -> np.ndarray:
    """Gender, smooth age bands, standardised age and traits; zero where unknown."""
    _, age, gender = space.blocks(profiles)
    traits = np.nan_to_num((profiles.traits - space.trait_mean) / space.trait_spread).clip(-3, 3) / 2
    by_gender = (gender[:, :2, None] * age[:, None]).reshape(len(age), min(gender.shape[1], 2) * age.shape[1])
    return np.hstack([gender, age, by_gender / 2, traits], dtype=np.float32)
