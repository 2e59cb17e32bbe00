"""The parts of the benchmarks that could go wrong without anyone seeing."""

from importlib import import_module
from pathlib import Path

import graphql
import numpy as np
import pytest

from graphsvc.api.schema import SCHEMA
from graphsvc.pipeline.evaluate_trial import hide_likes
from graphsvc.ranking.simple import Popular
from graphsvc.ranking.validation import task_ndcg
from graphsvc_loaders.folder import read_folder
from tests.models.worlds import evidence_from, noise, themed


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module


def test_every_timed_operation_fits_the_schema(script):
    workload, schema = script("workload"), graphql.build_schema(SCHEMA.as_str())
    requests = workload.Requests(workload.SIZES["small"])
    named = workload.LOOKUPS | workload.FEATURES | workload.CHANGES
    for operation in (workload.TOP_TEN, workload.LIKE, *named.values()):
        assert graphql.validate(schema, graphql.parse(requests.bodies(operation, 1)[0]["query"])) == []


def test_targets_compare_the_right_way_round(script):
    results = script("results")
    values = {results.BASELINE_L: 15, results.LOAD: 5, results.QUICK_RUN: 250, results.QUICK_LISTS: 20}
    figures = {name: results.Figure(value, "s") for name, value in values.items()}
    assert [target.row()[-2:] for target in results.own_targets(figures)] == [["1.50", "yes"], ["0.50", "no"]]
    larger = {results.LOAD: results.Figure(120, "s", 8 * results.GB)}
    scaled = results.scale_targets(larger, figures, more_candidates=False)
    assert [target.row()[-2:] for target in scaled] == [["0.50", "no"], ["2.00", "yes"]]


def test_the_training_folder_holds_no_hidden_like_or_reply(script, tmp_path):
    remaining, _ = hide_likes(noise(20, 15), "random", 0)
    script("quality").write_training_folder(remaining, tmp_path / "training")
    written = read_folder(tmp_path / "training")
    assert (written.liked != remaining.liked).nnz == (written.authored != remaining.authored).nnz == 0
    assert written.posts.text == remaining.posts.text
    assert written.posts.candidates == 15
    np.testing.assert_allclose(written.users.traits, remaining.users.traits, atol=1e-5)


def test_peers_are_scored_as_the_product_is_and_learn_a_planted_taste(script, tmp_path):
    quality, peers = script("quality"), script("peers")
    data, task = hide_likes(themed(likes_each=10), "random", 0)
    material = peers.Material(data, 0)
    found = {
        name: [quality.list_ndcg(quality.peer_lists(scores, data, task), task) for scores in settings(material)]
        for name, (settings, _) in peers.PEERS.items()
    }
    popular = Popular(material.liked.getnnz(axis=0))
    assert found.pop("Popular")[0] == pytest.approx(task_ndcg(popular, evidence_from(data, tmp_path), task))
    assert [name for name, runs in found.items() if max(map(np.mean, runs)) < 0.4] == []
