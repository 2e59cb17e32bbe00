"""Learns implicit interests by hiding some of each user's interests and guessing them back."""

import warnings
from dataclasses import replace

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, row_blocks, scale_rows, top_k
from graphsvc.interests.implicit import (
    SHORTLIST,
    SIGNALS,
    Audience,
    Expander,
    Panel,
    Signals,
    profile_features,
    strengths,
)
from graphsvc.interests.mining import entries
from graphsvc.interests.topic_graph import TopicGraph
from graphsvc.similarity.space import Space
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.similarity import user_profiles

MAX_TOPICS, MAX_PANEL, MAX_USERS = 1500, 6000, 50_000
PENALTIES = (5, 20, 80, 320, 1280)
PROFILE_PENALTIES = (1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e6)
HIDDEN_SHARE = 0.2
EXAMPLES, MAX_SPLITS = 4000, 6  # users with hidden interests that the network learns from
LEAST_EXAMPLES = 100
FOLLOWERS = 200  # topics kept for each in `follows`
# With too few examples to learn from, each signal counts by this much.
UNTRAINED = {
    "co-interest": 0.5,
    "broad co-interest": 1,
    "similar users": 1,
    "similar topics": 1,
    "clusters": 0.5,
}


def add_implicit_interests(draft: Draft) -> None:
    interests, graph = draft.parts["users/interests"], draft.parts["topics/graph"]
    if not interests.nnz:
        draft.left_out("No implicit interests: no user has a declared or mined interest.")
        return
    users = Audience(user_profiles(draft), interests, np.arange(interests.shape[0]))
    expander, panel = fit_expander(users, graph, draft.parts["topics/similar"], draft.seed)
    draft.parts |= {"topics/expander": expander, "users/panel": np.isin(users.rows, panel)}


