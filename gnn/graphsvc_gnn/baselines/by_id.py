"""The Ranker of a model that knows users by their id."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphsvc.ranking.inputs import Items, People


@dataclass(frozen=True)
class ById:
    """Users that the model has no likes of get the most liked posts. Posts that it cannot score come last."""

    users: np.ndarray  # sorted rows of those it has
    posts: np.ndarray  # rows of those it scores
    predict: Callable[[np.ndarray], np.ndarray]  # places in `users` -> (places, len(posts))
    likes: np.ndarray  # for each of `posts`

    def scorer(self, items: Items) -> "ById":
        return self

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        known = np.isin(people.rows, self.users)
        predicted = np.tile(self.likes.astype(np.float32), (len(people), 1))
        if known.any():
            predicted[known] = self.predict(np.searchsorted(self.users, people.rows[known]))
        scores = np.full(allowed.shape, predicted.min(initial=0) - 1, np.float32)
        scores[:, self.posts] = predicted
        return scores
