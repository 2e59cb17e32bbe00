"""What the blend looks at. Wide signals score the whole catalogue; the others, only a shortlist."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, one_hot, unit_rows
from graphsvc.ranking.cohorts import Cohorts
from graphsvc.ranking.inputs import Items, People, padded, resized
from graphsvc.ranking.lookalike import Lookalike
from graphsvc.ranking.sparse_ops import Picked, spread
from graphsvc.ranking.towers import GraphTowers

# Each feature, and the signal that reasons and ablations know it by.
WIDE = {"graph": "graph", "ease": "co_likes", "walk": "co_likes", "meaning": "content", "fresh": "freshness"}
NARROW = {
    "lookalike": "graph",
    "liked_words": "content",
    "nearest": "content",
    "own_words": "own_words",
    "brand": "brand",
    "author": "author",
    "author_circle": "author",
    "author_reach": "author",
    "recent": "freshness",
}
OF_POST = {
    "likes": "popularity",
    "unliked": "popularity",
    "light_likes": "popularity",
    "replied": "popularity",
    "other_replies": "popularity",
    "trend": "freshness",
    "brand_likes": "popularity",
    "brand_posts": "popularity",
    "author_likes": "popularity",
    "author_posts": "popularity",
    "author_activity": "popularity",
    "typical": "popularity",
}
OF_USER = ("history", "authored", "writing", "replying")
FEATURES = [*WIDE, *NARROW, *OF_POST, *OF_USER]
LIKES = FEATURES.index("likes")
SIGNAL_OF = WIDE | NARROW | OF_POST
SIGNALS = tuple(dict.fromkeys(SIGNAL_OF.values()))
NEAREST_OF = 50  # of a long history, only so many posts are compared one by one
AUTHOR_POSTS = 100


@dataclass(frozen=True)
class Tallies:
    """For each trained post."""

    likes: np.ndarray
    light_likes: np.ndarray  # each like shared out over its user's likes: what appeals to light users
    replied: np.ndarray
    other_replies: np.ndarray
    trend: np.ndarray  # likes, the latest counting most


@dataclass(frozen=True)
class Sources:
    """What the signals learned from likes."""

    towers: GraphTowers
    lookalike: Lookalike
    ease: Sparse
    walk: Sparse
    tallies: Tallies
    cohorts: Cohorts
    timed: bool


class Signals:
    def __init__(self, sources: Sources, items: Items) -> None:
        count = len(items)
        self.items, self.towers = items, sources.towers.scorer(items)
        self._ease, self._walk = (resized(weights, (count, count)) for weights in (sources.ease, sources.walk))
        self._meaning = items.meaning if items.meaning.shape[1] else items.lsa
        self._by_meaning = np.ascontiguousarray(self._meaning.T)
        self._lookalike, self._looks = sources.lookalike, sources.lookalike.posts(items)
        self._cohorts, self._timed = sources.cohorts, sources.timed
        self._dates = np.sort(items.created_at[~np.isnan(items.created_at)])
        # A post with no date counts as the oldest.
        self._age_rank = np.searchsorted(self._dates, np.nan_to_num(items.created_at, nan=-np.inf), "right")
        self._author = np.unique(np.append(items.author, -1), return_inverse=True)[1][:-1] - 1
        self._by_author = keep_top(one_hot(self._author, self._author.max(initial=-1) + 1).T.tocsr(), AUTHOR_POSTS)
        self._circle = resized(items.author_likes, (count, count)) + (
            one_hot(self._author, self._by_author.shape[0]) @ self._by_author
        )
        self.of_post = _post_features(sources.tallies, items, self._author, self._meaning)

    def wide(self, people: People) -> np.ndarray:
        """(WIDE, people, posts)"""
        out = np.empty((len(WIDE), len(people), len(self.items)), np.float32)
        graph, ease, walk, meaning, fresh = out
        np.matmul(self.towers.users(people), self.towers.by_column, out=graph)
        graph += self.towers.bias
        graph -= graph.max(axis=1, keepdims=True)
        graph -= np.log(np.exp(graph, out=ease).mean(axis=1, keepdims=True))
        plain = spread(people.history, self._ease)
        np.copysign(np.sqrt(np.abs(plain, out=ease), out=ease), plain, out=ease)
        np.sqrt(spread(people.history, self._walk), out=walk)
        np.matmul(unit_rows(people.history @ self._meaning), self._by_meaning, out=meaning)
        fresh[:] = self._freshness(people.now) if self._timed else 0
        return out

    def features(self, people: People, wide: np.ndarray, posts: np.ndarray) -> np.ndarray:
        """(people, shortlist, FEATURES) for `posts`, which is (people, shortlist)."""
        out = np.zeros((len(FEATURES), *posts.shape), np.float32)
        cells = posts + np.arange(len(people))[:, None] * len(self.items)
        out[: len(WIDE)] = wide.reshape(len(WIDE), -1).take(cells, axis=1)
        for name, values in self._narrow(people, wide, posts).items():
            out[FEATURES.index(name)] = values
        out[len(WIDE) + len(NARROW) : -len(OF_USER)] = self.of_post.take(posts, axis=1)
        self._count_among_cohorts(out[LIKES], people, posts)
        out[-4:-2] = np.log1p([np.diff(people.liked.indptr), np.diff(people.wrote.indptr)])[:, :, None]
        out[-2:] = people.profiles.habits.T[:, :, None]
        return out.transpose(1, 2, 0)

    def _count_among_cohorts(self, log_likes: np.ndarray, people: People, posts: np.ndarray) -> None:
        """For those with no history, a post is as popular as it is with people like them."""
        rows = np.flatnonzero(~people.has_history & people.profiles.stated.any(axis=1))
        if len(rows):
            ratios = self._cohorts.ratios(people.profiles.stated[rows], posts[rows])
            log_likes[rows] = np.log1p(np.expm1(log_likes[rows]) * ratios)

    def _narrow(self, people: People, wide: np.ndarray, posts: np.ndarray) -> dict[str, np.ndarray]:
        items, history = self.items, people.history
        words = Picked(items.words, posts)
        size = np.maximum(np.diff(history.indptr), 1)[:, None]
        found = {
            "lookalike": (self._looks.take(posts, axis=0) @ self._lookalike.users(wide[0])[:, :, None])[..., 0],
            "liked_words": words.dot(spread(history, items.words)) / np.sqrt(size),
            "nearest": self._nearest(people, posts),
            "brand": _shared(history, items.brand, posts) / size,
        }
        if people.profiles.words.nnz:
            found["own_words"] = words.dot(people.profiles.words.toarray())
        if self._by_author.nnz:
            circle = Picked(self._circle, posts)
            found["author"] = _shared(people.liked, self._author, posts)
            found["author_circle"] = circle.dot(history.toarray())
            found["author_reach"] = circle.dot(wide[1] * np.abs(wide[1]))
        if self._timed:
            found["recent"] = np.take_along_axis(spread(people.recent, self._walk), posts, axis=1)
        return found

    def _nearest(self, people: People, posts: np.ndarray) -> np.ndarray:
        """A soft maximum of the likeness to single posts of the history, which a mean would blur."""
        history, out = people.history, np.zeros(posts.shape, np.float32)
        for person, (start, end) in enumerate(zip(history.indptr, history.indptr[1:], strict=False)):
            own = history.indices[start : end : 1 + (end - start - 1) // NEAREST_OF or 1]
            cosines = self._meaning.take(own, axis=0) @ self._meaning.take(posts[person], axis=0).T
            out[person] = np.exp(6 * cosines - 6).sum(axis=0)
        return out

    def _freshness(self, now: np.ndarray) -> np.ndarray:
        """By how many posts are newer, not by the clock, so that it holds at any pace of posting."""
        existing = np.searchsorted(self._dates, now[:1] if np.isinf(now).all() else now, "right")
        return -np.log1p(np.maximum(existing[:, None] - self._age_rank, 0), dtype=np.float32)


def _shared(history: Sparse, code: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """How many posts of each person's history have the same brand or author as each shortlisted post."""
    people, width = history.shape[0], len(code) and code.max() + 2
    counts = np.bincount(entry_rows(history) * width + code[history.indices] + 1, minlength=people * width)
    counts[::width] = 0
    return counts[np.arange(people)[:, None] * width + code[posts] + 1]


