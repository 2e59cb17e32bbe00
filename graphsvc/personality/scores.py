"""The nine scales of a personality, and where a score on one comes from."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from graphsvc.domain.names import MBTI_LETTERS, TRAITS

OPPOSITE_LETTERS = "ISFP"
AXES = tuple(f"mbti_{letter.lower()}" for letter in MBTI_LETTERS)
SCALES = (*TRAITS, *AXES)  # the columns of every array of scores
BIG_FIVE, MBTI = slice(0, len(TRAITS)), slice(len(TRAITS), len(SCALES))


class Source(Enum):
    SUPPLIED = "supplied"  # loaded, or from the questionnaire
    INFERRED = "inferred"  # from the user's own writing


class TraitScore(NamedTuple):
    name: str  # one of SCALES
    value: float  # 0 to 1; on an MBTI axis, the chance of the letter in its name
    source: Source
    confidence: float  # 1 if supplied; else the chance that the likelier letter, or side of average, is right


@dataclass(frozen=True)
class Personality:
    traits: list[TraitScore]  # those of the Big Five that are known
    axes: list[TraitScore]  # the known MBTI axes
    mbti: str | None  # the likelier letters; X for an axis that is not known


def supplied_scores(traits: np.ndarray, types: Sequence[str | None]) -> np.ndarray:
    """(users, SCALES) from Big Five scores and MBTI types; NaN where unknown."""
    letters = np.array([list(type_ or "XXXX") for type_ in types], "U1").reshape(-1, len(AXES))
    axes = np.select([letters == list(MBTI_LETTERS), letters == list(OPPOSITE_LETTERS)], [1, 0], np.nan)
    return np.hstack([traits, axes], dtype=np.float32)


def best_known(supplied: np.ndarray, inferred: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(supplied), inferred, supplied)


def mbti_type(chances: np.ndarray) -> str | None:
    if np.isnan(chances).all():
        return None
    choices = zip(chances, MBTI_LETTERS, OPPOSITE_LETTERS, strict=True)
    return "".join("X" if np.isnan(chance) else yes if chance >= 0.5 else no for chance, yes, no in choices)


def describe(supplied: np.ndarray, inferred: np.ndarray, confidence: np.ndarray) -> Personality:
    """One user's rows of scores as a Personality."""
    values = best_known(supplied, inferred)
    scores = [
        TraitScore(name, round(float(value), 6), Source.INFERRED, round(float(sure), 6))
        if np.isnan(given)
        else TraitScore(name, round(float(value), 6), Source.SUPPLIED, 1.0)
        for name, value, given, sure in zip(SCALES, values, supplied, confidence, strict=True)
        if not np.isnan(value)
    ]
    return Personality(
        [score for score in scores if score.name in TRAITS],
        [score for score in scores if score.name in AXES],
        mbti_type(values[MBTI]),
    )
