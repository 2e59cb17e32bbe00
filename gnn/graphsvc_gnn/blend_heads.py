"""Fits the blend's two stages to lists, with a softmax loss over the whole catalogue."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from graphsvc.ranking.blend import LONG_TAILED, Head, Scaling, newness, squashed
from graphsvc.ranking.layers import Dense
from graphsvc.ranking.signals import FEATURES, OF_POST, SIGNAL_OF, WIDE
from graphsvc_gnn.blend_lists import WANTED, Lists
from graphsvc_gnn.export import array

HIDDEN = 16
ROUNDING = 1e-5  # anything smaller is float32 noise, and must not be scaled up into a signal
STEPS, BATCH = 400, 128
LINEAR_PENALTY, HIDDEN_PENALTY = 0.002, 0.003
# Given more of a post's own numbers, the hidden layer learns to recognise posts. It then learns that the fewer
# likes one shows, the more were hidden: true inside folds, and ruinous outside them.
HIDDEN_SEES = [name not in OF_POST or name in ("likes", "unliked", "trend", "typical") for name in FEATURES]
FIRST_STAGE = [FEATURES.index(name) for name in (*WIDE, *OF_POST)]


class HeadFitter:
    def __init__(self, lists: Lists, without: Collection[str] = ()) -> None:
        self._used = np.array([SIGNAL_OF.get(name) not in without for name in FEATURES], np.float32)
        sample = lists.features[:: 1 + len(lists.user) // 1000].reshape(-1, len(FEATURES))
        sizes = (size[size > ROUNDING] for size in np.abs(sample[:, LONG_TAILED].T))
        typical = np.array([np.median(size) if len(size) else 1 for size in sizes], np.float32)
        self._scaling = Scaling(typical, *_moments(squashed(sample, typical)))
        self._inputs = torch.from_numpy(np.ascontiguousarray(self._scaling(lists.features)))
        self._newness = torch.from_numpy(newness(lists.features))
        self._log_weight = torch.from_numpy(lists.log_weight)

        mean, spread = _moments(sample[:, FIRST_STAGE])
        plain = torch.from_numpy(np.ascontiguousarray((lists.features[..., FIRST_STAGE] - mean) / spread))
        first, used = (
            torch.zeros(len(FIRST_STAGE), requires_grad=True),
            torch.from_numpy(self._used[FIRST_STAGE]),
        )
        self._descend([first], lambda rows: plain[rows] @ (first * used), np.arange(len(plain)), 0.1, STEPS // 3)
        self._first = array(first) / spread

    def fit(self, rows: np.ndarray, seed: int) -> Head:
        """A head from these lists."""
        torch.manual_seed(seed)
        used, seen = (torch.from_numpy(mask)[:, None] for mask in (self._used, self._used * HIDDEN_SEES))
        linear, out, bias = (torch.zeros(size, requires_grad=True) for size in ((len(FEATURES), 2), HIDDEN, HIDDEN))
        hidden = nn.Parameter(torch.randn(len(FEATURES), HIDDEN) * 0.1)

        def scores(batch: Tensor) -> Tensor:
            inputs = self._inputs[batch]
            usual, if_new = (inputs @ (linear * used)).unbind(-1)
            blended = torch.lerp(usual, if_new, self._newness[batch])
            return blended + functional.relu(inputs @ (hidden * seen) + bias) @ out

        self._descend([linear, hidden, bias, out], scores, rows, 0.02, STEPS, seed)
        layer = Dense(array(hidden * seen), array(bias))
        return Head(self._first, self._scaling, array(linear), layer, array(out))

    def _descend(
        self,
        weights: Sequence[Tensor],
        scores: Callable[[Tensor], Tensor],
        rows: np.ndarray,
        rate: float,
        steps: int,
        seed: int = 0,
    ) -> None:
        """The first of `weights` is the linear part, which is held back least."""
        groups = [
            {"params": weights[:1], "weight_decay": LINEAR_PENALTY},
            {"params": weights[1:], "weight_decay": HIDDEN_PENALTY},
        ]
        optimiser = torch.optim.Adam(groups, rate, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for batch in torch.from_numpy(np.random.default_rng(seed).choice(rows, (steps, min(BATCH, len(rows))))):
            found, log_weight = scores(batch), self._log_weight[batch]
            rivals = torch.logsumexp(found[:, WANTED:] + log_weight[:, WANTED:], dim=1, keepdim=True)
            real = (log_weight[:, :WANTED] == 0).float()
            losses = (functional.softplus(rivals - found[:, :WANTED]) * real).sum(dim=1)
            optimiser.zero_grad()
            (losses / real.sum(dim=1).clamp(min=1).sqrt()).mean().backward()
            optimiser.step()
            schedule.step()


def averaged(heads: Sequence[Head]) -> Head:
    """One wider head that scores as the mean of these, which come from one HeadFitter."""
    hidden = Dense(np.hstack([h.hidden.weight for h in heads]), np.hstack([h.hidden.bias for h in heads]))
    linear, out = np.mean([h.linear for h in heads], axis=0), np.hstack([h.out for h in heads]) / len(heads)
    return Head(heads[0].first, heads[0].scaling, linear, hidden, out)


def plain_head(**given: float) -> Head:
    """Fixed weights, for when there is too little to learn a head from."""
    weights = np.array([given.get(name, 0) for name in FEATURES], np.float32)
    zeros, ones = np.zeros(len(FEATURES), np.float32), np.ones(len(FEATURES), np.float32)
    nothing = Dense(np.zeros((len(FEATURES), 0), np.float32), zeros[:0])
    return Head(
        weights[FIRST_STAGE], Scaling(ones[LONG_TAILED], zeros, ones), np.stack([weights] * 2, 1), nothing, zeros[:0]
    )


def _moments(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A feature that never varied in training is switched off, whatever it does later."""
    spread = sample.std(axis=0, dtype=np.float64)
    mean = sample.mean(axis=0, dtype=np.float64)
    return mean.astype(np.float32), np.where(spread > ROUNDING, spread, np.inf).astype(np.float32)
