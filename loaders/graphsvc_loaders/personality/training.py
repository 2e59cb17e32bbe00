"""Learns a personality model from labelled users, and applies one to everyone."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from graphsvc.domain.names import TRAITS
from graphsvc.domain.workers import IN_PROCESS, Workers
from graphsvc.personality.model import Head, PersonalityModel, no_outputs, scale_columns
from graphsvc.personality.scores import AXES
from graphsvc.personality.views import MIN_WORDS, Views, read_views
from graphsvc_loaders.personality import learners, stacking
from graphsvc_loaders.personality.timelines import Timelines

log = logging.getLogger(__name__)
FAMILIES = {"Big Five scores": TRAITS, "MBTI types": AXES}
MIN_USERS = 30
MIN_USERS_OF_LETTER = 5
MAX_USERS, MAX_CHARS = 12_000, 40_000_000  # a random sample of the labelled users bounds time and memory


@dataclass(frozen=True)
class Validation:
    """How one scale did on users whom the learners had not seen."""

    scale: str
    users: int
    measure: str
    value: float
    kept: bool


@dataclass
class Training:
    held_out: np.ndarray  # (users, SCALES, LEARNERS) out-of-fold outputs; NaN for those not learnt from
    heads: list[Head] = field(default_factory=list)
    validation: list[Validation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def train(timelines: Timelines, labels: np.ndarray, workers: Workers = IN_PROCESS, seed: int = 0) -> Training:
    """`labels` is (users, SCALES), NaN where unknown."""
    training = Training(no_outputs(len(labels)))
    shuffled = np.random.default_rng(seed).permutation(timelines.writers)
    read: tuple[np.ndarray, Views] | None = None
    for name, scales in FAMILIES.items():
        known = labels[:, scale_columns(scales)]
        if np.isnan(known).all():
            continue
        users = shuffled[~np.isnan(known[shuffled]).all(axis=1)][:MAX_USERS]
        users = users[np.cumsum(timelines.characters[users]) <= MAX_CHARS]
        if len(users) >= MIN_USERS:
            if read is None or not np.array_equal(read[0], users):
                read = users, Views.joined(list(workers.map(read_views, timelines.chunks(users))))
            enough = np.flatnonzero(read[1].length >= MIN_WORDS)
            users = users[enough]
            if len(users) >= MIN_USERS:
                log.info("Learning from the writing of %s users with %s", f"{len(users):,}", name)
                _learn(training, scales, users, read[1].rows(enough), known[users])
                continue
        training.notes.append(
            f"{name} are not inferred from text: that needs {MIN_USERS} users who have them "
            f"and wrote {MIN_WORDS} words or more."
        )
    return training


def learner_outputs(model: PersonalityModel, timelines: Timelines, workers: Workers = IN_PROCESS) -> np.ndarray:
    """(users, SCALES, LEARNERS); NaN where the model abstains."""
    outputs = no_outputs(len(timelines.characters))
    if chunks := timelines.chunks(timelines.writers):
        outputs[timelines.writers] = np.concatenate(list(workers.map(_apply, chunks, model)))
    return outputs


def _apply(timelines: Sequence[Sequence[str]], model: PersonalityModel) -> np.ndarray:
    return model.outputs(read_views(timelines))


def _learn(training: Training, scales: Sequence[str], users: np.ndarray, views: Views, labels: np.ndarray) -> None:
    varied = [column for column, scale in enumerate(scales) if _can_learn(scale, labels[:, column])]
    if flat := [scale for column, scale in enumerate(scales) if column not in varied]:
        training.notes.append(f"Not inferred, as the labels are too few or too alike: {', '.join(flat)}.")
    if not varied:
        return
    scales, labels = [scales[column] for column in varied], labels[:, varied].astype(float)
    targets = np.nan_to_num((labels - np.nanmean(labels, axis=0)) / np.nanstd(labels, axis=0))
    encoders = learners.fit_encoders(views)
    fits = [
        learners.fit_learner(features, targets, penalty, emphasis)
        for features, penalty, emphasis in zip(
            encoders.encode(views), learners.PENALTIES, learners.EMPHASIS, strict=True
        )
    ]
    held_out = np.stack([outputs for _, outputs in fits], axis=2) * encoders.trust(views)
    trials = [(held_out[known, column], labels[known, column]) for column, known in enumerate(~np.isnan(labels.T))]
    has_signal = stacking.beyond_chance(trials)
    stackers, kept = [], []
    for column, (scale, (outputs, truth)) in enumerate(zip(scales, trials, strict=True)):
        training.validation.append(_validate(scale, outputs, truth, has_signal))
        if training.validation[-1].kept:
            stackers.append(stacking.fit_stacker(scale, outputs, truth))
            kept.append(column)
            training.held_out[users, scale_columns([scale])] = held_out[:, column]
    if weak := [scale for column, scale in enumerate(scales) if column not in kept]:
        training.notes.append(f"Not inferred, as text predicts no better than the mean: {', '.join(weak)}.")
    if kept:
        weights = [np.ascontiguousarray(weights[:, kept]) for weights, _ in fits]
        training.heads.append(Head(encoders, weights, stackers))


def _can_learn(scale: str, labels: np.ndarray) -> bool:
    known = labels[~np.isnan(labels)]
    if len(known) < MIN_USERS:
        return False
    return min(known.sum(), (1 - known).sum()) >= MIN_USERS_OF_LETTER if scale in AXES else np.ptp(known) > 0


def _validate(scale: str, outputs: np.ndarray, labels: np.ndarray, has_signal: bool) -> Validation:
    measure, judge = ("AUC", stacking.auc) if scale in AXES else ("r", stacking.correlation)
    value = judge(outputs @ stacking.USUAL_WEIGHTS, labels)
    return Validation(scale, len(labels), measure, value, has_signal and stacking.beats_the_mean(outputs, labels))
