"""Carries the graph model's view of liked posts over to others with the same words or brand."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse
from graphsvc.ranking.inputs import Items

BRAND_WEIGHT = 0.7


@dataclass(frozen=True)
class Lookalike:
    """A ridge regression from a post's exact words and brand to its audience, in a few dimensions."""

    axes: np.ndarray  # (trained posts, width): a user's root chances for each post, onto those dimensions
    weights: np.ndarray  # (terms + brands, width)

    def posts(self, items: Items) -> np.ndarray:
        return marks(items, len(self.weights) - items.words.shape[1]) @ self.weights

    def users(self, log_chances: np.ndarray) -> np.ndarray:
        return root_chances(log_chances[:, : len(self.axes)]) @ self.axes


def marks(items: Items, brands: int) -> Sparse:
    return sp.hstack([items.words, items.known_brands(brands) * BRAND_WEIGHT], format="csr", dtype=np.float32)


def root_chances(log_chances: np.ndarray) -> np.ndarray:
    """The root keeps a few very popular posts from drowning the rest."""
    return np.exp(log_chances / 2)
