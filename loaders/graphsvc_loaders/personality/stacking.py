"""The stacker: weighs the learners by their out-of-fold outputs, and calibrates the result."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import chdtrc, comb, expit

from graphsvc.personality.model import Stacker
from graphsvc.personality.scores import AXES

USUAL_WEIGHTS = np.array([0.45, 0.45, 0.2])
PRIOR_USERS = 1000  # with fewer labelled users than this, the usual weights count for more than fitted ones
SIGNIFICANCE = 0.1


def beats_the_mean(outputs: np.ndarray, labels: np.ndarray) -> bool:
    """By squared error. The weights are the usual ones: fitted ones would be judged on their own rows."""
    targets = (labels - labels.mean()) / labels.std()
    return bool(np.mean((targets - outputs @ USUAL_WEIGHTS) ** 2) < 1)


def beyond_chance(trials: Sequence[tuple[np.ndarray, np.ndarray]]) -> bool:
    """Whether text says anything about these scales, given the outputs and labels of each.

    With few users, one scale in five beats the mean by luck. An out-of-fold r has a variance of 2/n under
    shuffled labels, and the positive ones are summed in a chi-bar-square test.
    """
    total = sum(
        max(correlation(outputs @ USUAL_WEIGHTS, labels), 0) ** 2 * len(labels) / 2 for outputs, labels in trials
    )
    positive = np.arange(1, len(trials) + 1)
    p = comb(len(trials), positive) @ chdtrc(positive, total) / 2 ** len(trials)
    return bool(p < SIGNIFICANCE)


def fit_stacker(scale: str, outputs: np.ndarray, labels: np.ndarray) -> Stacker:
    fitted = nnls(outputs - outputs.mean(axis=0), labels - labels.mean())[0]
    mix = PRIOR_USERS * USUAL_WEIGHTS / USUAL_WEIGHTS.sum() + len(labels) * fitted / max(fitted.sum(), 1e-12)
    mix /= (outputs @ mix).std()
    blend = outputs @ mix
    slope, intercept = _platt(blend, labels) if scale in AXES else np.polyfit(blend, labels, 1)
    line = slope * blend + intercept
    error = np.std(labels - (expit(line) if scale in AXES else line))
    return Stacker(scale, slope * mix, float(intercept), max(float(error), 1e-3))


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if first.std() > 1e-9 else 0.0


def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    negatives, positives = np.sort(scores[labels == 0]), scores[labels == 1]
    beaten = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))


def _platt(blend: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Slope and intercept of Platt's scaling, whose softened labels keep a perfect split from certainty."""
    positives = labels.sum()
    soft = np.where(labels == 1, (positives + 1) / (positives + 2), 1 / (len(labels) - positives + 2))
    inputs = np.column_stack([blend, np.ones(len(blend))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ line
        return np.mean(np.logaddexp(0, logits) - soft * logits), (expit(logits) - soft) @ inputs / len(soft)

    return minimize(loss, np.zeros(2), jac=True).x
