"""Closed-form models of which topics go together, and of which go with a profile."""

from functools import partial

import numpy as np
import scipy.linalg

from graphsvc.domain.matrices import Sparse, keep_top, scale_rows
from graphsvc.interests.signals import CoInterest, Linear, strengths

FOLLOWERS = 200  # topics kept for each in `follows`
NOISE, FIRM_NOISE = 1.0, 6.0  # a weight is halved when its squared z-score is this
MAX_TASTES = 32
PROFILE_PENALTIES = (1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e7)


class Regression:
    """EASE (Steck, 2019), each topic regressed on all the others, with three additions.

    The profile is a further input; topics of like meaning are presumed to go together;
    and weights within the reach of noise are shrunk.
    """

    def __init__(self, interests: Sparse, profile: np.ndarray, kinship: np.ndarray) -> None:
        """`kinship` is (topics, topics) and positive semi-definite."""
        own, self._kinship = strengths(interests), kinship
        self._users, self._width = own.shape
        self._holders = np.bincount(own.indices, minlength=self._width)
        self._pairs, mixed = (own.T @ own).tocsr(), own.T @ profile
        self._mean = np.concatenate([own.sum(axis=0), profile.sum(axis=0)]) / self._users
        self._gram = np.block([[self._pairs.toarray(), mixed], [mixed.T, profile.T @ profile]])
        self._gram -= np.outer(self._mean * self._users, self._mean)
        self.share = ((self._holders + 0.5) / (self._users + 1)).astype(np.float32)

    def maps(self, penalty: float) -> list[Linear]:
        """The direct map and the firm one."""
        width = self._width
        ridge = self._gram + np.diag(penalty + self._gram.diagonal() / 100)  # the last term keeps it well posed
        ridge[:width, :width] += penalty / 2 * self._kinship
        inverse = scipy.linalg.inv(ridge.astype(np.float32), assume_a="pos")
        weights = -inverse[:, :width] / inverse.diagonal()[:width]
        np.fill_diagonal(weights, 0)
        z_squared = self._users * weights**2 * inverse.diagonal()[:width] / inverse.diagonal()[:, None]
        return [self._centred(weights * (z_squared / (z_squared + noise))) for noise in (NOISE, FIRM_NOISE)]

    def fit(self, penalty: float) -> CoInterest:
        from sklearn.utils.extmath import randomized_svd

        spread = np.sqrt(self._gram.diagonal() + penalty / 10)
        count = min(MAX_TASTES, 1 + self._width // 5)
        directions, sizes, _ = randomized_svd(self._gram / np.outer(spread, spread), count, n_iter=4, random_state=0)
        tastes = directions / spread[:, None] * (1 - 1 / sizes.clip(min=1))
        loadings = (directions.T * spread)[:, : self._width].astype(np.float32)
        follows = keep_top(scale_rows(self._pairs, 1 / (self._pairs.diagonal() + 2)), FOLLOWERS)
        direct, firm = self.maps(penalty)
        return CoInterest(self.share, direct, firm, self._centred(tastes), loadings, follows)

    def _centred(self, weights: np.ndarray) -> Linear:
        return Linear(np.ascontiguousarray(weights, np.float32), (-self._mean @ weights).astype(np.float32))


def fit_profile(groups: list[np.ndarray], interests: Sparse) -> np.ndarray:
    """(profile features, topics): a ridge regression of how far each topic's chance lies from its share.

    Generalised cross-validation gives each group of features its own penalty, which shuts off a useless one.
    """
    features, holds = np.hstack(groups, dtype=float), (interests > 0).astype(float)
    share, users = holds.mean(axis=0), len(features)
    gram, pull = features.T @ features, (holds.T @ features).T - np.outer(features.sum(axis=0), share)
    total, power = users * (share * (1 - share)).sum(), pull @ pull.T
    penalties = np.full(len(groups), PROFILE_PENALTIES[-1])

    def inverse() -> np.ndarray:
        return np.linalg.inv(gram + np.diag(penalties.repeat([group.shape[1] for group in groups])))

    def error(group: int, penalty: float) -> float:
        penalties[group] = penalty
        solved = inverse()
        residual = total - np.sum((2 * solved - solved @ gram @ solved) * power)
        return residual / max(users - 1 - np.sum(solved * gram), 1e-3) ** 2

    for group in [*range(len(groups))] * 2:
        penalties[group] = min(PROFILE_PENALTIES, key=partial(error, group))
    return (inverse() @ pull).astype(np.float32)
