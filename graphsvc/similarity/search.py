"""Each seeker's best matches, a tile of people at a time, so that memory stays linear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, row_blocks, scale_rows, top_k
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.scores import facet_weights
from graphsvc.similarity.space import TOPICS, People

THRESHOLD = 0.05  # a neighbour scores more than this
TILE = 1024
CACHED_CELLS = 2**18  # a block of scores that fits the processor's cache
MANY_SEEKERS = 256  # from here on, it pays to unpack a small tile's topics


@dataclass(frozen=True)
class Tile:
    """People who know the same facets, so one set of weights serves for them all."""

    rows: np.ndarray
    pattern: int
    dense: np.ndarray  # (columns, people)
    by_topic: Sparse  # (topics, people)

    @classmethod
    def of(cls, people: People, rows: np.ndarray) -> "Tile":
        members = people.take(rows)
        return cls(rows, int(members.pattern[0]), members.dense.T.copy(), members.topics.T.tocsr())

    def scores(self, seekers: People, weights: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of seekers, each with its (seekers, people) scores."""
        own = weights[seekers.pattern, self.pattern]
        columns = np.flatnonzero(own.any(axis=0)[seekers.facets] & seekers.dense.any(axis=0))
        dense, members = seekers.dense[:, columns] * own[:, seekers.facets[columns]], self.dense[columns]
        topics, by_topic = scale_rows(seekers.topics, own[:, TOPICS]), self.by_topic
        if len(seekers) >= MANY_SEEKERS and len(self.rows) <= TILE:
            used = np.flatnonzero(np.diff(by_topic.indptr))
            topics, by_topic = topics[:, used], by_topic[used].toarray()
        for block in row_blocks(len(seekers), len(self.rows), CACHED_CELLS):
            scores = topics[block] @ by_topic
            scores = scores if isinstance(scores, np.ndarray) else scores.toarray()
            if len(columns):
                scores += dense[block] @ members
            yield block, scores


@dataclass(frozen=True)
class Index:
    tiles: list[Tile]
    holders: np.ndarray  # of each facet
    weights: np.ndarray

    @classmethod
    def of(cls, people: People, measure: Measure, groups: Sequence[np.ndarray] | None = None) -> "Index":
        """`groups` are the rows of each tile. By default tiles are as large as can be, for few seekers."""
        groups = by_pattern(people) if groups is None else groups
        holders = people.known.sum(axis=0)
        return cls([Tile.of(people, rows) for rows in groups], holders, facet_weights(measure, holders))

    def weighted(self, measure: Measure) -> "Index":
        """The same people under other weights."""
        return Index(self.tiles, self.holders, facet_weights(measure, self.holders))

    def nearest(
        self, seekers: People, own_rows: np.ndarray, k: int, probes: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """(seekers, k) rows and scores, best first, padded with UNKNOWN. No one is their own neighbour.

        `probes`, (seekers, tiles) bool, limits where each seeker looks.
        """
        rows = np.full((len(seekers), k + 1), UNKNOWN, np.int32)
        best = np.full(rows.shape, THRESHOLD, np.float32)
        for number, tile in enumerate(self.tiles):
            wanted = (self.weights[:, tile.pattern].sum(axis=1) > 0)[seekers.pattern]
            asking = np.flatnonzero(wanted if probes is None else wanted & probes[:, number])
            chosen = seekers if len(asking) == len(seekers) else seekers.take(asking)
            for block, scores in tile.scores(chosen, self.weights):
                _merge(rows, best, asking[block], tile.rows, scores)
        others = np.argsort(rows == own_rows[:, None], axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows, others, axis=1), np.take_along_axis(best, others, axis=1)


def by_pattern(people: People, among: np.ndarray | bool = True) -> list[np.ndarray]:
    """The rows of each pattern. Those of whom nothing is known are left out."""
    patterns = people.pattern * among
    return [np.flatnonzero(patterns == pattern) for pattern in np.unique(patterns) if pattern]


def split(groups: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Groups cut into tiles that suit many seekers."""
    return [part for rows in groups if len(rows) for part in np.array_split(rows, -(-len(rows) // TILE))]


def _merge(rows: np.ndarray, best: np.ndarray, seekers: np.ndarray, members: np.ndarray, scores: np.ndarray) -> None:
    """Updates the running lists. After the first tiles few scores beat them, and only those are sorted."""
    k = rows.shape[1]
    hits = np.flatnonzero(scores > best[seekers, -1:])
    if not len(hits):
        return
    if len(hits) > 4 * k * len(seekers):
        columns = top_k(scores, k)
        found = np.take_along_axis(scores, columns, axis=1)
    else:
        owners, counts = np.unique(hits // len(members), return_counts=True)
        filled = np.arange(counts.max()) < counts[:, None]
        columns, found = np.zeros(filled.shape, np.int32), np.full(filled.shape, -np.inf, np.float32)
        columns[filled], found[filled] = hits % len(members), scores.ravel()[hits]
        seekers = seekers[owners]
    merged = np.hstack([best[seekers], found])
    order = np.argsort(-merged, axis=1, kind="stable")[:, :k]
    rows[seekers] = np.take_along_axis(np.hstack([rows[seekers], members[columns]]), order, axis=1)
    best[seekers] = np.take_along_axis(merged, order, axis=1)
