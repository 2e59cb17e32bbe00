"""Learns implicit interests by hiding some of each user's interests and guessing them back."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, row_blocks, top_k
from graphsvc.interests.implicit import SHORTLIST, Combiner, Expander, network_inputs
from graphsvc.interests.mining import entries
from graphsvc.interests.signals import (
    SIGNALS,
    Audience,
    Panel,
    Signals,
    profile_features,
    profile_groups,
    strengths,
)
from graphsvc.interests.topic_graph import TopicGraph
from graphsvc.ranking.validation import ndcg
from graphsvc.similarity.search import CACHED_CELLS
from graphsvc.similarity.space import Space
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.interests_regression import Regression, fit_profile
from graphsvc_loaders.similarity import user_profiles

MAX_TOPICS, MAX_PANEL, MAX_USERS = 1500, 5000, 50_000
PENALTIES = (5, 20, 80, 320, 1280)
HIDDEN_SHARE = 0.15
SPLIT_USERS, EXAMPLES, MAX_SPLITS = 4000, 8000, 8  # fewer users than EXAMPLES are split again and again
LEAST_EXAMPLES = 100
SIMILAR_TOPICS = 10
# With too few examples to learn from, the signals count by this much.
UNTRAINED = {
    "co-interest": 0.2,
    "follows": 0.25,
    "similar users": 0.25,
    "similar topics": 0.1,
    "clusters": 0.05,
    "popularity": 0.05,
}
Examples = tuple[np.ndarray, np.ndarray, np.ndarray]  # a shortlist's signals, what was allowed, what was hidden


def add_implicit_interests(draft: Draft, meanings: np.ndarray | None) -> None:
    """`meanings` has a sentence vector for each placed topic."""
    interests = draft.parts["users/interests"]
    if not interests.nnz:
        draft.left_out("No implicit interests: no user has a declared or mined interest.")
        return
    users = Audience(user_profiles(draft), interests, np.arange(interests.shape[0]))
    expander, panel = fit_expander(users, draft.parts["topics/graph"], meanings, draft.seed)
    draft.parts |= {"topics/expander": expander, "users/panel": np.isin(users.rows, panel)}


def fit_expander(
    users: Audience, graph: TopicGraph, meanings: np.ndarray | None, seed: int
) -> tuple[Expander, np.ndarray]:
    """The model, and the rows of the users of its panel."""
    rng = np.random.default_rng(seed)
    users = users.take(some(np.flatnonzero(np.diff(users.interests.indptr)), MAX_USERS, rng))
    holders = np.bincount(users.interests.indices, minlength=len(graph.labels))[graph.placed]
    chosen = np.argsort(-holders, kind="stable")[:MAX_TOPICS]
    topics, space = graph.placed[chosen], Space.fit(users.profiles, users.interests)
    members, profile = (
        some(np.arange(len(users.rows)), MAX_PANEL, rng),
        profile_features(space, users.profiles),
    )
    # The topic graph's own edges draw on co-interest, so they would give hidden interests away.
    kinship = _kinship(np.zeros((len(chosen), 1)) if meanings is None else meanings[chosen])
    similar = keep_top(Sparse(kinship * (kinship > 0.03) * ~np.eye(len(chosen), dtype=bool)), SIMILAR_TOPICS)

    def signals(regression: Regression, interests: Sparse, penalty: float) -> Signals:
        from_profile = fit_profile(profile_groups(space, users.profiles), interests)
        return Signals(topics, space, regression.fit(penalty), from_profile, similar, graph.cluster[chosen])

    penalty, examples = None, []
    eligible = np.flatnonzero(np.diff(users.interests.indptr) > 1)
    for _ in range(min(MAX_SPLITS, -(-EXAMPLES // len(eligible))) if len(eligible) >= LEAST_EXAMPLES else 0):
        tested = some(eligible, SPLIT_USERS, rng)
        hidden = hide(users.interests, tested, HIDDEN_SHARE, rng)
        seen = replace(users, interests=entries(users.interests, ~hidden))
        own, truth = seen.interests[:, topics], entries(users.interests, hidden)[tested][:, topics]
        regression = Regression(own, profile, kinship)
        penalty = penalty or max(PENALTIES, key=partial(_merit, regression, own[tested], profile[tested], truth))
        trial, panel = signals(regression, own, penalty), Panel(space, seen.take(members), topics)
        for block in row_blocks(len(tested), MAX_PANEL, CACHED_CELLS * 2):
            best, allowed, values = trial.shortlist(seen.take(tested[block]), panel, np.zeros(1, bool), SHORTLIST)
            examples.append((values, allowed, np.take_along_axis(truth[block].toarray(), best, axis=1) > 0))
    own = users.interests[:, topics]
    final = signals(Regression(own, profile, kinship), own, penalty or PENALTIES[0])
    return Expander(final, _fit_combiner(examples, seed)), users.rows[members]


def hide(interests: Sparse, users: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Marks a random share, and at least one, of the stored entries of each of these rows."""
    rows, counts = entry_rows(interests), np.diff(interests.indptr)
    place = np.argsort(rows + rng.random(len(rows))).argsort() - interests.indptr[rows]
    return np.isin(rows, users) & (place < np.maximum(np.round(counts * share), 1)[rows])


