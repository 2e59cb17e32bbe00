"""Chooses how to search a whole population, and measures what an approximate search misses."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.similarity.cells import make_cells
from graphsvc.similarity.search import Index, Trial, by_pattern, split
from graphsvc.similarity.shelves import shelve
from graphsvc.similarity.space import TOPICS, People

EXACT_PAIRS = 60_000**2
TRIALS = 500  # seekers whose exact neighbours are found, to set a search and again to measure it


class Search(Protocol):
    @property
    def index(self) -> Index: ...

    def probes(self, seekers: People) -> Sparse | None:
        """(seekers, tiles): where each one looks. None is everywhere."""


@dataclass(frozen=True)
class Exact:
    index: Index

    def probes(self, seekers: People) -> None:
        return None


@dataclass(frozen=True)
class Leg:
    """Some of the people, and how they search among all."""

    seekers: np.ndarray
    search: Search
    recall: float | None = None  # at k, on a sample; None if exact


def plan(people: People, measure: Measure, k: int, rng: np.random.Generator) -> list[Leg]:
    exact, seekers = Index.of(people, measure, split(by_pattern(people))), np.flatnonzero(people.pattern)
    population, legs = len(seekers), []

    def trial(among: np.ndarray) -> Trial:
        rows = rng.choice(among, TRIALS)
        return Trial(rows, *exact.nearest(people.take(rows), rows, k))

    has_topics = people.known[seekers, TOPICS]
    if population**2 > EXACT_PAIRS and has_topics.any():
        among = seekers[has_topics]
        if shelves := shelve(people, exact, trial(among)):
            legs.append(Leg(among, shelves, _recall(people, shelves, trial(among))))
            seekers = seekers[~has_topics]
    if len(seekers) * population > EXACT_PAIRS:
        cells = make_cells(people, exact, trial(seekers), rng)
        legs.append(Leg(seekers, cells, _recall(people, cells, trial(seekers))))
    elif len(seekers):
        legs.append(Leg(seekers, Exact(exact)))
    return legs


def nearest(people: People, search: Search, rows: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    seekers = people.take(rows)
    return search.index.nearest(seekers, rows, k, search.probes(seekers))


def _recall(people: People, search: Search, trial: Trial) -> float:
    _, found = nearest(people, search, trial.rows, trial.neighbours.shape[1])
    real = trial.neighbours != UNKNOWN
    least = np.where(real, trial.scores, np.inf).min(axis=1, keepdims=True)
    hits = (real & (found >= least - 1e-6)).sum()  # an equal score is as good a neighbour
    return float(hits / real.sum()) if real.any() else 1.0
