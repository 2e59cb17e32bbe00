"""From scores to one page: the best posts, within a cap per brand and with some variety."""

from collections import Counter

import numpy as np

POOL = 5  # variety chooses among this many times the page's length


def capped(order: np.ndarray, brand: np.ndarray, cap: int, count: int) -> np.ndarray:
    """The first `count` of `order` with at most `cap` of any one brand. Posts with no brand are free."""
    seen: Counter[int] = Counter()
    chosen = []
    for post, code in zip(order.tolist(), brand[order].tolist(), strict=True):
        seen[code] += 1
        if code < 0 or seen[code] <= cap:
            chosen.append(post)
            if len(chosen) == count:
                break
    return np.array(chosen, int)


def varied(pool: np.ndarray, scores: np.ndarray, likeness: np.ndarray, diversity: float, count: int) -> np.ndarray:
    """Maximal marginal relevance. `scores` and the square `likeness` follow `pool`."""
    relevance = (scores - scores.min()) / max(np.ptp(scores), 1e-9)
    chosen, overlap = [0], likeness[0]
    while len(chosen) < min(count, len(pool)):
        worth = (1 - diversity) * relevance - diversity * overlap
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        overlap = np.maximum(overlap, likeness[chosen[-1]])
    return pool[chosen]
