"""Compares the means of two groups of users, on many measures at once. Every measure lies in 0 to 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc, rel_entr

MIN_GROUP = 10  # nothing is said about fewer people
FALSE_DISCOVERY_RATE = 0.05
Z95 = 1.96
TINY = 1e-12


@dataclass(frozen=True)
class Sums:
    """For each measure, totals over the users of a group for whom it is known."""

    users: np.ndarray
    total: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(cls, values: Any, members: np.ndarray) -> "Sums":
        """`values` is (users, measures): sparse, or dense with NaN for unknown. `members` marks rows."""
        if isinstance(values, np.ndarray):
            own = values[members].astype(float)
            return cls((~np.isnan(own)).sum(axis=0), np.nansum(own, axis=0), np.nansum(own**2, axis=0))
        own = values[members]
        data, (users, width) = own.data.astype(float), own.shape
        total, squares = (np.bincount(own.indices, weights, width) for weights in (data, data**2))
        return cls(np.full(width, users), total, squares)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.users + other.users, self.total + other.total, self.squares + other.squares)

    def where(self, keep: np.ndarray) -> "Sums":
        return Sums(self.users * keep, self.total * keep, self.squares * keep)

    @property
    def mean(self) -> np.ndarray:
        return self.total / np.maximum(self.users, 1)

    def spread_about(self, centre: np.ndarray) -> np.ndarray:
        return np.maximum(self.squares - 2 * centre * self.total + self.users * centre**2, 0)


@dataclass(frozen=True)
class Estimate:
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray

    def at(self, column: int) -> tuple[float, float, float]:
        return float(self.value[column]), float(self.low[column]), float(self.high[column])


class Comparison:
    """Two groups that may overlap, as a brand's audience does with everyone's or a competitor's."""

    def __init__(self, values: Any, first: np.ndarray, second: np.ndarray) -> None:
        self._only_first = Sums.of(values, first & ~second)
        self._only_second = Sums.of(values, second & ~first)
        self._both = Sums.of(values, first & second)
        self.first, self.second = self._only_first + self._both, self._only_second + self._both

    def difference(self) -> Estimate:
        first, second = self.first, self.second
        error = self._error(1 / np.maximum(first.users, 1), 1 / np.maximum(second.users, 1))
        gap = first.mean - second.mean
        return Estimate(gap, gap - Z95 * error, gap + Z95 * error, self._p_value(gap, error))

    def lift(self) -> Estimate:
        """The ratio of the means. Where one is zero, half a typical user is added, to keep it finite."""
        first, second = self.first, self.second
        pooled = first + second
        empty = (first.total == 0) | (second.total == 0)
        typical = pooled.squares / np.maximum(pooled.total, TINY)
        half = 0.5 * empty * typical + TINY
        users = np.maximum([first.users, second.users], 1)
        totals = np.array([first.total, second.total]) + 2 * half * users / users.sum(axis=0)
        log = np.log(totals[0] / users[0]) - np.log(totals[1] / users[1])
        # Seeing nobody with the measure among one group's own users does not make the lift certain.
        unseen = np.array([(own.users > 0) & (own.total == 0) for own in (self._only_first, self._only_second)])
        doubt = np.minimum(unseen * (typical / totals) ** 2, 2).sum(axis=0)
        error = np.sqrt(self._error(1 / totals[0], 1 / totals[1]) ** 2 + doubt)
        low, high = np.exp(log - Z95 * error), np.exp(log + Z95 * error)
        return Estimate(np.exp(log), low, high, np.where(empty, self._deviance_p(), self._p_value(log, error)))

    def _error(self, first_weight: np.ndarray, second_weight: np.ndarray) -> np.ndarray:
        """The standard error of a contrast that gives these weights to distances from each group's mean."""
        first_mean, second_mean, both = self.first.mean, self.second.mean, self._both
        slope, offset = first_weight - second_weight, first_weight * first_mean - second_weight * second_mean
        shared = slope**2 * both.squares - 2 * slope * offset * both.total + offset**2 * both.users
        return np.sqrt(
            first_weight**2 * self._only_first.spread_about(first_mean)
            + second_weight**2 * self._only_second.spread_about(second_mean)
            + np.maximum(shared, 0)
        )

    def _p_value(self, effect: np.ndarray, error: np.ndarray) -> np.ndarray:
        """The larger of two tests' p-values, so that a finding's interval never covers "no effect"."""
        return np.maximum(chdtrc(1, (effect / np.maximum(error, 1e-7)) ** 2), self._deviance_p())

    def _deviance_p(self) -> np.ndarray:
        """A quasi-binomial likelihood-ratio test, which holds for rare measures where a z-test does not.

        It needs separate groups: those who are in both count for the smaller one.
        """
        smaller = self.first.users <= self.second.users
        groups = self._only_first + self._both.where(smaller), self._only_second + self._both.where(~smaller)
        pooled = groups[0] + groups[1]
        mean = np.clip(pooled.mean, TINY, 1 - TINY)
        deviance = 2 * sum(
            group.users * (rel_entr(group.mean, mean) + rel_entr(np.maximum(1 - group.mean, 0), 1 - mean))
            for group in groups
        )
        dispersion = pooled.spread_about(mean) / np.maximum(pooled.users - 1, 1) / (mean * (1 - mean))
        return chdtrc(1, np.maximum(deviance, 0) / np.maximum(dispersion, 1e-7))


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini and Yekutieli's correction, which holds however the tests depend on each other."""
    order, ranks = np.argsort(p, kind="stable"), np.arange(1, len(p) + 1)
    corrected = p[order] * len(p) * (1 / ranks).sum() / ranks
    q = np.empty(len(p))
    q[order] = np.minimum(np.minimum.accumulate(corrected[::-1])[::-1], 1)
    return q


def correct_together(p: list[np.ndarray], tested: list[np.ndarray]) -> list[np.ndarray]:
    """One correction over several arrays of tests. Entries that were not tested get 1."""
    flat, mask = np.concatenate(p), np.concatenate(tested)
    q = np.ones(len(flat))
    q[mask] = q_values(flat[mask])
    return np.split(q, np.cumsum([len(part) for part in p])[:-1])


def shown(count: float) -> int | None:
    return round(count) if count >= MIN_GROUP else None
