import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from graphsvc.domain.assembly import assemble
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.settings import Settings
from graphsvc.snapshot import codec
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.personality import add_personality, learners, stacking
from tests.personality.writers import JAPANESE, dataset, people, write_folder
from tests.support import cli

TRAINING = list(people(300))


def built(tmp_path, data, model=None):
    draft = Draft(data, Settings(tmp_path))
    add_personality(draft, model)
    return draft


def openness_r(draft, rows):
    return np.corrcoef(draft.parts["users/inferred_traits"][:, 0], [row[1][0] for row in rows])[0, 1]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    result = cli(Settings(folder), "personality", "train", write_folder(folder / "in", TRAINING), "--out", folder / "m")
    assert "| openness " in result.stdout
    assert not (folder / "neo4j").exists()
    return folder / "m"


def test_a_build_learns_planted_traits_and_leaves_out_the_rest(tmp_path):
    draft = built(tmp_path, dataset(TRAINING))
    assert openness_r(draft, TRAINING) > 0.7
    assert np.isnan(draft.parts["users/inferred_traits"][:, 1:]).all(axis=0).sum() >= 3
    assert "no better than the mean" in draft.notes[0]
    features = draft.parts["users/pers"]
    assert features.shape == (300, 12)
    assert 0.7 < roc_auc_score([row[2][0] == "E" for row in TRAINING], features[:, 0]) < 0.95


def test_shuffled_labels_give_nothing(tmp_path):
    shuffled = [(*row[:3], other[3]) for row, other in zip(TRAINING, TRAINING[1:] + TRAINING[:1], strict=True)]
    assert built(tmp_path, dataset(shuffled)).parts == {}
    folder, settings = write_folder(tmp_path / "in", shuffled), Settings(tmp_path)
    assert "yes" not in cli(settings, "personality", "train", folder, "--out", tmp_path / "m").stdout
    predicted = cli(settings, "personality", "predict", folder, "--model", tmp_path / "m")
    assert predicted.stdout.splitlines()[:2] == ["user_id", TRAINING[0][0]]


def test_unspaced_scripts_are_learnt(tmp_path):
    rows = list(people(100, words=JAPANESE, space=""))
    assert openness_r(built(tmp_path, dataset(rows)), rows) > 0.6


def test_a_large_set_is_learnt_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "GROUP", 60)
    assert sorted(map(len, learners.training_groups(300))) == [60] * 5
    assert openness_r(built(tmp_path, dataset(TRAINING)), TRAINING) > 0.7


@pytest.mark.parametrize("group", [10, 2000])
def test_an_out_of_fold_output_ignores_its_own_label(monkeypatch, group):
    monkeypatch.setattr(learners, "GROUP", group)
    rng = np.random.default_rng(0)
    features, targets = Sparse(rng.random((50, 80), np.float32)), rng.normal(size=(50, 2))
    before = learners.fit_learner(features, targets, 1.0, 0.5)[1]
    targets[7] += 5
    after = learners.fit_learner(features, targets, 1.0, 0.5)[1]
    assert after[7] == pytest.approx(before[7], abs=1e-6)
    assert np.abs(after - before).max() > 0.01


def test_a_portable_model_is_calibrated_on_strangers(tmp_path, model):
    strangers = list(people(1000, seed=1))
    draft = built(tmp_path, dataset(strangers, labelled=False), model)
    chance, truth = (
        draft.parts["users/inferred_mbti"][:, 0],
        np.array([row[2][0] == "E" for row in strangers]),
    )
    for band in np.array_split(np.argsort(chance), 4):
        assert chance[band].mean() == pytest.approx(truth[band].mean(), abs=0.1)
    openness = draft.parts["users/inferred_traits"][:, 0]
    right_side = (openness > 0.5) == (np.array([row[1][0] for row in strangers]) > 0.5)
    assert draft.parts["users/inferred_confidence"][:, 0].mean() == pytest.approx(right_side.mean(), abs=0.06)


