"""The similarity of two people: a weighted mean of the parts that both have (Eq. 4, normalised)."""

from typing import Any

import numpy as np

from graphsvc.domain.interests import Measure
from graphsvc.similarity.space import AGE, GENDER, PERSONALITY, TOPICS, People

PATTERNS = (np.arange(16)[:, None] >> np.arange(4)) & 1  # the facets that each pattern knows
ENOUGH_PEOPLE = 50


def combine(parts: np.ndarray, measure: Measure) -> np.ndarray:
    """Scores from (..., 3) personality, demographics and topics. NaN marks what is undefined."""
    weights = np.isfinite(parts) * (np.array(measure.weights) / sum(measure.weights))
    with np.errstate(invalid="ignore"):
        return (np.nan_to_num(parts) * weights).sum(axis=-1) / weights.sum(axis=-1)


def pair_parts(left: People, right: People) -> np.ndarray:
    """(pairs, 3) personality, demographics and topics of each row of `left` with the same row of `right`."""
    dense = (left.dense * right.dense) @ np.eye(3, dtype=np.float32)[left.facets]
    sums = [dense[:, PERSONALITY], dense[:, AGE] + dense[:, GENDER], (left.topics * right.topics).sum(axis=1)]
    both = (left.known & right.known).astype(np.float32)
    counts = [both[:, PERSONALITY], both[:, AGE] + both[:, GENDER], both[:, TOPICS]]
    return (np.column_stack(sums) / np.where(counts, counts, np.nan).T).clip(-1, 1)


def plain(values: np.ndarray) -> list[Any]:
    """Rounded Python numbers, with None for what is undefined."""
    return np.ma.masked_invalid(values.astype(float).round(6)).tolist()


def facet_weights(measure: Measure, holders: np.ndarray) -> np.ndarray:
    """(seeker's pattern, other's pattern, facet): the weight of each dot product in their score.

    Someone known only by gender would match half the world perfectly. So where enough people have
    the seeker's weightiest facet, the others are no neighbours: their weights are zero.
    `holders` counts the people who have each facet.
    """
    personality, demographics, topics = np.array(measure.weights) / sum(measure.weights)
    own = np.array([personality, demographics, demographics, topics])
    both = PATTERNS[:, None] & PATTERNS
    weights = both * own
    weights[..., AGE : GENDER + 1] /= np.maximum(both[..., AGE] + both[..., GENDER], 1)[..., None]
    weights /= np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12)
    common = PATTERNS * own * (holders >= ENOUGH_PEOPLE)
    order = np.array([TOPICS, PERSONALITY, AGE, GENDER])  # breaks ties
    needed = order[common[:, order].argmax(axis=1)]
    allowed = PATTERNS[:, needed].T | ~common.any(axis=1, keepdims=True)
    return (weights * allowed[..., None]).astype(np.float32)
