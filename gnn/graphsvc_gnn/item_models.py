"""Post-to-post weights from who liked what, in memory that is linear in the number of posts."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
from scipy.linalg import lapack

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, row_blocks, scale_rows, with_values

EXACT_SIDE = 5000  # the largest matrix that is ever inverted
KEPT_WEIGHTS = 2_000_000
MIN_NEIGHBOURS = 100
WALK_NEIGHBOURS = 300


def ease_weights(history: Sparse, penalty: float) -> Sparse:
    """EASE (Steck 2019), pruned. It is exact if either the posts or the active users number EXACT_SIDE or less."""
    active = history[np.diff(history.indptr) > 1]
    # Users with one post only add to the diagonal.
    ridge = (penalty + history.sum(axis=0) - active.sum(axis=0)).astype(np.float32)
    posts = np.unique(active.indices)
    by_users = active.shape[0] <= EXACT_SIDE and active.shape[0] < 0.7 * len(posts)
    solve = _through_users if by_users else _in_blocks
    return _pruned(solve(active[:, posts], ridge[posts]), posts, history.shape[1])


def _through_users(history: Sparse, ridge: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """By the Woodbury identity."""
    scaled = scale_rows(history.T.tocsr(), 1 / ridge)
    inverse = _inverse((history @ scaled).toarray(), 1)
    everything = np.arange(len(ridge))
    for rows in row_blocks(len(ridge), len(ridge)):
        precision = -(scaled @ np.ascontiguousarray((scaled[rows] @ inverse).T)).T
        precision[np.arange(len(precision)), everything[rows]] += 1 / ridge[rows]
        yield everything[rows], everything, _regression(precision, everything[rows])


def _in_blocks(history: Sparse, ridge: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Past EXACT_SIDE, each block of posts is regressed on itself and on the posts most liked with it."""
    by_post, count = history.T.tocsr(), len(ridge)
    order = np.argsort(-np.diff(by_post.indptr), kind="stable")
    blocks = 1 if count <= EXACT_SIDE else -(-count // (EXACT_SIDE * 2 // 5))
    for targets in np.array_split(order, blocks) if count else []:
        together = by_post @ by_post[targets].sum(axis=0)
        together[targets] = np.inf
        context = np.sort(np.argsort(-together, kind="stable")[:EXACT_SIDE])
        inverse = _inverse((by_post[context] @ by_post[context].T).toarray(), ridge[context])
        for rows in row_blocks(len(targets), len(context)):
            own = np.searchsorted(context, targets[rows])
            yield targets[rows], context, _regression(inverse[own], own)


def _regression(precision: np.ndarray, own: np.ndarray) -> np.ndarray:
    rows = np.arange(len(own))
    weights = precision / -precision[rows, own][:, None]
    weights[rows, own] = 0
    return weights


def _inverse(gram: np.ndarray, ridge: np.ndarray | float) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += ridge
    factor, _ = lapack.spotrf(gram.T, lower=False, overwrite_a=True)
    upper, _ = lapack.spotri(factor, lower=False, overwrite_c=True)
    inverse = upper.T + upper
    inverse[np.diag_indices_from(inverse)] /= 2
    return np.ascontiguousarray(inverse)


def _pruned(blocks: Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]], posts: np.ndarray, size: int) -> Sparse:
    """Blocks are (targets, sources, weights). Each target keeps its strongest sources."""
    kept = max(MIN_NEIGHBOURS, KEPT_WEIGHTS // max(len(posts), 1))
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for targets, sources, weights in blocks:
        strength = np.abs(weights)
        cut = max(len(sources) - kept, 0)
        least = np.maximum(np.partition(strength, cut, axis=1)[:, cut, None], 1e-9)
        rows, columns = np.nonzero(strength >= least)
        found.append((posts[sources[columns]], posts[targets[rows]], weights[rows, columns]))
    liked, offered, values = map(np.concatenate, zip(*found, strict=True))
    return links(liked, offered, (size, size), values)


def walk_weights(history: Sparse) -> Sparse:
    """A post-user-post walk, discounted for busy users and popular posts. It favours the long tail."""
    damping = (history.sum(axis=0) + 1) ** -0.5
    by_post = scale_rows(history.T.tocsr(), damping)
    by_user = scale_rows(history, (np.diff(history.indptr) + 2.0) ** -0.75)
    by_user = with_values(by_user, by_user.data * damping[by_user.indices])
    blocks = []
    for rows in row_blocks(len(damping), len(damping)):
        steps = by_post[rows] @ by_user
        steps.data[steps.indices == entry_rows(steps) + rows.start] = 0
        blocks.append(keep_top(steps, WALK_NEIGHBOURS))
    return sp.vstack(blocks, format="csr")
