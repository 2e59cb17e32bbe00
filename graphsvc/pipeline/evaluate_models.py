"""The comparison of rankers, which with the paper's baselines is PersiC's Table 2."""

from collections.abc import Sequence

import numpy as np

from graphsvc.domain.table import Table
from graphsvc.pipeline.evaluate_trial import Trainer, Trial
from graphsvc.ranking.metrics import ACCURACY, HEADLINE, SHOWN, Measures
from graphsvc_gnn.baselines import BASELINES
from graphsvc_gnn.training import MIN_LIKES, train

WITH_INTERVAL = ("AUC", HEADLINE)
READS_ONLY_CONTENT = ("persic", "pcd")
NEEDS_VALIDATION = ("persic", "graph", "blend")
TOO_FEW_LIKES = f"needs {MIN_LIKES} likes to learn from"
NO_CONTENT = "needs posts with text or an image"
INTERVALS = "± is the 95% interval over users."


def trainer(name: str) -> Trainer:
    return BASELINES.get(name) or (lambda evidence, seed: train(name, evidence, seed).rankers[name])


def model_table(trial: Trial, names: Sequence[str]) -> Table:
    unfit = {name: cause for name in names if (cause := _lack(trial, name))}
    measured = {name: trial.run(name, trainer(name)) for name in names if name not in unfit}
    columns = [*accuracy_columns(ACCURACY), f"Coverage@{SHOWN}", f"Novelty@{SHOWN}"]
    rows = [
        [name, *accuracy_cells(found, ACCURACY), found.coverage, found.novelty]
        if (found := measured.get(name))
        else [name, *[None] * len(columns)]
        for name in names
    ]
    notes = [trial.describe(), INTERVALS, *_winner(measured)]
    notes += [f"`{name}` {cause}." for name, cause in unfit.items()]
    return Table(f"Rankers, {trial.task.name} split", ["Model", *columns], rows, " ".join(notes))


def accuracy_columns(metrics: Sequence[str]) -> list[str]:
    return [column for name in metrics for column in ([name, f"{name} ±"] if name in WITH_INTERVAL else [name])]


def accuracy_cells(measures: Measures, metrics: Sequence[str]) -> list[float | None]:
    cells = []
    for name in metrics:
        estimate = measures.estimate(name)
        cells += [estimate.mean, estimate.margin] if name in WITH_INTERVAL else [estimate.mean]
    return [finite(cell) for cell in cells]


def finite(value: float) -> float | None:
    return value if np.isfinite(value) else None


def _lack(trial: Trial, name: str) -> str | None:
    if name in READS_ONLY_CONTENT and not trial.has_post_content:
        return NO_CONTENT
    return TOO_FEW_LIKES if name in NEEDS_VALIDATION and len(trial.evidence.likes) < MIN_LIKES else None


def _winner(measured: dict[str, Measures]) -> list[str]:
    if len(measured) < 2:
        return []
    first, second, *_ = sorted(measured, key=lambda name: -measured[name].estimate(HEADLINE).mean)
    lead = measured[first].lead_over(measured[second])
    verdict = f"`{first}` beats `{second}`" if lead.is_positive else f"`{first}` and `{second}` are level"
    return [f"At the top, {verdict} on {HEADLINE} ({lead}, paired)."]
