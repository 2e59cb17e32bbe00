"""How alike posts are."""

import numpy as np

from graphsvc.domain.matrices import Sparse
from graphsvc.ranking.inputs import Items, padded

SAME_BRAND = 0.15


def content_likeness(items: Items, posts: np.ndarray, others: np.ndarray | slice) -> np.ndarray:
    """(posts, others), up to about 1: by words, meaning and image, with a little for a shared brand."""
    cosines = [(items.words[others] @ items.words[posts].T).T.toarray()]
    cosines += [block[posts] @ block[others].T for block in (items.meaning, items.image) if block.shape[1]]
    brand = items.brand[posts, None]
    return (1 - SAME_BRAND) * np.mean(cosines, axis=0) + SAME_BRAND * ((brand >= 0) & (brand == items.brand[others]))


def audience_likeness(liked: Sparse, post: int, posts: int) -> np.ndarray:
    """The cosine between who liked this post and who liked each one, shrunk where likes are few."""
    if post >= liked.shape[1]:
        return np.zeros(posts)
    counts, chosen = liked.sum(axis=0), np.zeros(liked.shape[1], np.float32)
    chosen[post] = 1
    return padded((liked @ chosen) @ liked / (np.sqrt(counts * counts[post]) + 5), posts)
