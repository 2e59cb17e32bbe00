"""All source data as aligned columns. Rows are sorted by id, so a build does not depend on load order."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True)
class Users:
    """Someone who may not be profiled has an id here and nothing else: no profile, likes or posts."""

    ids: Vocabulary
    profiled: np.ndarray  # bool
    age: np.ndarray  # float32; NaN if unknown
    gender: list[str | None]
    mbti: list[str | None]
    traits: np.ndarray  # (users, 5) float32 on 0 to 1; NaN if unknown


@dataclass(frozen=True)
class Posts:
    """The first `candidates` rows may be recommended; the rest are timeline posts."""

    ids: Vocabulary
    candidates: int
    text: list[str]
    created_at: np.ndarray  # epoch seconds; NaN if unknown
    image: list[str]  # a path, or ""
    image_vectors: dict[str, list[float]]  # precomputed, by post id
    author: np.ndarray  # a user's row, or UNKNOWN
    brand: np.ndarray
    reply_to: np.ndarray


@dataclass(frozen=True)
class Likes:
    """Sorted by user, then post."""

    user: np.ndarray
    post: np.ndarray
    at: np.ndarray  # epoch seconds; NaN if unknown

    def where(self, keep: np.ndarray) -> "Likes":
        return Likes(self.user[keep], self.post[keep], self.at[keep])

    def __len__(self) -> int:
        return len(self.user)


@dataclass(frozen=True)
class Dataset:
    users: Users
    posts: Posts
    likes: Likes
    brands: Vocabulary
    topics: Vocabulary  # those declared by users or used as tags
    topic_labels: list[str]
    declared: Sparse  # (users, topics) weights
    tags: Sparse  # (posts, topics)

    @cached_property
    def liked(self) -> Sparse:
        """(users, posts)"""
        return links(self.likes.user, self.likes.post, (len(self.users.ids), len(self.posts.ids)))

    @cached_property
    def authored(self) -> Sparse:
        """(users, posts)"""
        return links(self.posts.author, np.arange(len(self.posts.ids)), self.liked.shape)

    def replies_to(self, likes: Likes) -> np.ndarray:
        """Marks the posts in which the user of one of these likes answers the liked post."""
        posts, width = self.posts, np.int64(len(self.posts.ids))
        is_reply = (posts.author != UNKNOWN) & (posts.reply_to != UNKNOWN)
        return is_reply & np.isin(posts.author * width + posts.reply_to, likes.user * width + likes.post)

    def without_likes(self, hidden: np.ndarray) -> "Dataset":
        """As if the marked likes had never happened. Replies that give them away go blank; no row moves."""
        posts, gone = self.posts, self.replies_to(self.likes.where(hidden))
        text = list(posts.text)
        for row in np.flatnonzero(gone[posts.candidates :]):
            text[posts.candidates + row] = ""
        author, reply_to = np.where(gone, UNKNOWN, posts.author), np.where(gone, UNKNOWN, posts.reply_to)
        posts = replace(posts, text=text, author=author, reply_to=reply_to)
        return replace(self, posts=posts, likes=self.likes.where(~hidden))
