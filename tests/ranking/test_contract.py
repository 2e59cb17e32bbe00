"""What every ranker must do."""

import io
from dataclasses import replace

import numpy as np
import pytest

from graphsvc.ranking.inputs import resized, stack, take
from graphsvc.ranking.metrics import measure
from graphsvc.ranking.models import MODELS
from graphsvc.snapshot import codec
from graphsvc_gnn.training import train
from tests.models.worlds import themed, trial_of

SOME = np.arange(0, 120, 7)
CLOSE = {"rtol": 1e-3, "atol": 1e-3}


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return trial_of(themed(likes_each=6), tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def trained():
    """By name. Training the blend trains its parts too."""
    return {}


@pytest.fixture(params=sorted(MODELS))
def ranker(request, trial, trained):
    if request.param not in trained:
        trained |= train(request.param, trial.evidence).rankers
    assert isinstance(trained[request.param], MODELS[request.param])
    return trained[request.param]


@pytest.fixture
def items(trial):
    return trial.evidence.items


@pytest.fixture
def people(trial):
    """With a history; then with only a profile; then with nothing."""
    known = take(trial.evidence.people, SOME)
    nothing = type(known.liked)(known.liked.shape, dtype=np.float32)
    new = replace(known, rows=np.full(len(SOME), -1), liked=nothing, recent=nothing, wrote=nothing)
    return stack(known, new, replace(new, profiles=new.profiles.blank()))


def scored(ranker, items, people):
    """Zero where a post may not be offered."""
    allowed = people.history.toarray() == 0
    return np.where(allowed, ranker.scorer(items).scores(people, allowed), 0)


def test_everyone_gets_a_finite_score_for_every_post(ranker, items, people):
    scores = scored(ranker, items, people)
    assert scores.shape == (len(people), len(items))
    assert np.isfinite(scores).all()


def test_a_batch_scores_as_its_people_do_alone(ranker, items, people):
    alone = [scored(ranker, items, take(people, np.array([row])))[0] for row in range(len(people))]
    np.testing.assert_allclose(scored(ranker, items, people), alone, **CLOSE)


def test_it_survives_a_snapshot(ranker, items, people):
    file = io.BytesIO()
    codec.dump(ranker, file)
    restored = codec.load(type(ranker), io.BytesIO(file.getvalue()))
    np.testing.assert_allclose(scored(restored, items, people), scored(ranker, items, people), atol=1e-5)


def test_posts_added_later_can_be_offered_and_liked(ranker, items, people):
    added = replace(take(items, np.arange(3)), brand=np.array([-1, 0, 7], items.brand.dtype))
    shape = len(people), len(items) + len(added)
    people = replace(people, **{name: resized(getattr(people, name), shape) for name in ("liked", "recent", "wrote")})
    last = type(people.liked)(np.tile(np.arange(shape[1]) == shape[1] - 1, (shape[0], 1)).astype(np.float32))
    for asking in (people, replace(people, liked=last, recent=last)):
        scores = scored(ranker, stack(items, added), asking)
        assert scores.shape == shape
        assert np.isfinite(scores).all()


def test_a_stranger_gets_an_order_and_not_a_tie(ranker, items, people):
    assert np.ptp(scored(ranker, items, people)[-1]) > 0


@pytest.mark.parametrize("ranker", ["blend"], indirect=True)
def test_without_times_the_blend_gives_a_stranger_the_most_liked_posts(ranker, trial, items, people):
    likes = trial.evidence.people.liked.sum(axis=0)
    assert likes[np.argsort(-scored(ranker, items, people)[-1])].tolist() == sorted(likes, reverse=True)


def test_scores_stay_finite_when_little_or_nothing_is_allowed(ranker, items, people):
    allowed = np.zeros((len(people), len(items)), bool)
    allowed[::2, 5] = True
    assert np.isfinite(ranker.scorer(items).scores(people, allowed)[allowed]).all()


def test_it_beats_chance_on_planted_data(ranker, trial, tmp_path):
    if isinstance(ranker, MODELS["popular"]):  # themes are equally liked, so it needs data of its own
        data = themed(likes_each=6)
        favoured = data.posts.ids.rows(f"p{number}" for number in range(0, 60, 2))
        trial = trial_of(replace(data, likes=data.likes.where(np.isin(data.likes.post, favoured))), tmp_path)
        ranker = train("popular", trial.evidence).ranker
    auc = measure(ranker.scorer(trial.evidence.items), trial.evidence, trial.task).estimate("AUC")
    assert auc.mean - auc.margin > 0.6
