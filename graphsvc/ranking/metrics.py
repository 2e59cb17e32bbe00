"""Accuracy, coverage and novelty of a ranking over the whole catalogue, with users as the unit."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from graphsvc.domain.matrices import top_k
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Scorer
from graphsvc.ranking.splits import Task
from graphsvc.ranking.validation import batches, masked_scores, ndcg

CUTOFFS = (10, 50)
SHOWN = CUTOFFS[0]  # coverage and novelty describe a first page
ACCURACY = ("AUC", *(f"{name}@{k}" for name in ("nDCG", "F1", "Recall") for k in CUTOFFS))
HEADLINE = f"nDCG@{SHOWN}"


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half the width of the 95% interval; infinite with fewer than two values

    @classmethod
    def of(cls, values: np.ndarray) -> "Estimate":
        """Student's interval for the mean of the values that are not NaN."""
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else np.nan, np.inf)
        error = values.std(ddof=1) / np.sqrt(len(values))
        return cls(float(values.mean()), float(stdtrit(len(values) - 1, 0.975) * error))

    @property
    def is_positive(self) -> bool:
        return self.mean > self.margin

    def __str__(self) -> str:
        return f"{self.mean:+.4f} ± {self.margin:.4f}"


@dataclass(frozen=True)
class Measures:
    by_user: dict[str, np.ndarray]  # for each of ACCURACY
    coverage: float  # the share of the ranked posts that are on someone's first page
    novelty: float  # the mean over first pages of -log2(the share of users who had liked the post)

    def estimate(self, metric: str) -> Estimate:
        return Estimate.of(self.by_user[metric])

    def lead_over(self, other: "Measures", metric: str = HEADLINE) -> Estimate:
        """Paired by user, so both must come from the same task."""
        return Estimate.of(self.by_user[metric] - other.by_user[metric])


def measure(scorer: Scorer, evidence: Evidence, task: Task) -> Measures:
    """The task must have a user."""
    users, posts = evidence.shape
    found, offered = defaultdict(list), np.zeros(posts)
    for people, allowed, wanted in batches(evidence, task):
        scores = masked_scores(scorer, people, allowed)
        for name, values in accuracy(scores, allowed, wanted).items():
            found[name].append(values)
        page = top_k(scores, SHOWN)
        offered += np.bincount(page[np.take_along_axis(allowed, page, axis=1)], minlength=posts)
    surprise = -np.log2((np.bincount(evidence.likes.post, minlength=posts) + 1) / (users + 1))
    return Measures(
        {name: np.concatenate(values) for name, values in found.items()},
        float(np.count_nonzero(offered) / task.among.sum()),
        float(offered @ surprise / max(offered.sum(), 1)),
    )


def accuracy(scores: np.ndarray, allowed: np.ndarray, wanted: np.ndarray) -> dict[str, np.ndarray]:
    """Each of ACCURACY for each row. All three are (users, posts); scores are -inf where not allowed."""
    hits = np.take_along_axis(wanted & allowed, top_k(scores, max(CUTOFFS)), axis=1)
    count = wanted.sum(axis=1)
    found = {"AUC": np.array(list(map(_auc, scores, allowed & wanted, allowed & ~wanted)))}
    for k in CUTOFFS:
        found[f"nDCG@{k}"] = ndcg(hits[:, :k], count)
        found[f"F1@{k}"] = 2 * hits[:, :k].sum(axis=1) / (k + count)
        found[f"Recall@{k}"] = hits[:, :k].sum(axis=1) / count
    return found


def _auc(scores: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> float:
    """The chance that a wanted post outscores another; a tie counts half."""
    if not positive.any() or not negative.any():
        return np.nan
    others, own = np.sort(scores[negative]), scores[positive]
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / (2 * len(others)))
