"""All that a ranker may learn from, arranged so that hiding a like also hides what would give it away."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from graphsvc.domain.dataset import Dataset, Likes
from graphsvc.domain.matrices import (
    Sparse,
    keep_top,
    links,
    mean_rows,
    one_hot,
    scale_rows,
    unit_rows,
    with_values,
)
from graphsvc.ranking.inputs import Items, People, Profiles, recency, stated_block, take
from graphsvc.text.encoder import TextFeatures

USER_TERMS = 200
AUTHOR_LIKES = 200


@dataclass(frozen=True)
class Replies:
    words: Sparse  # (likes, terms): what the user wrote in reply to the liked post
    present: np.ndarray  # (likes,)
    other_text: TextFeatures  # for each user, of all else that they wrote and the timeline posts that they liked
    other_writing: np.ndarray  # its weight


@dataclass(frozen=True)
class PostFacts:
    brand: np.ndarray
    created_at: np.ndarray
    author: np.ndarray  # a user's row


@dataclass(frozen=True)
class Evidence:
    parts: Mapping[str, Any]  # what the earlier jobs of the build derived
    likes: Likes  # of candidates
    replies: Replies
    base: Profiles  # without anything from replies to liked posts
    facts: PostFacts
    other_replies: np.ndarray  # (posts,): how many replies came without a like
    similar_users: Sparse
    similar_topics: Sparse

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.base.stated), len(self.facts.brand)

    def without_likes(self, hidden: np.ndarray) -> "Evidence":
        kept = ~hidden
        replies = replace(self.replies, words=self.replies.words[kept], present=self.replies.present[kept])
        return replace(self, likes=self.likes.where(kept), replies=replies)

    @cached_property
    def people(self) -> People:
        """Every user."""
        likes, (users, posts), replies = self.likes, self.shape, self.replies
        by_user = links(likes.user, np.arange(len(likes)), (users, len(likes)))
        words = self.base.words
        if replies.words.nnz:
            words = scale_rows(words, replies.other_writing) + by_user @ replies.words
            words = keep_top(unit_rows(words), USER_TERMS)
        replied = by_user @ replies.present.astype(np.float32)
        written = np.log1p(replies.other_writing**2 + replied) / 3
        habits = np.stack([written, replied / np.maximum(by_user.sum(axis=1), 1)], axis=1, dtype=np.float32)
        liked = links(likes.user, likes.post, self.shape)
        return People(
            np.arange(users),
            replace(self.base, words=words, habits=habits),
            liked,
            with_values(liked, recency(liked, likes.at)),
            links(self.facts.author, np.arange(posts), self.shape),
            np.full(users, np.inf),
        )

    @cached_property
    def items(self) -> Items:
        return describe_items(self.parts, self.facts, self.base, self.people.liked)


def describe_items(parts: Mapping[str, Any], facts: PostFacts, profiles: Profiles, liked: Sparse) -> Items:
    """Items from the `posts/...` parts, joined with what is known of their authors."""
    posts, text, authors = len(facts.brand), parts["posts/text"], one_hot(facts.author, liked.shape[0])
    nothing = np.zeros((posts, 0), np.float32)
    return Items(
        text.words,
        text.lsa,
        text.lexicon,
        parts["text/encoder"].reduce(parts.get("posts/meaning", nothing)),
        unit_rows(parts.get("posts/image", nothing).astype(np.float32)),
        parts.get("posts/topics", Sparse((posts, 0), dtype=np.float32)),
        facts.brand,
        facts.created_at,
        facts.author,
        _dense_rows(profiles, facts.author),
        keep_top(authors @ liked, AUTHOR_LIKES),
    )


def gather_evidence(data: Dataset, parts: Mapping[str, Any], replies: Replies) -> Evidence:
    users, posts, people = len(data.users.ids), data.posts.candidates, data.users
    of_candidates = data.likes.post < posts
    likes = data.likes.where(of_candidates)
    replies = replace(replies, words=replies.words[of_candidates], present=replies.present[of_candidates])

    # Interests and neighbours that were mined from a user's likes or replies would leak the training targets.
    leaky = parts.get("users/interests_from_likes", np.zeros(users, bool)).copy()
    leaky[likes.user[replies.present]] = True
    nothing, no_links = np.zeros((users, 0), np.float32), Sparse((users, 0), dtype=np.float32)
    interests = _only(parts.get("users/interests", no_links), ~leaky)
    if interests.shape[1] and data.declared.nnz:
        as_mined = one_hot(parts["topics/ids"].rows(data.topics), interests.shape[1])
        interests = interests + _only(data.declared, leaky) @ as_mined
    similar = _only(parts.get("users/similar", Sparse((users, users), dtype=np.float32)), ~leaky)

    text = replies.other_text
    base = Profiles(
        text.words,
        text.lsa,
        text.lexicon,
        unit_rows(parts.get("users/image", nothing).astype(np.float32)),
        stated_block(people.age, people.gender, people.traits, people.mbti),
        _standardised(parts.get("users/pers", nothing)),
        interests,
        nothing,
        nothing,
    )
    similar = mean_rows(similar.maximum(0))
    if similar.nnz:
        base = replace(base, neighbours=(similar @ base.dense).astype(np.float16))
    parent = data.posts.reply_to[~data.replies_to(likes)]
    return Evidence(
        parts,
        likes,
        replies,
        base,
        PostFacts(data.posts.brand[:posts], data.posts.created_at[:posts], data.posts.author[:posts]),
        np.bincount(parent[(parent >= 0) & (parent < posts)], minlength=posts),
        similar,
        parts.get("topics/similar", Sparse((interests.shape[1],) * 2, dtype=np.float32)),
    )


def _dense_rows(profiles: Profiles, rows: np.ndarray) -> np.ndarray:
    known = take(profiles, rows[rows >= 0]).dense
    dense = np.zeros((len(rows), known.shape[1]), np.float32)
    dense[rows >= 0] = known
    return dense


def _only(matrix: Sparse, rows: np.ndarray) -> Sparse:
    kept = scale_rows(matrix, rows).copy()
    kept.eliminate_zeros()
    return kept


def _standardised(block: np.ndarray) -> np.ndarray:
    present = np.count_nonzero(block, axis=1) > 0
    if not present.any():
        return np.zeros((len(block), 0), np.float32)
    spread = np.maximum(block[present].std(axis=0), 1e-6) * np.sqrt(block.shape[1])
    return ((block - block[present].mean(axis=0)) / spread * present[:, None]).astype(np.float32)
