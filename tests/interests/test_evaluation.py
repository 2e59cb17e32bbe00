import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.matrices import Sparse
from graphsvc.interests.measures import label_measures
from graphsvc.pipeline.evaluate_interests import interest_tables
from tests.interests.world import OFFLINE, PASTIMES

LABELS = arrays(bool, (4, 5), fill=st.nothing())


def planted(choose):
    """300 users, each with the five topics that `choose(rng, user)` gives, and a post that names two."""
    rng = np.random.default_rng(0)
    chosen = [choose(rng, n) for n in range(300)]
    users = [
        UserRow(f"u{n}", age=20 + n % 3 * 20, interests=[(topic, 1.0) for topic in topics])
        for n, topics in enumerate(chosen)
    ]
    posts = [PostRow(f"p{n}", False, f"My {a} and my {b}", author=f"u{n}") for n, (a, b, *_) in enumerate(chosen)]
    data = assemble(users, posts, {topic: topic for topics in chosen for topic in topics})
    return [{row[0]: row[1:] for row in table.rows} for table in interest_tables(data, OFFLINE, 0)]


@given(LABELS, LABELS)
def test_label_measures_agree_with_scikit_learn(predicted, known):
    predicted[0, :2] = known[1, :2] = True
    used = (predicted | known).any(axis=0)
    pair = known[:, used], predicted[:, used]
    scores = (metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.jaccard_score)
    expected = [*(score(*pair, average="micro") for score in scores), metrics.hamming_loss(*pair)]
    assert label_measures(Sparse(predicted * 1.0), Sparse(known * 1.0)) == pytest.approx(expected)


def test_planted_tastes_are_found():
    mined, hidden, parts = planted(lambda rng, n: rng.permutation(PASTIMES[n % 3])[:5].tolist())
    assert mined["Mined"][:2] == pytest.approx([1, 0.4], abs=0.06)
    assert hidden["Implicit interests"][0] > 2 * hidden["Popular"][0]
    assert min(parts["Demographics alone"][0], parts["Topics alone"][0]) > 2 * hidden["Popular"][0]
    assert parts["Personality alone"] == [None, None]


def test_random_interests_are_not_found_so_nothing_leaks():
    _, hidden, parts = planted(lambda rng, _: rng.permutation(np.ravel(PASTIMES))[:5].tolist())
    chance = (1 / np.log2(np.arange(2, 12))).sum() / 20
    for score, error in (hidden["Implicit interests"], parts["All three parts"]):
        assert score < chance + 3 * error


def test_tables_that_the_data_does_not_allow_say_why():
    tables = interest_tables(assemble([UserRow("a")], [PostRow("p")], {}), OFFLINE, 0)
    assert [(bool(table.rows), bool(table.note)) for table in tables] == [(False, True)] * 3
