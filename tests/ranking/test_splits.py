import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.domain.dataset import Likes
from graphsvc.ranking.splits import SPLITTERS, is_timed, validation_folds

seeds = st.integers(0, 2**31)


@st.composite
def worlds(draw, timed=None):
    """Likes, and when their posts were made. Some times tie, and some are missing."""
    rng, users, posts = np.random.default_rng(draw(seeds)), draw(st.integers(8, 40)), draw(st.integers(12, 40))
    user, post = np.nonzero(rng.random((users, posts)) < rng.uniform(0.1, 0.9, (users, 1)))
    created_at = rng.integers(0, 200, posts).astype(float)
    at = created_at[post] + rng.integers(0, 100, len(post))
    created_at[::7], at[::11] = np.nan, np.nan
    if not (draw(st.booleans()) if timed is None else timed):
        at[:] = np.nan
    return Likes(user, post, at), created_at


def pairs(likes):
    return set(zip(likes.user.tolist(), likes.post.tolist(), strict=True))


def wanted(task):
    rows, posts = task.wanted.nonzero()
    return set(zip(task.users[rows].tolist(), posts.tolist(), strict=True))


def split(name, world, seed):
    return SPLITTERS[name](*world, np.random.default_rng(seed))


def folds(world, seed):
    return list(validation_folds(*world, np.random.default_rng(seed), 4))


def every_split(world, seed):
    names = [name for name in SPLITTERS if name != "time" or is_timed(world[0])]
    return [*(split(name, world, seed) for name in names), *folds(world, seed)]


@given(worlds(), seeds)
def test_whatever_is_wanted_is_hidden_and_can_be_offered(world, seed):
    for each in every_split(world, seed):
        for task in each.tasks:
            assert wanted(task) <= pairs(world[0].where(each.hidden))
            assert task.among[task.wanted.indices].all()
            assert np.diff(task.wanted.indptr).all()


@given(worlds(), seeds)
def test_new_posts_and_new_users_keep_no_like(world, seed):
    for each in every_split(world, seed):
        seen, tasks = world[0].where(~each.hidden), {task.name: task for task in each.tasks}
        assert "new-posts" not in tasks or not tasks["new-posts"].among[seen.post].any()
        assert "new-users" not in tasks or not np.isin(tasks["new-users"].users, seen.user).any()


@given(worlds(), seeds)
def test_the_random_split_hides_a_fifth_of_each_history_of_five_or_more(world, seed):
    counts = np.bincount(world[0].user)
    hidden = np.bincount(world[0].user, split("random", world, seed).hidden)
    assert hidden.tolist() == (np.round(counts / 5) * (counts >= 5)).tolist()


@given(worlds(timed=True), seeds)
def test_by_time_the_past_is_seen_and_the_future_is_asked_for(world, seed):
    likes, created_at = world
    for each in [split("time", world, seed), *(folds(world, seed) if is_timed(likes) else [])]:
        [task] = each.tasks
        last_seen = np.nanmax(likes.at[~each.hidden])
        assert (likes.at[each.hidden] > last_seen).all()
        assert (task.now > last_seen).all()
        rows, posts = task.wanted.nonzero()
        assert not (created_at[posts] > task.now[rows]).any()


@given(worlds(), seeds)
def test_no_two_folds_pose_the_same_question(world, seed):
    asked = [(task.name, pair) for fold in folds(world, seed) for task in fold.tasks for pair in wanted(task)]
    assert len(asked) == len(set(asked))


@given(worlds(), seeds)
def test_the_seed_decides_every_split(world, seed):
    once, again = ([each.hidden.tolist() for each in every_split(world, seed)] for _ in range(2))
    assert once == again


def test_an_import_date_or_a_few_times_do_not_order_likes():
    rows = np.arange(100)
    times = [rows * 1.0, np.full(100, 5.0), np.where(rows % 2, rows, np.nan), np.full(100, np.nan)]
    assert [is_timed(Likes(rows, rows, at)) for at in times] == [True, False, False, False]
