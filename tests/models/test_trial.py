"""Splitting comes first, so nothing that is derived or trained can know a hidden like."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import MODEL_NAMES
from graphsvc.pipeline.derive import derive, evidence_of
from graphsvc.pipeline.evaluate_models import trainer
from graphsvc.pipeline.evaluate_signals import signal_table
from graphsvc.pipeline.evaluate_trial import hide_likes, prepare
from graphsvc.ranking.signals import SIGNALS
from graphsvc.snapshot import codec
from graphsvc_gnn.baselines import BASELINES
from tests.models.worlds import THEMES, noise, offline, themed, trial_of

NOISE = noise(60, 30)


@pytest.fixture(scope="module")
def noise_trial(tmp_path_factory):
    return prepare(*hide_likes(noise(), "random", 0), offline(tmp_path_factory.mktemp("home")))


@pytest.mark.parametrize("name", [*MODEL_NAMES, *BASELINES])
def test_on_pure_noise_auc_is_a_half(name, noise_trial):
    auc = noise_trial.run(name, trainer(name)).estimate("AUC")
    assert auc.margin < 0.05
    assert auc.mean == pytest.approx(0.5, abs=1.5 * auc.margin)  # three standard errors


def test_the_signal_ablation_has_a_row_for_each_signal(tmp_path, monkeypatch):
    monkeypatch.setattr("graphsvc_gnn.blend_heads.STEPS", 40)  # each row trains again, and its quality is not judged
    whole, *rows = signal_table(trial_of(themed(), tmp_path)).rows
    assert [row[0] for row in rows] == [f"without {signal}" for signal in SIGNALS]
    assert [row[1] - whole[1] for row in rows] == pytest.approx([row[2] for row in rows])
    assert any(row[2] for row in rows)


def test_only_the_time_split_lets_a_model_see_times():
    timed = replace(NOISE, likes=replace(NOISE.likes, at=np.arange(len(NOISE.likes), dtype=float)))
    assert np.isnan(hide_likes(timed, "random", 0)[0].likes.at).all()
    assert np.isfinite(hide_likes(timed, "time", 0)[0].likes.at).all()


@given(st.sampled_from(["random", "new-posts", "new-users"]), st.integers(0, 1000))
def test_a_hidden_like_leaves_with_its_reply(split, seed):
    remaining, task = hide_likes(NOISE, split, seed)
    wanted = task.wanted.toarray() > 0
    assert len(remaining.likes) + wanted.sum() == len(NOISE.likes)
    assert not remaining.liked[task.users][:, : len(task.among)].toarray()[wanted].any()
    assert sum(map(bool, remaining.posts.text[remaining.posts.candidates :])) == len(remaining.likes)


def history(last_post, last_words):
    """Everyone's fifth like comes last; u00's is of `last_post`, with a reply."""
    posts = [PostRow(f"p{row}", text=f"{THEMES[row % 4]} news") for row in range(20)]
    posts.append(PostRow("airship", text="zeppelin news"))
    users = []
    for user in range(30):
        liked = [f"p{(user + 4 * step) % 20}" for step in range(5)]
        if user == 0:
            liked[-1] = last_post
        likes = [(post, 100.0 * step + user) for step, post in enumerate(liked)]
        users.append(UserRow(f"u{user:02}", age=20 + user, likes=likes))
        posts.append(PostRow(f"t{user}", False, f"my {THEMES[user % 4]}", 1.0, author=f"u{user:02}"))
    posts.append(PostRow("reply", False, last_words, author="u00", reply_to=last_post))
    posts.append(PostRow("later", False, last_words, 450.0, author="u01"))
    return assemble(users, posts, {})


def test_changing_hidden_likes_changes_no_weight_interest_or_similarity(tmp_path):
    def stored(data):
        draft = derive(hide_likes(data, "time", 0)[0], offline(tmp_path))
        models = {name: trainer(name)(evidence_of(draft), 0) for name in ("persic", "blend")}
        files = {name: io.BytesIO() for name in draft.parts | models}
        for name, part in (draft.parts | models).items():
            codec.dump(part, files[name])
        return {name: file.getvalue() for name, file in files.items()}

    # The blend holds the other models.
    first, second = stored(history("airship", "zeppelin zeppelin")), stored(history("p1", "boots and summit"))
    assert {"users/interests", "users/similar", "persic", "blend"} <= first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []


def test_the_time_split_hides_later_timeline_posts():
    remaining, task = hide_likes(history("airship", "zeppelin"), "time", 0)
    assert remaining.likes.at.max() < task.now.min()
    assert not any(remaining.posts.text[remaining.posts.ids.row(id_)] for id_ in ("reply", "later"))
    assert np.count_nonzero(remaining.posts.author >= 0) == 30


@pytest.mark.parametrize(
    ("data", "split", "cause"),
    [
        (noise(5, 5, 0), "random", "no likes"),
        (noise(5, 5, 2), "random", "5 likes or more"),
        (noise(1, 5, 2), "new-users", "nothing to test or to learn from"),
        (NOISE, "time", "created_at"),
    ],
)
def test_a_split_that_the_data_cannot_give_says_why(data, split, cause):
    with pytest.raises(BadInput, match=cause):
        hide_likes(data, split, 0)
