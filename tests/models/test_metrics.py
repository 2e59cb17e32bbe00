import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score
from torch_geometric import metrics as oracle

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.matrices import links
from graphsvc.ranking.metrics import CUTOFFS, Estimate, accuracy, measure
from graphsvc.ranking.simple import Popular
from graphsvc.ranking.splits import Task
from tests.models.worlds import evidence_from

SEEDS = st.integers(0, 2**32)


def ranking(seed, posts):
    """Each user has a wanted post and an unwanted one among those allowed."""
    rng = np.random.default_rng(seed)
    allowed, wanted = rng.random((6, posts)) < 0.8, rng.random((6, posts)) < rng.random((6, 1))
    allowed[:, :2], wanted[:, :2] = True, [True, False]
    return np.where(allowed, rng.random((6, posts)), -np.inf), allowed, wanted & allowed


@given(SEEDS, st.integers(50, 120))
def test_top_k_metrics_match_torch_geometric(seed, posts):
    scores, allowed, wanted = ranking(seed, posts)
    found = accuracy(scores, allowed, wanted)
    kinds = {"nDCG": oracle.LinkPredNDCG, "F1": oracle.LinkPredF1, "Recall": oracle.LinkPredRecall}
    for k in CUTOFFS:
        for name, kind in kinds.items():
            metric = kind(k)
            metric.update(torch.tensor(scores).topk(k).indices, torch.tensor(wanted).nonzero().T)
            assert found[f"{name}@{k}"].mean() == pytest.approx(float(metric.compute()), abs=1e-5)


@given(SEEDS, st.integers(2, 40), st.integers(0, 3))
def test_auc_matches_scikit_learn_with_ties(seed, posts, digits):
    scores, allowed, wanted = ranking(seed, posts)
    scores = scores.round(digits)
    expected = [roc_auc_score(w[a], s[a]) for s, a, w in zip(scores, allowed, wanted, strict=True)]
    assert accuracy(scores, allowed, wanted)["AUC"] == pytest.approx(expected)


def test_a_post_that_may_not_be_offered_is_never_a_hit():
    found = accuracy(np.array([[1, -np.inf]]), np.array([[True, False]]), np.array([[False, True]]))
    assert found["Recall@10"] == found["nDCG@50"] == 0
    assert np.isnan(found["AUC"])


@given(SEEDS, st.integers(2, 50))
def test_intervals_match_scipy(seed, count):
    values = np.random.default_rng(seed).random(count)
    estimate = Estimate.of(np.append(values, np.nan))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.mean - estimate.margin, estimate.mean + estimate.margin) == pytest.approx(expected)


def test_one_user_proves_nothing():
    assert not Estimate.of(np.array([1.0])).is_positive


def test_coverage_and_novelty_describe_first_pages(tmp_path):
    ids = [f"p{row:02}" for row in range(40)]
    users = [UserRow("a"), UserRow("b"), UserRow("fan", likes=[(id_, None) for id_ in ids[:5]])]
    evidence = evidence_from(assemble(users, map(PostRow, ids), {}), tmp_path)
    task = Task("t", np.arange(2), links([0, 1], [0, 39], (2, 40)), np.ones(40, bool), np.full(2, np.inf))
    found = measure(Popular(-np.arange(40.0)), evidence, task)
    assert found.coverage == 10 / 40
    assert found.novelty == pytest.approx(-(np.log2(2 / 4) + np.log2(1 / 4)) / 2)
    assert found.by_user["nDCG@10"].tolist() == [1, 0]
