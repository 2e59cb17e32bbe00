import sys

import numpy as np
import pytest

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.errors import MissingExtra
from graphsvc_gnn.baselines import BASELINES
from tests.models.worlds import evidence_from, themed, trial_of


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return trial_of(themed(users=200, posts=48, likes_each=10), tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize("name", BASELINES)
def test_each_learns_a_planted_taste(name, trial):
    assert trial.run(name, BASELINES[name]).estimate("AUC").mean > 0.7


@pytest.mark.parametrize("name", BASELINES)
def test_a_user_without_likes_gets_the_most_liked_post(name, tmp_path):
    """One user here liked every liked post, so no negative can be drawn for them."""
    users = [
        UserRow("all", likes=[("a", None), ("b", None)]),
        UserRow("none"),
        UserRow("one", likes=[("b", None)]),
    ]
    evidence = evidence_from(assemble(users, map(PostRow, "abc"), {}), tmp_path)
    scores = BASELINES[name](evidence, 0).scorer(evidence.items).scores(evidence.people, np.ones((3, 3), bool))
    assert np.isfinite(scores).all()
    assert np.argsort(-scores[1]).tolist() == [1, 0, 2]


def test_a_missing_extra_is_named(trial, monkeypatch):
    monkeypatch.setitem(sys.modules, "cornac", None)
    with pytest.raises(MissingExtra, match=r"\.\[baselines\]"):
        BASELINES["mf"](trial.evidence, 0)
