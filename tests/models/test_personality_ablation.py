import numpy as np

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.pipeline.evaluate_personality import personality_table, shuffled_personality
from graphsvc.ranking.inputs import DEMOGRAPHICS
from tests.models.worlds import evidence_from, themed, trial_of


def test_planted_personality_is_found(tmp_path):
    table = personality_table(trial_of(themed(300, 40, 1), tmp_path, "new-users"))
    auc = {label: first for label, first, *_ in table.rows}
    assert "Personality helps here" in table.note
    assert auc["Likes+Pers"] > 0.8 > auc["Likes+shuffled Pers"]
    assert [label for label in auc if auc[label] is None] == [label for label in auc if "Posts" in label]


def test_unrelated_personality_is_said_not_to_help(tmp_path):
    table = personality_table(trial_of(themed(300, 40, 1, traits_tell=False), tmp_path, "new-users"))
    assert "Personality does not measurably help here" in table.note


def test_without_content_every_row_is_marked(tmp_path):
    ids = list("abcdef")
    users = [UserRow("u", likes=[(id_, None) for id_ in ids])]
    table = personality_table(trial_of(assemble(users, map(PostRow, ids), {}), tmp_path))
    assert {cell for row in table.rows for cell in row[1:]} == {None}
    assert "needs posts with text or an image" in table.note


def test_shuffling_moves_only_personality_and_only_among_its_owners(tmp_path):
    rng = np.random.default_rng(0)
    users = [UserRow(f"u{n}", age=20 + n, traits=rng.random(5) if n % 2 else [None] * 5) for n in range(20)]
    evidence = evidence_from(assemble(users, [PostRow("p")], {}), tmp_path)
    before, after = evidence.base.stated, shuffled_personality(evidence, rng).people.profiles.stated
    assert np.array_equal(before[:, DEMOGRAPHICS], after[:, DEMOGRAPHICS])
    before, after = before[:, DEMOGRAPHICS.stop :], after[:, DEMOGRAPHICS.stop :]
    assert np.array_equal(before.any(axis=1), after.any(axis=1))
    assert sorted(before.tolist()) == sorted(after.tolist())
    assert not np.array_equal(before, after)