def test_predict_abstains_on_thin_repeated_and_foreign_text(tmp_path, model):
    id_, traits, type_, posts = next(people(1, seed=2))
    others = {
        "thin": posts[:1],
        "same": posts[:1] * 9,
        "foreign": next(people(1, words=JAPANESE))[3],
        "none": [],
    }
    rows = [(name, traits, type_, texts) for name, texts in ({id_: posts} | others).items()]
    folder = write_folder(tmp_path / "in", rows)
    result = cli(Settings(tmp_path), "personality", "predict", folder, "--model", model, "--confidence")
    table = {row["user_id"]: row for row in csv.DictReader(io.StringIO(result.stdout))}
    assert list(table[id_])[:2] == ["user_id", "mbti_e"]
    assert 0 <= float(table[id_]["openness"]) <= 1
    assert 0.5 <= float(table[id_]["mbti_e_confidence"]) < 1
    assert {table[name]["openness"] for name in others} == {""}
    assert "No scores for 4 users" in result.stderr


def test_the_file_holds_nothing_about_one_person(tmp_path, model):
    def arrays(path):
        with np.load(path) as file:
            return [file[name].shape for name in file if name != codec.TREE]

    id_, traits, type_, posts = TRAINING[0]
    rows = [(id_, traits, type_, [*posts, "ЖЖЖ"]), *TRAINING[1:]]
    cli(
        Settings(tmp_path),
        "personality",
        "train",
        write_folder(tmp_path / "in", rows),
        "--out",
        tmp_path / "m",
    )
    assert arrays(tmp_path / "m") == arrays(model)
    assert id_.encode() not in model.read_bytes()


def test_bad_model_files_are_explained(tmp_path, model):
    folder = write_folder(tmp_path / "in", TRAINING[:3])
    (tmp_path / "cut").write_bytes(model.read_bytes()[:5000])
    with (tmp_path / "newer").open("wb") as file:
        codec.dump({"format": 99, "model": {"$type": "Other"}}, file)
    cases = {
        "cut": "damaged",
        "in/users.csv": "not a personality model",
        "newer": "format 99",
        "no": "There is no",
    }
    for name, message in cases.items():
        arguments = ("personality", "predict", folder, "--model", tmp_path / name)
        assert message in cli(Settings(tmp_path), *arguments, status=1).stderr


def test_training_says_how_many_it_may_not_learn_from(tmp_path):
    folder = write_folder(tmp_path / "in", TRAINING[:40])
    (folder / "users-ages.csv").write_text(f"user_id,age\n{TRAINING[0][0]},15\n{TRAINING[1][0]},10-19\n")
    said = cli(Settings(tmp_path), "personality", "train", folder, "--out", tmp_path / "m").stderr
    assert "Leaving out 2 who opted out" in said
    assert "the writing of 38 users" in said


def test_too_few_labels_are_explained(tmp_path):
    folder = write_folder(tmp_path / "in", TRAINING[:10])
    result = cli(Settings(tmp_path), "personality", "train", folder, "--out", tmp_path / "m", status=1)
    assert "needs 30 users" in result.stderr
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (assemble([], [], {}), "no user has"),
        (dataset(TRAINING[:40], labelled=False), "no user has"),
        (dataset((*row[:3], []) for row in TRAINING[:40]), "needs posts with text"),
        (dataset((row[0], [0.5] * 5, "INTJ", row[3]) for row in TRAINING[:40]), "too alike"),
    ],
)
def test_a_build_says_what_the_data_lacks(tmp_path, data, message):
    draft = built(tmp_path, data)
    assert draft.parts == {}
    assert message in draft.notes[0]


@given(st.lists(st.integers(0, 5), min_size=4, max_size=30))
def test_auc_agrees_with_scikit_learn(scores):
    labels = np.arange(len(scores)) % 2
    assert stacking.auc(np.array(scores), labels) == pytest.approx(roc_auc_score(labels, scores))
