"""The evidence that someone would care about a topic, from their interests and their profile."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, mean_rows, one_hot, top_k, unit_rows, with_values
from graphsvc.similarity.profiles import Profiles
from graphsvc.similarity.space import Space

REASONS = 3
SIGNALS = (
    "co-interest",
    "firm co-interest",
    "broad co-interest",
    "follows",
    "similar users",
    "closest users",
    "similar topics",
    "clusters",
    "profile",
    "popularity",
    "popularity squared",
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
    """A bounded sample of users who vote for their topics, each by how like the asker they are.

    Likeness is the cosine of topics and profile, both centred: to share what everyone has is no likeness.
    """

    def __init__(self, space: Space, members: Audience, topics: np.ndarray) -> None:
        self._rows, own = members.rows, strengths(members.interests[:, topics])
        self._holds = with_values(own, np.ones(own.nnz)).T.tocsr()
        vectors = sp.hstack([own, Sparse(profile_features(space, members.profiles))], format="csr")
        self._mean = (vectors.sum(axis=0) / max(len(self._rows), 1)).astype(np.float32)
        squares = vectors.power(2).sum(axis=1) - 2 * (vectors @ self._mean) + self._mean @ self._mean
        self._vectors, self._length = vectors, np.sqrt(np.maximum(squares, 1e-6))

    def shares(self, own: Sparse, profile: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
        """(people, topics): each topic's share of the votes of similar users, then of the closest ones."""
        askers = unit_rows(np.hstack([own.toarray(), profile]) - self._mean)
        likeness = (self._vectors @ askers.T - askers @ self._mean) / self._length[:, None]
        likeness[self._rows[:, None] == rows] = 0  # no one votes for themselves
        likeness /= likeness.max(axis=0, initial=1e-6)
        likeness *= likeness > 0.02
        broad = likeness * likeness * likeness
        narrow = np.square(np.square(broad * (broad > 1e-3)))
        return [(self._holds @ votes / np.maximum(votes.sum(axis=0), 1e-6)).T for votes in (broad, narrow)]


@dataclass(frozen=True)
class Linear:
    """A linear map from someone's topics and profile features."""

    weights: np.ndarray  # (topics + profile features, outputs)
    bias: np.ndarray

    def __call__(self, topics: Sparse, profile: np.ndarray) -> np.ndarray:
        width = topics.shape[1]
        return topics @ self.weights[:width] + profile @ self.weights[width:] + self.bias


@dataclass(frozen=True)
class CoInterest:
    """Which topics go together. Each map predicts how far a topic's chance lies from its share."""

    share: np.ndarray  # of users who hold each topic
    direct: Linear
    firm: Linear  # only the weights that stand well clear of noise
    tastes: Linear  # onto a few principal components
    loadings: np.ndarray  # (components, topics)
    follows: Sparse  # (topics, topics): the chance of the column's topic, given the row's


@dataclass(frozen=True)
class Signals:
    topics: np.ndarray  # the rows of the topics that can be suggested; "topics" below means these
    space: Space
    co_interest: CoInterest
    from_profile: np.ndarray  # (profile features, topics) ridge regression
    similar: Sparse  # (topics, topics), by meaning
    cluster: np.ndarray

    def likely(self, profile: np.ndarray) -> np.ndarray:
        """(people, topics) chances, from profile features alone."""
        share = self.co_interest.share
        return np.clip(share + profile @ self.from_profile, share / 10, 1)

    def shortlist(
        self, audience: Audience, panel: Panel, barred: np.ndarray, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(people, size) topics, whether each may be suggested, and their (people, size, SIGNALS) signals."""
        own, profile = (
            strengths(audience.interests[:, self.topics]),
            profile_features(self.space, audience.profiles),
        )
        co, shares = self.co_interest, mean_rows(own)
        direct, follows = co.direct(own, profile), (shares @ co.follows).toarray()
        similar = (own @ self.similar).toarray() - co.share @ self.similar
        near, closest = panel.shares(own, profile, audience.rows)
        rough = co.share + direct + (follows + near) / 2 + similar / 100
        rough[own.nonzero()] = -np.inf
        np.copyto(rough, -np.inf, where=barred)
        best = top_k(rough, size)

        def at(values: np.ndarray) -> np.ndarray:
            return np.take_along_axis(values, best, axis=1)

        share, count = co.share[best], np.diff(own.indptr)[:, None]
        signals = np.broadcast_arrays(
            *map(at, (direct, co.firm(own, profile), co.tastes(own, profile) @ co.loadings)),
            *map(at, (follows, near, closest, similar)),
            np.log1p(np.take_along_axis((shares @ self._clusters).toarray(), self.cluster[best], axis=1)),
            at(self.likely(profile)) - share,
            share,
            share**2,
            np.log1p(count),
            profile.any(axis=1, keepdims=True),
        )
        return best, np.isfinite(at(rough)), np.stack(signals, axis=-1, dtype=np.float32)

    def reasons(self, own: np.ndarray, weights: np.ndarray, found: np.ndarray) -> list[list[int]]:
        """For each found topic, the own topics that did most to suggest it. All are rows of `topics`."""
        co = self.co_interest
        related = (co.follows[own] + self.similar[own]).toarray()[:, found]
        related += (self.cluster[own, None] == self.cluster[found]) / 4
        pull = (co.direct.weights[np.ix_(own, found)].clip(min=0) + related / 20).T * np.sqrt(weights)
        return [
            [int(own[n]) for n in order if row[n] > row[order[0]] / 4]
            for row, order in zip(pull, top_k(pull, REASONS), strict=True)
        ]

    @cached_property
    def _clusters(self) -> Sparse:
        """(topics, clusters), over each cluster's share of all interests: a large one is no evidence."""
        sizes = np.bincount(self.cluster, self.co_interest.share) / self.co_interest.share.sum()
        return with_values(one_hot(self.cluster, len(sizes)), 1 / sizes[self.cluster])


def strengths(interests: Sparse) -> Sparse:
    """Holding a topic at all says more than its weight does."""
    return with_values(interests, np.sqrt(interests.data))


def profile_groups(space: Space, profiles: Profiles) -> list[np.ndarray]:
    """Gender, smooth age bands, those bands by gender, and standardised traits; zero where unknown."""
    _, age, gender = space.blocks(profiles)
    by_gender = np.hstack([age[:, :0], *(age * column[:, None] / 2 for column in gender.T[:2])])
    traits = np.nan_to_num((profiles.traits - space.trait_mean) / space.trait_spread).clip(-3, 3) / 2
    return [gender * 1.5, age, by_gender, traits]


def profile_features(space: Space, profiles: Profiles) -> np.ndarray:
    return np.hstack(profile_groups(space, profiles), dtype=np.float32)
