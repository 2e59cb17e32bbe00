"""The rankers that every other must beat: popularity, EASE and tf-idf."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, unit_rows
from graphsvc.ranking.inputs import Items, People, padded, resized
from graphsvc.ranking.sparse_ops import spread

TIE_BREAK = 1e-4


@dataclass(frozen=True)
class Popular:
    likes: np.ndarray  # for each post

    @property
    def tie_break(self) -> np.ndarray:
        return self.likes * (TIE_BREAK / self.likes.max(initial=1))

    def scorer(self, items: Items) -> "Popular":
        return Popular(padded(self.likes, len(items)))

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        return np.broadcast_to(self.likes, allowed.shape)


@dataclass(frozen=True)
class Ease:
    """Steck 2019. Popularity breaks ties, so an empty history still gets a useful list."""

    weights: Sparse  # (liked post, offered post)
    popular: Popular

    def scorer(self, items: Items) -> "Ease":
        return Ease(resized(self.weights, (len(items), len(items))), self.popular.scorer(items))

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        return spread(people.history, self.weights) + self.popular.tie_break


@dataclass(frozen=True)
class Content:
    """The tf-idf cosine between a post and what someone liked and wrote. It needs no training."""

    popular: Popular

    def scorer(self, items: Items) -> "ContentScorer":
        return ContentScorer(items.words, items.by_term, self.popular.scorer(items))


@dataclass(frozen=True)
class ContentScorer:
    words: Sparse
    by_term: Sparse
    popular: Popular

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        taste = unit_rows(people.liked @ self.words) + people.profiles.words
        return spread(taste, self.by_term) + self.popular.tie_break
