"""The three learners: ridge regressions solved through their Gram matrix, on groups of bounded size."""

import numpy as np
import scipy.linalg

from graphsvc.domain.matrices import Sparse, row_blocks, with_values
from graphsvc.personality.model import Encoders, StyleEncoder, TermEncoder
from graphsvc.personality.views import Views

PENALTIES = (1.5, 1.2, 5.0)  # for each of LEARNERS, whose inputs have a length of about one
EMPHASIS = (0.5, 0.5, 0.0)  # the power of a feature's link with the labels by which it is scaled
IDF_POWER = 1.3
MIN_USERS_OF_TERM = 3
GROUP = 2000


def fit_encoders(views: Views) -> Encoders:
    rates = views.style.sum(axis=0) / views.length.sum()
    spread = (views.style / views.length[:, None]).std(axis=0)
    style = StyleEncoder(rates, np.maximum(spread, 1e-4))
    terms = _term_encoder(views.words), _term_encoder(views.characters)
    return Encoders(*terms, style, float(np.median(views.length)))


def training_groups(users: int) -> list[np.ndarray]:
    """The rows, already shuffled, that each member of an ensemble learns from. No row is in all of them.

    A small set gives the usual folds. A large one is cut into pieces, so that time grows linearly
    (Zhang, Duchi and Wainwright's divide-and-conquer ridge regression).
    """
    rows = np.arange(users)
    if users > 2 * GROUP:
        return np.array_split(rows, -(-users // GROUP))
    folds = 20 if users <= GROUP // 5 else 5 if users <= 1.5 * GROUP else 3
    return [rows[rows % folds != fold] for fold in range(folds)]


def fit_learner(
    features: Sparse, targets: np.ndarray, penalty: float, emphasis: float
) -> tuple[np.ndarray, np.ndarray]:
    """The ensemble's mean weights, and each row's output by only those members that never saw it."""
    groups = training_groups(len(targets))
    total = np.zeros((features.shape[1], targets.shape[1]))
    seen_outputs, seen = np.zeros(targets.shape), np.zeros((len(targets), 1))
    for rows in groups:
        own = features[rows]
        weights = _ridge(own, targets[rows] - targets[rows].mean(axis=0), penalty, emphasis)
        total += weights
        seen_outputs[rows] += own @ weights.astype(float)
        seen[rows] += 1
    held_out = (features @ total - seen_outputs) / (len(groups) - seen)
    return (total / len(groups)).astype(np.float32), held_out


def _term_encoder(counts: Sparse) -> TermEncoder:
    people = counts.shape[0]
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    columns = np.flatnonzero(users >= max(MIN_USERS_OF_TERM, people / 400)).astype(np.int32)
    return TermEncoder(columns, ((1 + np.log(people / users[columns])) ** IDF_POWER).astype(np.float32))


def _ridge(features: Sparse, targets: np.ndarray, penalty: float, emphasis: float) -> np.ndarray:
    """(features, targets) weights. All targets decide together which features to stress, as traits overlap.

    The direction of the average text is projected out instead of being subtracted, so a text that has
    little in common with the training set scores zero.
    """
    people = len(targets)
    mean = features.sum(axis=0) / people
    variation = np.bincount(features.indices, features.data**2, len(mean)) - people * mean**2
    link = ((features.T @ targets) ** 2).mean(axis=1) / np.maximum(variation, 1e-6)
    stress = ((1 + link) ** emphasis).astype(np.float32)
    stressed = with_values(features, features.data * stress[features.indices])
    average = mean * stress / max(np.linalg.norm(mean * stress), 1e-12) * (features.data.min(initial=0) >= 0)
    along = stressed @ average
    gram = _gram(stressed) - np.outer(along, along)
    gram[np.diag_indices(people)] += penalty
    dual = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram, overwrite_a=True), targets)
    return stress[:, None] * (stressed.T @ dual - np.outer(average, along @ dual))


def _gram(features: Sparse) -> np.ndarray:
    """Common features go through dense products, which are many times faster for them."""
    people = features.shape[0]
    by_feature = features.T.tocsr()
    common = np.diff(by_feature.indptr) > people / 30
    rare, frequent = by_feature[~common], by_feature[common]
    gram = (rare.T.tocsr() @ rare).toarray()
    for block in row_blocks(frequent.shape[0], people):
        dense = frequent[block].toarray()
        gram += dense.T @ dense
    return gram