def mean_ndcg(scores: np.ndarray, wanted: np.ndarray) -> float:
    """At ten."""
    return float(ndcg(np.take_along_axis(wanted, top_k(scores, 10), axis=1), wanted.sum(axis=1)).mean())


def _kinship(meanings: np.ndarray) -> np.ndarray:
    """Powers of cosines stay positive semi-definite; this sum is near zero for unrelated topics."""
    cosines = (meanings @ meanings.T).astype(np.float32)
    return cosines**2 * (1 + cosines) / 2


def _merit(regression: Regression, own: Sparse, profile: np.ndarray, truth: Sparse, penalty: float) -> float:
    scores = regression.share + regression.maps(penalty)[0](strengths(own), profile)
    scores[own.nonzero()] = -np.inf
    return mean_ndcg(scores, truth.toarray() > 0)


def _fit_combiner(examples: list[Examples], seed: int) -> Combiner:
    untrained = Combiner(np.array([UNTRAINED.get(name, 0) for name in SIGNALS], np.float32), 0.0, [], 0.0)
    if not examples:
        return untrained
    values, allowed, hits = map(np.concatenate, zip(*examples, strict=True))
    held_out = np.arange(len(values)) % 4 == 0
    learning = allowed & ~held_out[:, None]
    if min(hits[learning].sum(), (~hits[learning]).sum()) < LEAST_EXAMPLES / 2:
        return untrained
    both = Combiner(
        *_fit_sum(values[allowed], hits[allowed]), _fit_network(values[learning], hits[learning], seed), 0.0
    )
    return max(
        (replace(both, network_share=share) for share in (0.0, 0.5, 1.0)),
        key=lambda mix: mean_ndcg(np.where(allowed[held_out], mix(values[held_out]), -np.inf), hits[held_out]),
    )


def _fit_sum(values: np.ndarray, hits: np.ndarray) -> tuple[np.ndarray, float]:
    from sklearn.linear_model import Ridge

    ridge = Ridge(alpha=1.0, solver="cholesky").fit(values.astype(float), hits)
    return ridge.coef_.astype(np.float32), float(ridge.intercept_)


def _fit_network(values: np.ndarray, hits: np.ndarray, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    inputs = network_inputs(values)
    mean, spread = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float)
    spread[spread < 1e-3] = np.inf  # a signal that never varied must not count when it does
    batch = min(1024, len(hits) // 50)
    network = MLPClassifier((32,), batch_size=batch, learning_rate_init=0.005, max_iter=5, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(((inputs - mean) / spread).astype(np.float32), hits)
    (first, last), (first_bias, last_bias) = network.coefs_, network.intercepts_
    scaled = (first / spread[:, None]).astype(np.float32)
    return [(scaled, (first_bias - mean @ scaled).astype(np.float32)), (last, last_bias)]


def some(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.permutation(rows)[:most])