def _post_features(tallies: Tallies, items: Items, author: np.ndarray, meaning: np.ndarray) -> np.ndarray:
    """(OF_POST, posts)"""
    counts = {name: np.log1p(padded(values, len(items))) for name, values in vars(tallies).items()}
    likes = counts["likes"]
    found = counts | {"unliked": likes == 0, "author_activity": np.log1p(np.diff(items.author_likes.indptr))}
    typical = likes.sum() / max(np.count_nonzero(likes), 1)
    for name, code in (("brand", items.brand), ("author", author)):
        # Posts with no likes are left out: they may only be new.
        others, their_likes = (
            (np.bincount(code + 1, values)[code + 1] - values) * (code >= 0) for values in (1.0 * (likes > 0), likes)
        )
        found |= {f"{name}_likes": (their_likes + typical) / (others + 1), f"{name}_posts": np.log1p(others)}
    found["typical"] = _typical(items, meaning)
    return np.array([found[name] for name in OF_POST], np.float32)


def _typical(items: Items, meaning: np.ndarray) -> np.ndarray:
    """A text at the heart of its brand is close to most histories, so its closeness to one says less."""
    brands = items.known_brands(items.brand.max(initial=-1) + 1)
    siblings = brands @ (brands.T @ meaning) - meaning * (items.brand >= 0)[:, None]
    return (meaning * unit_rows(siblings)).sum(axis=1)
