"""Approximate search by k-means: each seeker looks only in the cells that suit them best."""

from dataclasses import dataclass, replace

import numpy as np

from graphsvc.domain.matrices import Sparse, links, mean_rows, one_hot, row_blocks, row_lists, top_k
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.search import Index, Tile, Trial, by_pattern, split
from graphsvc.similarity.space import TOPICS, People

CELL = 600  # people
SAMPLE_PER_CELL = 60
ROUNDS = 6


@dataclass(frozen=True)
class Cells:
    index: Index
    centres: list[Tile]  # the mean member of each tile of the index; their rows are tile numbers
    count: int = 0  # tiles that each seeker looks in

    def affinity(self, seekers: People) -> np.ndarray:
        """(seekers, tiles): the mean score of each tile's members."""
        affinity = np.zeros((len(seekers), len(self.index.tiles)), np.float32)
        for centres in self.centres:
            for block, scores in centres.scores(seekers, self.index.weights):
                affinity[block, centres.rows] = scores
        return affinity

    def probes(self, seekers: People) -> Sparse:
        shape = len(seekers), len(self.index.tiles)
        best = [top_k(self.affinity(seekers.take(block)), self.count) for block in row_blocks(*shape)]
        return links(np.arange(len(seekers)).repeat(self.count), np.concatenate(best).ravel(), shape)


def make_cells(people: People, exact: Index, trial: Trial, rng: np.random.Generator) -> Cells:
    groups = split([cell for rows in by_pattern(people) for cell in _cells(people, rows, exact.weights, rng)])
    tile_of = np.full(len(people), UNKNOWN)
    for number, rows in enumerate(groups):
        tile_of[rows] = number
    means = _means(people, one_hot(tile_of, len(groups)))
    cells = Cells(exact.regrouped(people, groups), [Tile.of(means, rows) for rows in split(by_pattern(means))])
    seeker, neighbour = trial.pairs
    affinity = cells.affinity(people.take(seeker))
    needed = (affinity >= np.take_along_axis(affinity, tile_of[neighbour, None], axis=1)).sum(axis=1)
    return replace(cells, count=int(trial.enough(needed)))


def _cells(people: People, rows: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Spherical k-means among people of one pattern, fitted on a sample."""
    count = len(rows) // CELL
    if count < 2:
        return [rows]
    sample = people.take(rng.choice(rows, count * SAMPLE_PER_CELL, replace=False))
    cells = np.where(np.arange(len(sample)) < count, np.arange(len(sample)), UNKNOWN)
    for _ in range(ROUNDS):
        cells = _closest(sample, _means(sample, one_hot(cells, count)), weights)
    cells = _closest(people.take(rows), _means(sample, one_hot(cells, count)), weights)
    return row_lists(links(cells, rows, (count, len(people))))


def _means(people: People, membership: Sparse) -> People:
    """The mean of each group that has members; `membership` is (people, groups)."""
    groups = membership.T.tocsr()
    shares = mean_rows(groups[np.flatnonzero(np.diff(groups.indptr))])
    return People(shares @ people.dense, people.facets, shares @ people.topics, shares @ people.known > 0)


def _closest(people: People, centres: People, weights: np.ndarray) -> np.ndarray:
    own = weights[people.pattern[0], people.pattern[0]]
    squares = centres.dense**2 @ own[centres.facets] + own[TOPICS] * centres.topics.power(2).sum(axis=1)
    closest, best = np.zeros(len(people), np.int32), np.full(len(people), -np.inf)
    for rows in split([np.arange(len(centres))]):
        for block, scores in Tile.of(centres, rows).scores(people, weights):
            scores /= np.sqrt(squares[rows] + 1e-12)
            better = scores.max(axis=1) > best[block]
            closest[block][better] = rows[scores.argmax(axis=1)][better]
            best[block] = np.maximum(best[block], scores.max(axis=1))
    return closest
