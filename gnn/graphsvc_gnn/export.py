"""Torch weights as the arrays that serving uses."""

import numpy as np
import torch

from graphsvc.ranking.layers import Dense


def array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()


def dense(layer: torch.nn.Linear) -> Dense:
    return Dense(array(layer.weight.T), array(layer.bias))
