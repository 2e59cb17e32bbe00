"""Fits the lookalike signal, which does most for posts that nobody has liked yet."""

import numpy as np
from scipy.special import log_softmax

from graphsvc.domain.matrices import Sparse
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import take
from graphsvc.ranking.lookalike import Lookalike, marks, root_chances
from graphsvc.ranking.towers import GraphTowers

WIDTH = 32
SAMPLED_USERS = 1000
PENALTY = 2.5
ITERATIONS = 30


def fit_lookalike(evidence: Evidence, towers: GraphTowers, seed: int) -> Lookalike:
    from sklearn.utils.extmath import randomized_svd

    items, liked = evidence.items, np.unique(evidence.likes.post)
    users = np.random.default_rng(seed).permutation(np.unique(evidence.likes.user))[:SAMPLED_USERS]
    scorer = towers.scorer(items)
    scores = scorer.users(take(evidence.people, users)) @ scorer.posts[liked].T + scorer.bias[liked]
    found = randomized_svd(root_chances(log_softmax(scores, axis=1)), WIDTH, n_iter=2, random_state=seed)[2]
    axes = np.zeros((len(items), len(found)), np.float32)
    axes[liked] = found.T
    return Lookalike(axes, _ridge(marks(items, items.brand.max() + 1)[liked], axes[liked]))


def _ridge(features: Sparse, targets: np.ndarray) -> np.ndarray:
    """Conjugate gradients on all targets at once, in the dual, which never forms a posts-by-posts matrix."""
    transposed = features.T.tocsr()
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    size = (residual**2).sum(axis=0)
    for _ in range(ITERATIONS):
        image = features @ (transposed @ direction) + PENALTY * direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-30)
        solution += step * direction
        residual -= step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / np.maximum(before, 1e-30) * direction
    return transposed @ solution