def fit_expander(
    users: Audience, graph: TopicGraph, similar: Sparse, seed: int
) -> tuple[Expander, np.ndarray]:
    """The model, and the rows of the users of its panel."""
    rng = np.random.default_rng(seed)
    users = users.take(_some(np.flatnonzero(np.diff(users.interests.indptr)), MAX_USERS, rng))
    holders = np.bincount(users.interests.indices, minlength=len(graph.labels))[graph.placed]
    chosen = np.argsort(-holders, kind="stable")[:MAX_TOPICS]
    topics, space = graph.placed[chosen], Space.fit(users.profiles, users.interests)
    members = _some(np.arange(len(users.rows)), MAX_PANEL, rng)
    share, from_profile = _fit_profile(profile_features(space, users.profiles), users.interests[:, topics])
    nothing = sp.csr_array((0, 0))
    base = Signals(
        topics,
        space,
        share,
        from_profile,
        np.zeros(0),
        nothing,
        similar[topics][:, topics],
        graph.cluster[chosen],
    )

    penalty, examples, answers = None, [], []
    eligible = np.flatnonzero(np.diff(users.interests.indptr) > 1)
    for _ in range(
        min(MAX_SPLITS, -(-EXAMPLES // max(len(eligible), 1))) * (len(eligible) >= LEAST_EXAMPLES)
    ):
        tested = _some(eligible, EXAMPLES, rng)
        hidden = hide(users.interests, tested, rng)
        seen = replace(users, interests=entries(users.interests, ~hidden))
        truth = entries(users.interests, hidden)[tested][:, topics]
        regression = _Regression(base, seen)
        penalty = penalty or max(PENALTIES, key=lambda value: regression.ndcg(value, tested, truth))
        signals, panel = regression.signals(penalty), Panel(space, seen.take(members), topics)
        for block in row_blocks(len(tested), len(topics)):
            best, allowed, values = signals.shortlist(
                seen.take(tested[block]), panel, np.zeros(1, bool), SHORTLIST
            )
            examples.append(values[allowed])
            answers.append(np.take_along_axis(truth[block].toarray(), best, axis=1)[allowed] > 0)
    signals = _Regression(base, users).signals(penalty or PENALTIES[0])
    return Expander(signals, _fit_network(examples, answers, seed)), users.rows[members]


def hide(interests: Sparse, users: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Marks a random fifth, and at least one, of the stored entries of each of these rows."""
    rows, counts = entry_rows(interests), np.diff(interests.indptr)
    place = np.argsort(rows + rng.random(len(rows))).argsort() - interests.indptr[rows]
    return np.isin(rows, users) & (place < np.maximum(np.round(counts * HIDDEN_SHARE), 1)[rows])


def ndcg(found: np.ndarray, truth: Sparse) -> np.ndarray:
    """Each row's nDCG for (rows, k) columns, best first."""
    discounts = 1 / np.log2(np.arange(found.shape[1]) + 2)
    hits = truth[np.arange(len(found))[:, None], found].toarray() > 0
    ideal = np.append(1, np.cumsum(discounts))[np.minimum(np.diff(truth.indptr), len(discounts))]
    return hits @ discounts / ideal


class _Regression:
    """EASE (Steck, 2019): each topic regressed on all the others, here with the profile as further inputs."""

    def __init__(self, base: Signals, users: Audience) -> None:
        own = users.interests[:, base.topics]
        self._base, self._own = base, strengths(own)
        self._profile = profile_features(base.space, users.profiles)
        mixed = self._own.T @ self._profile
        self._pairs = (self._own.T @ self._own).tocsr()
        self._gram = np.block([[self._pairs.toarray(), mixed], [mixed.T, self._profile.T @ self._profile]])

    def weights(self, penalty: float) -> np.ndarray:
        width = len(self._base.topics)
        ridge = self._gram + np.diag(
            penalty + self._gram.diagonal() / 100
        )  # the second term keeps it well posed
        inverse = scipy.linalg.inv(ridge, assume_a="pos")[:, :width]
        weights = -inverse / inverse.diagonal()
        np.fill_diagonal(weights, 0)
        return weights.astype(np.float32)

    def ndcg(self, penalty: float, rows: np.ndarray, truth: Sparse) -> float:
        weights, own = self.weights(penalty), self._own[rows]
        scores = own @ weights[: own.shape[1]] + self._profile[rows] @ weights[own.shape[1] :]
        scores[own.nonzero()] = -np.inf
        return float(ndcg(top_k(scores, 10), truth).mean())

    def signals(self, penalty: float) -> Signals:
        follows = keep_top(scale_rows(self._pairs, 1 / (self._pairs.diagonal() + 2)), FOLLOWERS)
        share = (np.bincount(self._own.indices, minlength=follows.shape[0]) + 0.5) / (self._own.shape[0] + 1)
        return replace(
            self._base, co_interest=self.weights(penalty), follows=follows, share=share.astype(np.float32)
        )


def _fit_profile(features: np.ndarray, interests: Sparse) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's share of users, and a ridge regression of the rest, tuned by cross-validation."""
    holds, count = (interests > 0).astype(np.float64), len(features)
    share = holds.sum(axis=0) / count
    sizes, directions = np.linalg.eigh((features.T @ features).astype(np.float64))
    sizes = sizes.clip(min=0)
    pull = directions.T @ ((holds.T @ features).T - np.outer(features.sum(axis=0), share))
    total, power = count * (share * (1 - share)).sum(), (pull**2).sum(axis=1)

    def error(penalty: float) -> float:
        explained = (power * (sizes + 2 * penalty) / (sizes + penalty) ** 2).sum()
        return (total - explained) / max(count - 1 - (sizes / (sizes + penalty)).sum(), 1e-3) ** 2

    weights = directions @ (pull / (sizes + min(PROFILE_PENALTIES, key=error))[:, None])
    return share.astype(np.float32), weights.astype(np.float32)


def _fit_network(
    examples: list[np.ndarray], answers: list[np.ndarray], seed: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    hits = np.concatenate([np.zeros(0, bool), *answers])
    if min(hits.sum(), (~hits).sum()) < LEAST_EXAMPLES:
        return [(np.array([[UNTRAINED.get(name, 0)] for name in SIGNALS], np.float32), np.full(1, -3.0))]
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    values = np.concatenate(examples)
    mean, spread = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
    spread[spread < 1e-3] = np.inf  # a signal that never varied must not count when it does
    network = MLPClassifier(
        (32,), batch_size=min(1024, len(hits) // 50), learning_rate_init=0.005, max_iter=6, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(((values - mean) / spread).astype(np.float32), hits)
    (first, last), (first_bias, last_bias) = network.coefs_, network.intercepts_
    scaled = (first / spread[:, None]).astype(np.float32)
    return [(scaled, (first_bias - mean @ scaled).astype(np.float32)), (last, last_bias)]


def _some(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.permutation(rows)[:most])
