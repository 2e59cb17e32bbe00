import io
from dataclasses import replace

import numpy as np
import pytest
import torch

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.errors import BadInput
from graphsvc.ranking.inputs import resized, take
from graphsvc.ranking.metrics import measure
from graphsvc.ranking.persic import Persic, Views
from graphsvc.snapshot import codec
from graphsvc_gnn.heterograph import to_heterograph
from graphsvc_gnn.persic import DIMENSIONS, PersicTowers, train_persic
from tests.models.worlds import evidence_from, noise, themed, trial_of


def scores(model, people, items):
    return model.scorer(items).scores(people, np.ones((len(people), len(items)), bool))


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return trial_of(themed(), tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def model(trial):
    return train_persic(trial.evidence)


def add_images_and_traits(draft):
    rng, users, posts = np.random.default_rng(0), len(draft.data.users.ids), draft.data.posts.candidates
    for name, shape in {
        "posts/image": (posts, 7),
        "users/image": (users, 7),
        "users/pers": (users, 12),
    }.items():
        draft.parts[name] = rng.random(shape, np.float32) * (rng.random((shape[0], 1)) < 0.6)


@pytest.mark.parametrize("views", [Views(), Views(posts=False), Views(likes=False, personality=False)])
def test_numpy_gives_torch_scores_and_the_target_stays_out_of_its_average(views, tmp_path):
    """Torch scores for a user with one like as the target equal NumPy's for that user without the like."""
    evidence = evidence_from(noise(30, 20, 3), tmp_path, add_images_and_traits)
    towers = PersicTowers(to_heterograph(evidence), views).eval()
    for weight in towers.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    is_target = np.diff(evidence.likes.user, prepend=-1) > 0
    targets = evidence.likes.where(is_target)
    with torch.no_grad():
        users = towers.users(torch.tensor(targets.user).long(), torch.tensor(targets.post).long())
        expected = users @ towers.posts(torch.arange(20)).T
    hidden = evidence.without_likes(is_target)
    assert users.shape[1] == DIMENSIONS
    np.testing.assert_allclose(scores(towers.export(), hidden.people, hidden.items), expected, atol=1e-4)


def test_it_learns_a_planted_taste(trial, model):
    assert measure(model.scorer(trial.evidence.items), trial.evidence, trial.task).estimate("AUC").mean > 0.85


def test_it_survives_a_snapshot(trial, model):
    file = io.BytesIO()
    codec.dump(model, file)
    file.seek(0)
    people, items = trial.evidence.people, trial.evidence.items
    assert np.array_equal(scores(codec.load(Persic, file), people, items), scores(model, people, items))


def test_a_post_added_later_scores_as_its_twin_does(trial, model):
    people, posts = trial.evidence.people, len(trial.evidence.items)
    items = take(trial.evidence.items, np.append(np.arange(posts), 3))
    found = scores(model, replace(people, liked=resized(people.liked, (len(people), posts + 1))), items)
    np.testing.assert_allclose(found[:, -1], found[:, 3], atol=1e-4)


def test_a_seed_decides_the_weights(tmp_path):
    evidence = evidence_from(noise(8, 10, 2), tmp_path)
    first, again, other = (train_persic(evidence, seed).user_layer.weight for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("likes", [0, 1, 3])
def test_almost_no_data_gives_finite_scores(likes, tmp_path):
    users = [UserRow("u", traits=[0.5] * 5, likes=[(f"p{row}", None) for row in range(likes)]), UserRow("v")]
    evidence = evidence_from(assemble(users, [PostRow(f"p{row}") for row in range(3)], {}), tmp_path)
    assert np.isfinite(scores(train_persic(evidence), evidence.people, evidence.items)).all()


def test_a_user_tower_needs_something_to_see(trial):
    with pytest.raises(BadInput, match="posts or their likes"):
        train_persic(trial.evidence, views=Views(posts=False, likes=False))
