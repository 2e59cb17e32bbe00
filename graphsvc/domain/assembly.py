"""Plain rows, from the graph or from files, into a Dataset."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphsvc.domain.dataset import Dataset, Likes, Posts, Users
from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.vocabulary import UNKNOWN, Vocabulary


class UserRow(NamedTuple):
    id: str
    profiled: bool = True
    age: float | None = None
    gender: str | None = None
    mbti: str | None = None
    traits: Sequence[float | None] = (None,) * 5
    likes: Sequence[tuple[str, float | None]] = ()  # post id, epoch seconds
    interests: Sequence[tuple[str, float]] = ()  # topic id, weight


class PostRow(NamedTuple):
    id: str
    candidate: bool = True
    text: str = ""
    created_at: float | None = None
    image: str = ""
    author: str | None = None
    brand: str | None = None
    reply_to: str | None = None
    tags: Sequence[str] = ()  # topic ids
    image_vector: list[float] | None = None


def assemble(users: Iterable[Sequence], posts: Iterable[Sequence], topics: Mapping[str, str]) -> Dataset:
    """Rows are laid out as UserRow and PostRow; `topics` maps ids to labels. Dangling links are dropped."""
    user: Any = UserRow(*_columns(sorted(users, key=lambda row: row[0]), UserRow))
    barred = {id_ for id_, profiled in zip(user.id, user.profiled, strict=True) if not profiled}
    usable = (row for row in posts if row[1] or row[5] not in barred)
    post: Any = PostRow(*_columns(sorted(usable, key=lambda row: (not row[1], row[0])), PostRow))
    user_ids, post_ids, topic_ids = Vocabulary(user.id), Vocabulary(post.id), Vocabulary(sorted(topics))
    brands = Vocabulary(sorted(set(post.brand) - {None}))
    return Dataset(
        Users(
            user_ids,
            np.array(user.profiled, bool),
            np.array(user.age, np.float32),
            user.gender,
            user.mbti,
            np.array(user.traits, np.float32).reshape(-1, 5),
        ),
        Posts(
            post_ids,
            sum(post.candidate),
            post.text,
            np.array(post.created_at, float),
            post.image,
            {id_: vector for id_, vector in zip(post.id, post.image_vector, strict=True) if vector},
            user_ids.rows(None if author in barred else author for author in post.author),
            brands.rows(post.brand),
            post_ids.rows(post.reply_to),
        ),
        _likes(user.likes, post_ids),
        brands,
        topic_ids,
        [topics[id_] for id_ in topic_ids],
        _weighted(user.interests, topic_ids),
        _weighted([[(tag, 1.0) for tag in tags] for tags in post.tags], topic_ids),
    )


def _columns(rows: list[Sequence], layout: Any) -> list[Any]:
    return [[row[column] for row in rows] for column in range(len(layout._fields))]


def _pairs(lists: list[Sequence], ids: Vocabulary) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = np.repeat(np.arange(len(lists), dtype=np.int32), [len(pairs) for pairs in lists])
    flat = [pair for pairs in lists for pair in pairs]
    return rows, ids.rows(pair[0] for pair in flat), np.array([pair[1] for pair in flat], float)


def _likes(lists: list[Sequence], posts: Vocabulary) -> Likes:
    likes = Likes(*_pairs(lists, posts))
    likes = likes.where(likes.post != UNKNOWN)
    return likes.where(np.lexsort((likes.post, likes.user)))


def _weighted(lists: list[Sequence], topics: Vocabulary) -> Sparse:
    rows, columns, weights = _pairs(lists, topics)
    return links(rows, columns, (len(lists), len(topics)), np.nan_to_num(weights, nan=1.0))
