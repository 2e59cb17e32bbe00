"""How much more or less a post is liked by people of one's age, gender and personality."""

from dataclasses import dataclass

import numpy as np

from graphsvc.ranking.inputs import STATED_PARTS


@dataclass(frozen=True)
class Cohorts:
    usual: np.ndarray  # a row of `Profiles.stated`
    weights: np.ndarray  # (trained posts, stated)

    def ratios(self, stated: np.ndarray, posts: np.ndarray) -> np.ndarray:
        """To the rate among everyone, for `posts`, which is (people, shortlist)."""
        weights = self.weights.take(posts, axis=0, mode="clip")  # a post added since training has no likes to scale
        return np.maximum(1 + (weights @ departures(stated, self.usual)[:, :, None])[..., 0], 0)


def departures(stated: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Whatever someone did not state counts as usual."""
    return (stated - usual) * is_stated(stated)


def is_stated(stated: np.ndarray) -> np.ndarray:
    marks = np.empty(stated.shape, bool)
    for part in STATED_PARTS:
        marks[:, part] = stated[:, part].any(axis=1, keepdims=True)
    return marks
