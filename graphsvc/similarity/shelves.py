"""Approximate search by topic: close neighbours nearly always share one of their few most telling topics."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows, links, with_values
from graphsvc.similarity.search import Index, Trial, by_pattern, split
from graphsvc.similarity.space import TOPICS, People

SHELVED_SHARE = 0.55  # of each person's squared weights
CROWDING = 0.3  # a topic's weight is divided by its holders to this power: a crowded shelf takes long to search
LEAST_SHELF = 200  # people: rare topics share a shelf, as each tile has a fixed cost
WORTHWHILE = 0.2  # the most of the population that a seeker may meet on average; past it, cells do better


@dataclass(frozen=True)
class Shelves:
    index: Index
    tiles_of: Sparse  # (topics, tiles)
    appeal: np.ndarray  # of each topic as a shelf
    share: float  # of their squared weights, that a seeker looks under

    def probes(self, seekers: People) -> Sparse:
        return _leading(seekers.topics, self.appeal, self.share) @ self.tiles_of


def shelve(people: People, exact: Index, trial: Trial) -> Shelves | None:
    """None where topics say too little of who is close, or are too few to narrow the search."""
    appeal = (1 + np.bincount(people.topics.indices, minlength=people.topics.shape[1])) ** -CROWDING
    shelved = _leading(people.topics, appeal, SHELVED_SHARE)
    seeker, neighbour = trial.pairs
    shared = _reached_at(people.topics[seeker], appeal) * shelved[neighbour]
    needed = np.full(len(seeker), np.inf)
    np.minimum.at(needed, entry_rows(shared), shared.data)
    if np.isinf(share := trial.enough(needed)):
        return None
    met = _leading(people.topics[trial.rows], appeal, share) @ shelved.sum(axis=0)
    if met.mean() > WORTHWHILE * len(people):
        return None
    groups, topics = [], []
    for rows in by_pattern(people, people.known[:, TOPICS]):
        holders = shelved[rows].T.tocsr()
        held = np.flatnonzero(np.diff(holders.indptr))
        for own in np.split(held, np.flatnonzero(np.diff(holders.indptr[held] // LEAST_SHELF)) + 1):
            tiles = split([rows[np.unique(holders.indices[holders.indptr[own[0]] : holders.indptr[own[-1] + 1]])]])
            groups += tiles
            topics += [own] * len(tiles)
    tile = np.repeat(np.arange(len(groups)), [len(own) for own in topics])
    tiles_of = links(np.concatenate(topics), tile, (shelved.shape[1], len(groups)))
    return Shelves(exact.regrouped(people, groups), tiles_of, appeal, share)


def _reached_at(topics: Sparse, appeal: np.ndarray) -> Sparse:
    """For each topic of a person, the share of their squared weights that lies in more telling ones. Never zero."""
    rows = entry_rows(topics)
    order = np.argsort(rows - topics.data * appeal[topics.indices] / 2, kind="stable")
    squares = (topics.data[order] ** 2 * 2**20).astype(int)  # whole numbers: a person's sums ignore who came before
    before, shares = np.cumsum(squares) - squares, np.empty(topics.nnz)
    shares[order] = (1 + before - before[topics.indptr[rows]]) / 2**20
    return with_values(topics, shares)


def _leading(topics: Sparse, appeal: np.ndarray, share: float) -> Sparse:
    kept = _reached_at(topics, appeal).data <= share
    return links(entry_rows(topics)[kept], topics.indices[kept], topics.shape)
