"""Each seeker's best matches, a tile of people at a time, so that memory stays linear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, entry_rows, row_blocks, row_lists, scale_rows
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.scores import facet_weights
from graphsvc.similarity.space import TOPICS, People

THRESHOLD = 0.05  # a neighbour scores more than this
TILE = 1024
CACHED_CELLS = 2**18  # a block of scores that fits the processor's cache
MANY_SEEKERS = 256  # from here on, it pays to unpack a small tile's topics
TARGET_RECALL = 0.98  # the aim on a sample, so that the whole keeps 0.95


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
            topics, by_topic = _unpacked(topics, by_topic)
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

    def regrouped(self, people: People, groups: Sequence[np.ndarray]) -> "Index":
        """The same people in other tiles. Someone may be in several."""
        return Index([Tile.of(people, rows) for rows in groups], self.holders, self.weights)

    def nearest(
        self, seekers: People, own_rows: np.ndarray, k: int, probes: Sparse | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """(seekers, k) rows and scores, best first, padded with UNKNOWN. No one is their own neighbour.

        `probes`, (seekers, tiles), limits where each seeker looks.
        """
        rows = np.full((len(seekers), k + 1), UNKNOWN, np.int32)
        best = np.full(rows.shape, THRESHOLD, np.float32)
        visitors = [np.arange(len(seekers))] * len(self.tiles) if probes is None else row_lists(probes.T.tocsr())
        for tile, asking in zip(self.tiles, visitors, strict=True):
            asking = asking[(self.weights[:, tile.pattern].sum(axis=1) > 0)[seekers.pattern[asking]]]
            if not len(asking):
                continue
            chosen = seekers if len(asking) == len(seekers) else seekers.take(asking)
            for block, scores in tile.scores(chosen, self.weights):
                _merge(rows, best, asking[block], tile.rows, scores)
        others = np.argsort(rows == own_rows[:, None], axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows, others, axis=1), np.take_along_axis(best, others, axis=1)


@dataclass(frozen=True)
class Trial:
    """A sample of seekers with their exact neighbours."""

    rows: np.ndarray
    neighbours: np.ndarray
    scores: np.ndarray

    @property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each seeker's row beside each of their neighbours'."""
        real = self.neighbours != UNKNOWN
        return np.broadcast_to(self.rows[:, None], real.shape)[real], self.neighbours[real]

    @staticmethod
    def enough(needed: np.ndarray) -> float:
        """The effort that reaches TARGET_RECALL, given the effort that finds each pair."""
        return float(np.quantile(needed, TARGET_RECALL, method="higher")) if len(needed) else 1


def by_pattern(people: People, among: np.ndarray | bool = True) -> list[np.ndarray]:
    """The rows of each pattern, the best known first. Those of whom nothing is known are left out."""
    patterns = people.pattern * among
    return [np.flatnonzero(patterns == pattern) for pattern in np.unique(patterns)[::-1] if pattern]


def split(groups: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Groups cut into tiles that suit many seekers."""
    return [part for rows in groups if len(rows) for part in np.array_split(rows, -(-len(rows) // TILE))]


def _unpacked(topics: Sparse, by_topic: Sparse) -> tuple[Sparse, np.ndarray]:
    """The same product with a dense right side: a row for each topic in use, after one of zeros for all others."""
    used = np.diff(by_topic.indptr) > 0
    place = np.cumsum(used, dtype=np.int32) * used
    dense = np.zeros((used.sum() + 1, by_topic.shape[1]), np.float32)
    dense[place[entry_rows(by_topic)], by_topic.indices] = by_topic.data
    return Sparse((topics.data, place[topics.indices], topics.indptr), shape=(topics.shape[0], len(dense))), dense


def _merge(rows: np.ndarray, best: np.ndarray, seekers: np.ndarray, members: np.ndarray, scores: np.ndarray) -> None:
    """Updates the running lists. After the first tiles few scores beat them, and only those are sorted."""
    k, above = rows.shape[1], scores > best[seekers, -1:]
    if len(members) > k and np.count_nonzero(above) > 2 * k * len(seekers):
        above &= scores >= np.partition(scores, -k, axis=1)[:, [-k]]
    hits = np.flatnonzero(above)
    owner, member = seekers[hits // len(members)], members[hits % len(members)]
    new = np.ones(len(hits), bool)
    new[np.flatnonzero(rows.take(owner, axis=0) == member[:, None]) // k] = False  # met in another tile
    if not new.any():
        return
    owners, counts = np.unique(owner[new], return_counts=True)
    filled = np.arange(counts.max()) < counts[:, None]
    found_rows, found = np.zeros(filled.shape, np.int32), np.full(filled.shape, -np.inf, np.float32)
    found_rows[filled], found[filled] = member[new], scores.take(hits[new])
    merged = np.hstack([best[owners], found])
    order = np.argsort(-merged, axis=1, kind="stable")[:, :k] + np.arange(0, merged.size, merged.shape[1])[:, None]
    rows[owners], best[owners] = np.hstack([rows[owners], found_rows]).take(order), merged.take(order)
