"""What every ranker sees, and the interface that each one has.

Dense blocks have rows of about length one. A zero row masks a missing value; a block that the
whole data set lacks has no columns.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, one_hot
from graphsvc.domain.names import MBTI_LETTERS
from graphsvc.ranking.sparse_ops import rows_of

T = TypeVar("T")
AGES = np.array([16, 21, 27, 35, 45, 57, 70], np.float32)
GENDERS = {"female": 0, "male": 1}
# Columns of Profiles.stated
DEMOGRAPHICS, BIG_FIVE, MBTI = slice(0, 10), slice(10, 16), slice(16, 20)
AGE, GENDER = slice(0, len(AGES)), slice(len(AGES), DEMOGRAPHICS.stop)
STATED_PARTS = AGE, GENDER, BIG_FIVE, MBTI  # each given or all zero


@dataclass(frozen=True)
class Profiles:
    """What is known of users apart from their likes of candidates."""

    words: Sparse  # tf-idf of all that they wrote
    lsa: np.ndarray  # this and the lexicon leave out replies to liked posts, which would give those likes away
    lexicon: np.ndarray
    image: np.ndarray
    stated: np.ndarray  # see `stated_block`
    pers: np.ndarray  # the 12 inferred personality features
    interests: Sparse  # (users, topics); like `neighbours`, only where it owes nothing to their likes
    neighbours: np.ndarray  # the mean of `dense` over their similar users
    habits: np.ndarray  # how much they write, and the share of their likes that come with a reply

    @property
    def dense(self) -> np.ndarray:
        return np.hstack([self.lsa, self.image, self.stated, self.pers], dtype=np.float32)

    @cached_property
    def known(self) -> np.ndarray:
        """Marks those of whom anything is known."""
        return self.dense.any(axis=1) | (np.diff(self.words.indptr) + np.diff(self.interests.indptr) > 0)

    def blank(self) -> "Profiles":
        return Profiles(*(getattr(self, field.name) * 0 for field in dataclasses.fields(self)))


@dataclass(frozen=True)
class People:
    """A batch of users to rank for. Columns of `liked` and `wrote` are rows of Items."""

    rows: np.ndarray  # in the training data, or UNKNOWN
    profiles: Profiles
    liked: Sparse
    recent: Sparse  # `liked`, weighted towards the latest
    wrote: Sparse
    now: np.ndarray  # when each one asks, in epoch seconds; inf for the present

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def history(self) -> Sparse:
        return self.liked + self.wrote if self.wrote.nnz else self.liked

    @property
    def has_history(self) -> np.ndarray:
        return np.diff(self.history.indptr) > 0


@dataclass(frozen=True)
class Items:
    """Candidate posts: first those that the model was trained on, in that order, then any added since."""

    words: Sparse
    lsa: np.ndarray
    lexicon: np.ndarray
    meaning: np.ndarray
    image: np.ndarray
    topics: Sparse
    brand: np.ndarray  # a code, or UNKNOWN; codes from training keep their meaning
    created_at: np.ndarray
    author: np.ndarray  # a code, or UNKNOWN
    author_profile: np.ndarray  # the author's `Profiles.dense`
    author_likes: Sparse  # (posts, trained posts): what the author liked

    def __len__(self) -> int:
        return len(self.brand)

    @property
    def dense(self) -> np.ndarray:
        return np.hstack([self.lsa, self.meaning, self.image], dtype=np.float32)

    @cached_property
    def by_term(self) -> Sparse:
        return self.words.T.tocsr()

    def known_brands(self, count: int) -> Sparse:
        """(posts, count) ones, for a model that learned `count` brands. A later brand gives an empty row."""
        return one_hot(np.where(self.brand < count, self.brand, -1), count)


class Scorer(Protocol):
    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        """(people, posts), higher is better, and finite wherever `allowed` (same shape) is true."""


class Ranker(Protocol):
    """A trained model."""

    def scorer(self, items: Items) -> Scorer: ...


def take(table: T, rows: np.ndarray | slice) -> T:
    """The same rows of each field of Profiles, People or Items."""
    if sp.issparse(table) and isinstance(rows, np.ndarray) and rows.dtype != bool:
        return rows_of(table, rows)
    if not dataclasses.is_dataclass(table) or isinstance(table, type):
        return table[rows]  # type: ignore[index]
    return type(table)(*(take(getattr(table, field.name), rows) for field in dataclasses.fields(table)))


def stack(*tables: Any) -> Any:
    """Arrays, or dataclasses of them, one below the other."""
    if isinstance(tables[0], np.ndarray):
        return np.concatenate(tables)
    if sp.issparse(tables[0]):
        return sp.vstack(tables, format="csr")
    names = [field.name for field in dataclasses.fields(tables[0])]
    return type(tables[0])(*(stack(*(getattr(table, name) for table in tables)) for name in names))


def stated_block(
    age: np.ndarray, gender: Sequence[str | None], traits: np.ndarray, mbti: Sequence[str | None]
) -> np.ndarray:
    """(users, 20): what users said of themselves. Age is spread over soft bands; traits are centred."""
    block = np.zeros((len(age), MBTI.stop), np.float32)
    block[:, AGE] = np.exp(-(((age[:, None] - AGES) / (AGES / 5)) ** 2))
    block[:, BIG_FIVE.start : BIG_FIVE.stop - 1] = (traits - 0.5) * 2.5
    block[:, BIG_FIVE.stop - 1] = 0.3 * ~np.isnan(traits).all(axis=1)
    for row, (own_gender, own_type) in enumerate(zip(gender, mbti, strict=True)):
        if own_gender:
            block[row, GENDER.start + GENDERS.get(own_gender, 2)] = 1
        if own_type:
            block[row, MBTI] = [0.5 if letter in own_type else -0.5 for letter in MBTI_LETTERS]
    block[np.isnan(block)] = 0
    return block


def recency(liked: Sparse, at: np.ndarray) -> np.ndarray:
    """A weight for each like: 1 for its user's latest, then 1/2, 1/3 and so on; 0 without a time."""
    user = entry_rows(liked)
    order = np.lexsort((-np.nan_to_num(at, nan=-np.inf), user))
    newer = np.empty(len(user), np.float32)
    newer[order] = np.arange(len(user)) - np.searchsorted(user[order], user[order])
    return ~np.isnan(at) / (1 + newer)


def padded(values: np.ndarray, length: int) -> np.ndarray:
    """Per-post values from training, with zeros for the posts added since."""
    return np.concatenate([values, np.zeros((length - len(values), *values.shape[1:]), values.dtype)])


def resized(matrix: Sparse, shape: tuple[int, int]) -> Sparse:
    """With empty rows and columns added."""
    indptr = np.pad(matrix.indptr, (0, shape[0] - matrix.shape[0]), mode="edge")
    return Sparse((matrix.data, matrix.indices, indptr), shape=shape)
