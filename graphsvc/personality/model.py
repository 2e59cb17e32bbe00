"""A multi-view model in the manner of PERS: for each scale, three linear learners and a stacker.

It holds weights of terms that several people share, and nothing about any one person.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from graphsvc.domain.matrices import Sparse, unit_rows, with_values
from graphsvc.personality.scores import AXES, MBTI, SCALES
from graphsvc.personality.views import MIN_WORDS, Views

FORMAT = 1
LEARNERS = ("words", "characters", "style")
MIN_KNOWN_SHARE = 0.2  # of a text's words and pairs; less means another language than the model's
STYLE_PRIOR_WORDS = 500


@dataclass(frozen=True)
class TermEncoder:
    columns: np.ndarray
    idf: np.ndarray

    def encode(self, counts: Sparse) -> Sparse:
        known = counts[:, self.columns]
        return unit_rows(with_values(known, (1 + np.log(known.data)) * self.idf[known.indices]))


@dataclass(frozen=True)
class StyleEncoder:
    rates: np.ndarray  # per word, over everyone
    spread: np.ndarray

    def encode(self, views: Views) -> np.ndarray:
        """How far each rate is from the usual one. Short texts are drawn towards zero."""
        length = views.length[:, None]
        excess = (views.style - length * self.rates) / (length + STYLE_PRIOR_WORDS)
        return (np.clip(excess / self.spread, -3, 3) / np.sqrt(len(self.rates))).astype(np.float32)


@dataclass(frozen=True)
class Encoders:
    words: TermEncoder
    characters: TermEncoder
    style: StyleEncoder
    usual_length: float  # in words

    def encode(self, views: Views) -> list[Sparse]:
        """The input of each of LEARNERS."""
        terms = [self.words.encode(views.words), self.characters.encode(views.characters)]
        return [*terms, Sparse(self.style.encode(views))]

    def trust(self, views: Views) -> np.ndarray:
        """(users, 1, 1) factors for the outputs: evidence grows with the root of a text's length."""
        return np.sqrt(np.minimum(views.length / self.usual_length, 1))[:, None, None]

    def can_read(self, views: Views) -> np.ndarray:
        known = views.words[:, self.words.columns].sum(axis=1)
        return (views.length >= MIN_WORDS) & (known >= MIN_KNOWN_SHARE * views.words.sum(axis=1))


@dataclass(frozen=True)
class Stacker:
    """Joins the learners' outputs into a calibrated score on one scale."""

    scale: str
    weights: np.ndarray  # (LEARNERS,)
    intercept: float
    error: float  # the standard deviation of what it missed, out of fold

    def score(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores and confidences from (users, LEARNERS) outputs."""
        shift = outputs @ self.weights
        if self.scale in AXES:
            chance = expit(self.intercept + shift)
            return chance, np.maximum(chance, 1 - chance)
        return np.clip(self.intercept + shift, 0, 1), ndtr(np.abs(shift) / self.error)


@dataclass(frozen=True)
class Head:
    """What was learnt from one kind of label: the Big Five, or MBTI."""

    encoders: Encoders
    weights: list[np.ndarray]  # for each of LEARNERS, (features, stackers)
    stackers: list[Stacker]

    def outputs(self, views: Views) -> np.ndarray:
        """(users, stackers, LEARNERS); NaN where it abstains."""
        inputs = zip(self.encoders.encode(views), self.weights, strict=True)
        outputs = np.stack([features @ weights for features, weights in inputs], axis=2)
        outputs *= self.encoders.trust(views)
        outputs[~self.encoders.can_read(views)] = np.nan
        return outputs


@dataclass(frozen=True)
class Inference:
    scores: np.ndarray  # (users, SCALES); NaN if none
    confidence: np.ndarray  # the same
    features: np.ndarray  # (users, 12): PersiC's, each learner's output on each MBTI axis; zero if none


@dataclass(frozen=True)
class PersonalityModel:
    heads: list[Head]

    @property
    def scales(self) -> list[str]:
        known = {stacker.scale for head in self.heads for stacker in head.stackers}
        return [scale for scale in SCALES if scale in known]

    def outputs(self, views: Views) -> np.ndarray:
        """(users, SCALES, LEARNERS); NaN where it abstains."""
        outputs = no_outputs(len(views.length))
        for head in self.heads:
            outputs[:, scale_columns([stacker.scale for stacker in head.stackers])] = head.outputs(views)
        return outputs

    def stack(self, outputs: np.ndarray) -> Inference:
        scores, confidence = np.full((2, len(outputs), len(SCALES)), np.nan, np.float32)
        for stacker in (stacker for head in self.heads for stacker in head.stackers):
            column = SCALES.index(stacker.scale)
            scores[:, column], confidence[:, column] = stacker.score(outputs[:, column])
        features = np.nan_to_num(outputs[:, MBTI]).reshape(len(outputs), len(AXES) * len(LEARNERS))
        return Inference(scores, confidence, features)


def no_outputs(users: int) -> np.ndarray:
    return np.full((users, len(SCALES), len(LEARNERS)), np.nan, np.float32)


def scale_columns(scales: Sequence[str]) -> list[int]:
    return [SCALES.index(scale) for scale in scales]
