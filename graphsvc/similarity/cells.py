"""Approximate search for large populations: each seeker looks only in the tiles that suit them best."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, links, mean_rows, one_hot
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.search import Index, Tile, by_pattern, split
from graphsvc.similarity.space import TOPICS, People

CELL = 600  # people
SAMPLE_PER_CELL = 60
ROUNDS = 6
TRIALS = 500  # seekers whose exact neighbours are found, to set the search and again to measure it
TARGET_RECALL = 0.97


@dataclass(frozen=True)
class Probes:
    centres: list[Tile]  # the mean member of each tile of the index; their rows are tile numbers
    count: int  # tiles that each seeker looks in

    def affinity(self, seekers: People, index: Index) -> np.ndarray:
        """(seekers, tiles): the mean score of each tile's members."""
        affinity = np.zeros((len(seekers), len(index.tiles)), np.float32)
        for centres in self.centres:
            for block, scores in centres.scores(seekers, index.weights):
                affinity[block, centres.rows] = scores
        return affinity

    def choose(self, seekers: People, index: Index) -> np.ndarray:
        affinity = self.affinity(seekers, index)
        return affinity >= np.partition(affinity, -self.count, axis=1)[:, [-self.count]]


def approximate_index(
    people: People, measure: Measure, k: int, rng: np.random.Generator
) -> tuple[Index, Probes, float]:
    """An index of like-minded tiles, as many probes as TARGET_RECALL takes, and the recall at k measured."""
    exact = Index.of(people, measure)
    groups = split([cell for tile in exact.tiles for cell in _cells(people, tile.rows, exact.weights, rng)])
    index = Index.of(people, measure, groups)
    tile_of = np.full(len(people), UNKNOWN)
    for number, rows in enumerate(groups):
        tile_of[rows] = number
    means = _means(people, one_hot(tile_of, len(groups)))
    centres = [Tile.of(means, rows) for rows in split(by_pattern(means))]

    setting, checking = rng.choice(np.flatnonzero(people.pattern), (2, TRIALS))
    neighbours, _ = exact.nearest(people.take(setting), setting, k)
    places = (-Probes(centres, 0).affinity(people.take(setting), index)).argsort(axis=1).argsort(axis=1)
    needed = np.take_along_axis(places, tile_of[neighbours], axis=1)[neighbours != UNKNOWN]
    probes = Probes(centres, int(np.quantile(np.append(needed, 0), TARGET_RECALL, method="higher")) + 1)

    seekers = people.take(checking)
    neighbours, best = exact.nearest(seekers, checking, k)
    _, found = index.nearest(seekers, checking, k, probes.choose(seekers, index))
    real = neighbours != UNKNOWN
    least = np.where(real, best, np.inf).min(axis=1, keepdims=True)
    hits = (real & (found >= least - 1e-6)).sum()  # an equal score is as good a neighbour
    return index, probes, float(hits / real.sum()) if real.any() else 1.0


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
    members = links(cells, np.arange(len(rows)), (count, len(rows)))
    return np.split(rows[members.indices], members.indptr[1:-1])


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
