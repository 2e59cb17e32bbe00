"""Training lists for the blend: what a user wanted, among the posts that would have competed with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import top_k
from graphsvc.ranking.blend import kinds
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import stack
from graphsvc.ranking.signals import Signals
from graphsvc.ranking.splits import Task
from graphsvc.ranking.validation import batches

WANTED, RIVALS, OTHERS = 8, 60, 30
ABSENT = -1e4


@dataclass(frozen=True)
class Lists:
    """Each list is WANTED wanted posts, then the strongest unwanted ones, then a sample of the rest."""

    features: np.ndarray  # (lists, posts, features)
    log_weight: np.ndarray  # how many posts each one stands for; ABSENT for padding
    user: np.ndarray
    kind: np.ndarray


def make_lists(signals: Signals, evidence: Evidence, tasks: Sequence[Task], rng: np.random.Generator) -> Lists:
    found = []
    popularity = signals.of_post[0] / max(signals.of_post[0].max(), 1e-6)
    for task in tasks:
        for people, allowed, wanted in batches(evidence, task):
            wide, rest = signals.wide(people), allowed & ~wanted
            low, high = wide.mean(axis=2, keepdims=True), (wide * allowed).max(axis=2, keepdims=True)
            rough = ((wide - low) / np.maximum(high - low, 1e-6)).sum(axis=0) + popularity
            luck = rng.random(rest.shape, np.float32)
            targets, is_target = _pick(luck, wanted & allowed, WANTED)
            rivals, is_rival = _pick(rough, rest, RIVALS)
            np.put_along_axis(rest, rivals, False, axis=1)
            others, is_other = _pick(luck, rest, OTHERS)
            stands_for = np.log(np.maximum(rest.sum(axis=1, keepdims=True) / OTHERS, 1))
            weights = [np.where(real, 0, ABSENT) for real in (is_target, is_rival)]
            weights.append(np.where(is_other, stands_for, ABSENT))
            features = signals.features(people, wide, np.hstack([targets, rivals, others]))
            found.append(Lists(features, np.hstack(weights, dtype=np.float32), people.rows, kinds(people)))
    return stack(*found)


def _pick(scores: np.ndarray, eligible: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Always `count` columns, and which of them are real."""
    best = top_k(np.where(eligible, scores, -np.inf), count)
    padding = ((0, 0), (0, count - best.shape[1]))
    return np.pad(best, padding), np.pad(np.take_along_axis(eligible, best, axis=1), padding)
