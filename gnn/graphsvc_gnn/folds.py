"""Validation inside the training data, and the settings that it picks."""

from dataclasses import dataclass

import numpy as np

from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker
from graphsvc.ranking.simple import Ease, Popular
from graphsvc.ranking.splits import Task, validation_folds
from graphsvc.ranking.towers import GraphTowers
from graphsvc.ranking.validation import task_ndcg
from graphsvc_gnn.item_models import ease_weights

MOST_FOLDS = 4
FOLD_BUDGET = 400_000  # likes, over all folds: more data needs fewer of them
USERS_A_TASK = 1500  # times MOST_FOLDS, in all
TUNING_USERS = 1500
FIRST_PENALTY, PENALTY_STEP = 150.0, 2.5


@dataclass(frozen=True)
class Fold:
    evidence: Evidence
    tasks: list[Task]

    def ndcg(self, ranker: Ranker, k: int = 10, users: int | None = None, tasks: int | None = None) -> np.ndarray:
        """For each user of each task, or of the first few of either."""
        scorer = ranker.scorer(self.evidence.items)
        parts = [task.part(slice(users)) for task in self.tasks[:tasks]]
        return np.concatenate([task_ndcg(scorer, self.evidence, task, k) for task in parts])


def make_folds(evidence: Evidence, seed: int, most: int = MOST_FOLDS) -> list[Fold]:
    """Only those with something to find and something to learn from. Each task's users are shuffled."""
    rng, folds = np.random.default_rng(seed), []
    count = int(np.clip(FOLD_BUDGET // max(len(evidence.likes), 1), 1, most))
    for split in validation_folds(evidence.likes, evidence.facts.created_at, rng, count):
        size = USERS_A_TASK * MOST_FOLDS // max(count, 2) * (3 // len(split.tasks))
        tasks = [task.part(rng.permutation(len(task.users))[:size]) for task in split.tasks if len(task.users)]
        if tasks and not split.hidden.all():
            folds.append(Fold(evidence.without_likes(split.hidden), tasks))
    return folds


def fit_popular(evidence: Evidence) -> Popular:
    return Popular(evidence.people.liked.sum(axis=0))


def fit_ease(evidence: Evidence, penalty: float) -> Ease:
    return Ease(ease_weights(evidence.people.history, penalty), fit_popular(evidence))


def tune_ease(fold: Fold) -> tuple[Ease, float]:
    """Steps the penalty up, or else down, while validation improves."""

    def tried(penalty: float) -> tuple[float, Ease, float]:
        model = fit_ease(fold.evidence, penalty)
        return fold.ndcg(model, 50, TUNING_USERS, tasks=1).mean(), model, penalty

    best = tried(FIRST_PENALTY)
    for step in (PENALTY_STEP, 1 / PENALTY_STEP):
        for _ in range(3):
            trial = tried(best[2] * step)
            if trial[0] <= best[0]:
                break
            best = trial
        if best[2] != FIRST_PENALTY:
            break
    return best[1:]


def tune_graph(fold: Fold, seed: int) -> tuple[GraphTowers, int]:
    from graphsvc_gnn.graph_training import stop_early

    # Deep in the list the measure is steadier than at ten.
    return stop_early(fold.evidence, lambda towers: fold.ndcg(towers, 100, TUNING_USERS, tasks=1).mean(), seed)
