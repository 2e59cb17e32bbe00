"""The two rankers that every other must beat: popularity and EASE."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse
from graphsvc.ranking.inputs import Items, People, padded, resized

TIE_BREAK = 1e-4


@dataclass(frozen=True)
class Popular:
    likes: np.ndarray  # for each post

    def scorer(self, items: Items) -> "Popular":
        return Popular(padded(self.likes, len(items)))

    def scores(self, people: People, allowed: np.ndarray, depth: int) -> np.ndarray:
        return np.broadcast_to(self.likes, allowed.shape)


@dataclass(frozen=True)
class Ease:
    """Steck 2019. Popularity breaks ties, so an empty history still gets a useful list."""

    weights: Sparse  # (liked post, offered post)
    popular: Popular

    def scorer(self, items: Items) -> "Ease":
        return Ease(resized(self.weights, (len(items), len(items))), self.popular.scorer(items))

    def scores(self, people: People, allowed: np.ndarray, depth: int) -> np.ndarray:
        likes = self.popular.likes
        return (people.history @ self.weights).toarray() + likes * (TIE_BREAK / likes.max(initial=1))
