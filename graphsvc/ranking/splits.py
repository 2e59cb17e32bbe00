"""Ways to hide likes, and the ranking tasks that each one poses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.dataset import Likes
from graphsvc.domain.matrices import Sparse, links

HIDDEN_SHARE = 0.2
MIN_WARM_LIKES = 5
# Shares of a validation fold: few enough that the models fitted on the rest resemble the final ones.
FOLD_LIKES, FOLD_POSTS, FOLD_USERS, FOLD_PERIOD = 0.12, 0.07, 0.07, 0.1


@dataclass(frozen=True)
class Task:
    """Rank `among` for each of `users`, as of `now`, and find what they `wanted`."""

    name: str
    users: np.ndarray
    wanted: Sparse  # (len(users), posts)
    among: np.ndarray  # (posts,) bool
    now: np.ndarray

    def part(self, rows: np.ndarray | slice) -> "Task":
        return Task(self.name, self.users[rows], self.wanted[rows], self.among, self.now[rows])


@dataclass(frozen=True)
class Split:
    hidden: np.ndarray  # a flag for each like
    tasks: list[Task]


# Each takes the likes of candidates, the candidates' creation times and a generator.
Splitter = Callable[[Likes, np.ndarray, np.random.Generator], Split]


def random_split(likes: Likes, created_at: np.ndarray, rng: np.random.Generator) -> Split:
    """A fifth of the likes of each user who has five or more."""
    order = np.lexsort((rng.random(len(likes)), likes.user))
    place = np.empty(len(likes))
    place[order] = np.arange(len(likes)) - np.searchsorted(likes.user, likes.user)
    count = np.bincount(likes.user)[likes.user]
    hidden = (count >= MIN_WARM_LIKES) & (place < np.round(count * HIDDEN_SHARE))
    return Split(hidden, [_task("random", likes.where(hidden), np.ones(len(created_at), bool))])


def new_post_split(likes: Likes, created_at: np.ndarray, rng: np.random.Generator) -> Split:
    """Every like of a fifth of the posts; only those posts are ranked."""
    new = rng.random(len(created_at)) < HIDDEN_SHARE
    return Split(new[likes.post], [_task("new-posts", likes.where(new[likes.post]), new)])


def new_user_split(likes: Likes, created_at: np.ndarray, rng: np.random.Generator) -> Split:
    """Every like of a fifth of the users."""
    hidden = (rng.random(likes.user.max(initial=0) + 1) < HIDDEN_SHARE)[likes.user]
    return Split(hidden, [_task("new-users", likes.where(hidden), np.ones(len(created_at), bool))])


def time_split(likes: Likes, created_at: np.ndarray, rng: np.random.Generator) -> Split:
    """The latest fifth of the likes."""
    return _period(likes, created_at, 1 - HIDDEN_SHARE, 1)


SPLITTERS: dict[str, Splitter] = {
    "random": random_split,
    "time": time_split,
    "new-posts": new_post_split,
    "new-users": new_user_split,
}


def is_timed(likes: Likes) -> bool:
    """Whether times can order the likes. One import date stamped on them all cannot."""
    times = likes.at[~np.isnan(likes.at)]
    if not len(times) or len(times) < 0.8 * len(likes):
        return False
    return bool((np.diff(np.quantile(times, np.linspace(0.5, 1, 6))) > 0).all())


def validation_folds(likes: Likes, created_at: np.ndarray, rng: np.random.Generator, count: int) -> Iterator[Split]:
    """The latest periods if likes have times. Otherwise disjoint draws of likes, new posts and new users."""
    if is_timed(likes):
        for fold in range(count):
            yield _period(likes, created_at, 1 - (fold + 1) * FOLD_PERIOD, 1 - fold * FOLD_PERIOD)
        return
    like_draw, post_draw = rng.random(len(likes)), rng.random(len(created_at))
    user_draw = rng.random(likes.user.max(initial=0) + 1)[likes.user]
    for fold in range(count):
        new = post_draw // FOLD_POSTS == fold
        of_new_post, of_new_user = new[likes.post], user_draw // FOLD_USERS == fold
        plain = like_draw // FOLD_LIKES == fold
        yield Split(
            plain | of_new_post | of_new_user,
            [
                _task("random", likes.where(plain & ~of_new_post & ~of_new_user), ~new),
                _task("new-posts", likes.where(of_new_post & ~of_new_user), new),
                _task("new-users", likes.where(of_new_user & ~of_new_post), ~new),
            ],
        )


def _period(likes: Likes, created_at: np.ndarray, start: float, end: float) -> Split:
    """Each user asks at their first like of the period, and wants those of its likes that existed by then."""
    begins, ends = np.nanquantile(likes.at, [start, end])
    hidden = likes.at > begins
    period = likes.where(hidden & (likes.at <= ends))
    now = np.full(likes.user.max(initial=0) + 1, np.inf)
    np.minimum.at(now, period.user, np.fmax(period.at, created_at[period.post]))
    period = period.where(~(created_at[period.post] > now[period.user]))
    return Split(hidden, [_task("time", period, np.ones(len(created_at), bool), now)])


def _task(name: str, wanted: Likes, among: np.ndarray, now: np.ndarray | None = None) -> Task:
    users, rows = np.unique(wanted.user, return_inverse=True)
    asked = np.full(len(users), np.inf) if now is None else now[users]
    return Task(name, users, links(rows, wanted.post, (len(users), len(among))), among, asked)
