"""Random draws and columns of text, a whole array at a time."""

from collections.abc import Iterable

import numpy as np


def zipf(rng: np.random.Generator, choices: int, size: int | tuple[int, ...]) -> np.ndarray:
    """Choice n has a chance of about 1 / (n + 1.5)."""
    return np.minimum((choices + 1.0) ** rng.random(size) - 1, choices - 1).astype(np.int64)


def weighted(rng: np.random.Generator, cumulative: np.ndarray, size: int) -> np.ndarray:
    return np.searchsorted(cumulative, rng.random(size) * cumulative[-1])


def chance(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


def strings(values: Iterable[object]) -> np.ndarray:
    """An array on which `+` joins text."""
    return np.array(list(map(str, values)), object)


def numbered(prefix: str, rows: np.ndarray) -> np.ndarray:
    return prefix + strings((rows + 1).tolist())
