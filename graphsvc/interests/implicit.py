"""Implicit interests: the topics that someone is likely to care about but has not shown."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from graphsvc.domain.matrices import top_k
from graphsvc.interests.signals import Audience, Panel, Signals, profile_features

SHORTLIST = 100


@dataclass(frozen=True)
class Combiner:
    """Signals into the chance that a topic is one which the person holds but has not shown.

    A weighted sum is best with few topics or few users, a small network with many; validation sets the mix.
    """

    weights: np.ndarray
    bias: float
    layers: list[tuple[np.ndarray, np.ndarray]]  # the network's weights and biases, with ReLU between
    network_share: float

    def __call__(self, signals: np.ndarray) -> np.ndarray:
        linear = signals @ self.weights + self.bias
        if not self.network_share:
            return linear
        (first, first_bias), (last, last_bias) = self.layers
        hidden = np.maximum(network_inputs(signals).reshape(-1, len(first)) @ first + first_bias, 0)
        network = expit(hidden @ last + last_bias).reshape(linear.shape)
        return linear + self.network_share * (network - linear)


def network_inputs(signals: np.ndarray) -> np.ndarray:
    """Chances differ by orders of magnitude, so the network reads them on a nearly logarithmic scale."""
    return np.arcsinh(signals * 50)


@dataclass(frozen=True)
class Expander:
    signals: Signals
    combiner: Combiner

    def suggest(self, audience: Audience, panel: Panel, barred: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """(people, at most k) rows of `signals.topics` and scores on 0 to 1, best first, padded with -inf.

        `barred` is (people, topics). Someone with no interests is scored by their profile alone.
        """
        signals = self.signals
        best, allowed, values = signals.shortlist(audience, panel, barred, max(k, SHORTLIST))
        scores = np.where(allowed, self.combiner(values), -np.inf)
        if len(cold := np.flatnonzero(np.diff(audience.interests[:, signals.topics].indptr) == 0)):
            likely = signals.likely(profile_features(signals.space, audience.profiles.take(cold)))
            likely[barred[cold]] = -np.inf
            best[cold] = top_k(likely, best.shape[1])
            scores[cold] = np.take_along_axis(likely, best[cold], axis=1)
        order = top_k(scores, k)
        scores = np.take_along_axis(scores, order, axis=1)
        return np.take_along_axis(best, order, axis=1), np.where(np.isfinite(scores), scores.clip(0, 1), scores)
