"""Fits a ridge regression from what users state of themselves to their likes, with penalties set by the data."""

import numpy as np

from graphsvc.ranking.cohorts import Cohorts, departures, is_stated
from graphsvc.ranking.inputs import People


def fit_cohorts(people: People) -> Cohorts:
    """Empirical Bayes: along each principal axis of the profiles, effects are shrunk by how far they exceed noise.

    So profiles that say nothing leave the like counts as they are, and so do posts with few likes.
    """
    active = np.flatnonzero((np.diff(people.liked.indptr) > 0) & people.profiles.stated.any(axis=1))
    liked, stated = people.liked[active], people.profiles.stated[active].astype(float)
    usual = stated.sum(axis=0) / np.maximum(is_stated(stated).sum(axis=0), 1)
    inputs = departures(stated, usual)
    variation, axes = np.linalg.eigh(inputs.T @ inputs)
    rate = (liked.sum(axis=0) / max(len(active), 1))[:, None]
    excess = liked.T @ (inputs @ axes)
    excess -= rate / max(rate.sum(), 1e-9) * excess.sum(axis=0)  # liking more of everything orders nothing
    precision = rate * np.maximum(variation, 0)
    beyond_noise = np.maximum((excess**2 - precision * (1 - rate)).sum(axis=0), 0)
    prior_variance = beyond_noise / np.maximum((precision**2).sum(axis=0), 1e-6)
    weights = (excess * prior_variance / (1 + precision * prior_variance)) @ axes.T
    return Cohorts(usual.astype(np.float32), weights.astype(np.float32))
