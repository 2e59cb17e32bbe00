"""Every table that `graphsvc evaluate` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.settings import Settings
from graphsvc.domain.table import Table
from graphsvc.pipeline.evaluate_interests import interest_tables
from graphsvc.pipeline.evaluate_models import model_table
from graphsvc.pipeline.evaluate_personality import personality_table
from graphsvc.pipeline.evaluate_signals import signal_table
from graphsvc.pipeline.evaluate_trial import hide_likes, prepare
from graphsvc_gnn.baselines import FROM_CORNAC
from graphsvc_gnn.baselines.collaborative import require_cornac

ABLATIONS = {"personality": personality_table, "signals": signal_table}


@dataclass(frozen=True)
class Plan:
    splits: Sequence[str]
    models: Sequence[str]
    ablations: Sequence[str] = ()
    interests: bool = True
    seed: int = 0
    personality_model: Path | None = None


def evaluation_tables(data: Dataset, settings: Settings, plan: Plan) -> Iterator[Table]:
    """Each as soon as it is ready. What can fail is checked before anything trains."""
    if set(plan.models) & set(FROM_CORNAC):
        require_cornac()
    only_interests = plan.interests and data.declared.nnz and not len(data.likes)
    splits = [] if only_interests else dict.fromkeys(plan.splits)
    for remaining, task in [hide_likes(data, split, plan.seed) for split in splits]:
        trial = prepare(remaining, task, settings, plan.seed, plan.personality_model)
        yield model_table(trial, list(dict.fromkeys(plan.models)))
        for name in dict.fromkeys(plan.ablations):
            yield ABLATIONS[name](trial)
    if plan.interests:
        yield from interest_tables(data, settings, plan.seed)
