"""Poses a task to a scorer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphsvc.domain.matrices import entry_rows, row_blocks, top_k
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import People, Scorer, take
from graphsvc.ranking.splits import Task

BATCH_CELLS = 2**18  # users times posts; a blend holds a dozen such blocks


def batches(evidence: Evidence, task: Task) -> Iterator[tuple[People, np.ndarray, np.ndarray]]:
    """People, then two (people, posts) masks: what each may be offered, and what each wanted."""
    for rows in row_blocks(len(task.users), len(task.among), BATCH_CELLS):
        people = replace(take(evidence.people, task.users[rows]), now=task.now[rows])
        allowed = task.among & ~(evidence.facts.created_at > people.now[:, None])
        allowed[entry_rows(people.history), people.history.indices] = False
        yield people, allowed, task.wanted[rows].toarray() > 0


def masked_scores(scorer: Scorer, people: People, allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, scorer.scores(people, allowed), -np.inf)


def ndcg(hits: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each row of `hits` (users, k; best first), given how many posts that user wanted."""
    gain = 1 / np.log2(np.arange(2, hits.shape[1] + 2))
    return hits @ gain / np.cumsum(gain)[np.clip(wanted, 1, len(gain)) - 1]


def task_ndcg(scorer: Scorer, evidence: Evidence, task: Task, k: int = 10) -> np.ndarray:
    """nDCG at k for each user of the task."""
    found = [np.zeros(0)]
    for people, allowed, wanted in batches(evidence, task):
        best = top_k(masked_scores(scorer, people, allowed), k)
        found.append(ndcg(np.take_along_axis(wanted & allowed, best, axis=1), wanted.sum(axis=1)))
    return np.concatenate(found)
