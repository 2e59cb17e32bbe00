"""A trained linear layer, without torch."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Dense:
    weight: np.ndarray  # (inputs, outputs)
    bias: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ self.weight
        outputs += self.bias
        return outputs
