"""Trains the blend. Its heads learn only from likes that the signals beneath them never saw."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from graphsvc.ranking.blend import BLANK, COLD, WARM, Blend, BlendScorer, Head
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker, stack, take
from graphsvc.ranking.signals import Signals, Sources, Tallies
from graphsvc.ranking.simple import Ease, Popular
from graphsvc.ranking.splits import is_timed
from graphsvc.ranking.towers import GraphTowers
from graphsvc.ranking.validation import task_ndcg
from graphsvc_gnn.blend_heads import HeadFitter, averaged, plain_head
from graphsvc_gnn.blend_lists import Lists, make_lists
from graphsvc_gnn.cohorts import fit_cohorts
from graphsvc_gnn.folds import Fold, fit_ease, tune_ease, tune_graph
from graphsvc_gnn.graph_training import train_graph
from graphsvc_gnn.item_models import walk_weights
from graphsvc_gnn.lookalike import fit_lookalike

GROUPS = 3  # of users: each is validated with a head that learned from the others
MIN_LISTS, MANY_LISTS = 30, 1000
PLAIN = {COLD: plain_head(likes=1, graph=1), BLANK: plain_head(likes=1, graph=1e-3)}  # a thousandth only breaks ties
TREND_SHARE = 0.05  # a like's weight falls by e with each such share of all likes that came after it


class BlendTrainer:
    """Fits the signals once, on each fold and on everything; heads can then be fitted cheaply."""

    def __init__(self, evidence: Evidence, folds: list[Fold], seed: int) -> None:
        self.folds, self._seed = folds, seed
        timed, rng = is_timed(evidence.likes), np.random.default_rng(seed)
        (ease, penalty), (towers, rounds) = tune_ease(folds[0]), tune_graph(folds[0], seed)
        fitted = [_sources(folds[0].evidence, ease, towers, timed, seed)]
        for rest in [*(fold.evidence for fold in folds[1:]), evidence]:
            fitted.append(
                _sources(rest, fit_ease(rest, penalty), train_graph(rest, rounds, seed).export(), timed, seed)
            )
        *self.fold_sources, self.sources = fitted
        self._signals = [Signals(own, fold.evidence.items) for own, fold in zip(fitted, folds, strict=False)]
        self._lists: Lists = stack(
            *(make_lists(own, fold.evidence, fold.tasks, rng) for own, fold in zip(self._signals, folds, strict=True))
        )

    def blend(self, without: Collection[str] = ()) -> tuple[Blend, float]:
        """The blend, leaving out the named signals, and its nDCG@10 on validation."""
        is_warm = self._lists.kind == WARM
        warm, cold = (self._heads(take(self._lists, rows), without) for rows in (is_warm, ~is_warm))
        heads = [warm, cold, cold]
        scores = self._validate(heads, np.ones_like(is_warm))
        for kind, plain in PLAIN.items():
            own = self._lists.kind == kind
            plain_scores = self._validate([[plain] * GROUPS] * len(heads), own)[own]
            # Without times, one list for everyone has nothing to learn but the likes that a fold hid from its counts.
            flattered = kind == BLANK and not self.sources.timed
            if flattered or not _earns_its_place(scores[own] - plain_scores):
                heads[kind], scores[own] = [plain], plain_scores
        return Blend(self.sources, *map(averaged, heads)), float(scores.mean())

    def _heads(self, lists: Lists, without: Collection[str]) -> list[Head]:
        others = [np.flatnonzero(lists.user % GROUPS != group) for group in range(GROUPS)]
        if min(map(len, others)) < MIN_LISTS:
            return [PLAIN[COLD]] * GROUPS
        fitter = HeadFitter(lists, without)
        return [fitter.fit(rows, self._seed + group) for group, rows in enumerate(others)]

    def _validate(self, heads: list[list[Head]], chosen: np.ndarray) -> np.ndarray:
        """nDCG@10 in the order of the lists; zero for those not chosen."""
        found = []
        for fold, signals in zip(self.folds, self._signals, strict=True):
            for task in fold.tasks:
                scores = np.zeros(len(task.users))
                own, chosen = np.split(chosen, [len(task.users)])
                for group in range(GROUPS):
                    rows = np.flatnonzero(own & (task.users % GROUPS == group))
                    scorer = BlendScorer(signals, *(of_kind[group] for of_kind in heads))
                    scores[rows] = task_ndcg(scorer, fold.evidence, task.part(rows))
                found.append(scores)
        return np.concatenate(found)


def _earns_its_place(gains: np.ndarray) -> bool:
    """A head that learned from few lists is noisy, and must clearly win. One from many need only not clearly lose."""
    if len(gains) < MIN_LISTS:
        return False
    error = gains.std() / np.sqrt(len(gains))
    return bool(gains.mean() > (error if len(gains) < MANY_LISTS else -error))


def parts_of(sources: Sources) -> dict[str, Ranker]:
    """The simpler rankers that a blend holds."""
    popular = Popular(sources.tallies.likes)
    return {"popular": popular, "ease": Ease(sources.ease, popular), "graph": sources.towers}


def _sources(evidence: Evidence, ease: Ease, towers: GraphTowers, timed: bool, seed: int) -> Sources:
    likes, posts = evidence.likes, evidence.shape[1]

    def tally(weights: np.ndarray) -> np.ndarray:
        return np.bincount(likes.post, weights, posts).astype(np.float32)

    later = 1 - np.argsort(np.argsort(np.nan_to_num(likes.at))) / len(likes)
    tallies = Tallies(
        ease.popular.likes,
        tally(3 / (1 + np.bincount(likes.user)[likes.user])),
        tally(evidence.replies.present),
        evidence.other_replies.astype(np.float32),
        tally(np.exp(-later / TREND_SHARE) * timed),
    )
    if timed:  # replies carry no time here, so they could tell a fold its future
        tallies = replace(tallies, other_replies=np.zeros(posts, np.float32))
    return Sources(
        towers,
        fit_lookalike(evidence, towers, seed),
        ease.weights,
        walk_weights(evidence.people.history),
        tallies,
        fit_cohorts(evidence.people),
        timed,
    )
