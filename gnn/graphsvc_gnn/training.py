"""Trains a ranker by name, with settings picked on validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker
from graphsvc.ranking.simple import Content
from graphsvc_gnn.folds import FIRST_PENALTY, Fold, fit_ease, fit_popular, make_folds, tune_ease, tune_graph

MIN_LIKES = 100  # with fewer, validation cannot tell models apart


@dataclass(frozen=True)
class Trained:
    name: str  # of the one to serve
    rankers: dict[str, Ranker]
    scores: dict[str, float] = field(default_factory=dict)  # nDCG@10 on validation
    note: str | None = None

    @property
    def ranker(self) -> Ranker:
        return self.rankers[self.name]


def train(name: str, evidence: Evidence, seed: int = 0) -> Trained:
    """Asked for `blend`, it serves whichever of the blend and its parts does best on validation."""
    popular = fit_popular(evidence)
    rankers: dict[str, Ranker] = {"popular": popular, "content": Content(popular)}
    enough = len(evidence.likes) >= MIN_LIKES
    folds = (make_folds(evidence, seed) if name == "blend" else make_folds(evidence, seed, 1)) if enough else []
    if name == "ease":
        rankers[name] = fit_ease(evidence, tune_ease(folds[0])[1] if folds else FIRST_PENALTY)
    elif name not in rankers and not folds:
        note = (
            f"No {name} model: it needs {MIN_LIKES} likes of candidate posts, and there are {len(evidence.likes)}. "
            "Until then feeds rank by popularity, and by words where there are any."
        )
        return Trained("content" if evidence.items.words.nnz else "popular", rankers, note=note)
    elif name == "graph":
        from graphsvc_gnn.graph_training import train_graph

        rankers[name] = train_graph(evidence, tune_graph(folds[0], seed)[1], seed).export()
    elif name == "persic":
        from graphsvc_gnn.persic import train_persic

        rankers[name] = train_persic(evidence, seed)
    elif name == "blend":
        return _best_of_blend(evidence, folds, rankers, seed)
    return Trained(name, rankers)


def _best_of_blend(evidence: Evidence, folds: list[Fold], rankers: dict[str, Ranker], seed: int) -> Trained:
    from graphsvc_gnn.blend_training import BlendTrainer, parts_of

    trainer = BlendTrainer(evidence, folds, seed)
    by_fold = [parts_of(sources) for sources in trainer.fold_sources]
    scores = {name: _mean_ndcg(folds, [parts[name] for parts in by_fold]) for name in by_fold[0]}
    blend, scores["blend"] = trainer.blend()
    best = max(scores, key=scores.__getitem__)
    note = None if best == "blend" else f"The blend did not beat {best} on validation, so {best} serves."
    return Trained(best, rankers | parts_of(trainer.sources) | {"blend": blend}, scores, note)


def _mean_ndcg(folds: Sequence[Fold], rankers: Sequence[Ranker]) -> float:
    return float(np.concatenate([fold.ndcg(own) for fold, own in zip(folds, rankers, strict=True)]).mean())
