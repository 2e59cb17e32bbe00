"""What each signal adds to the blend."""

from graphsvc.domain.table import Table
from graphsvc.pipeline.evaluate_models import TOO_FEW_LIKES, finite
from graphsvc.pipeline.evaluate_trial import Trial
from graphsvc.ranking.metrics import HEADLINE, Measures
from graphsvc.ranking.signals import SIGNALS
from graphsvc_gnn.blend_training import BlendTrainer
from graphsvc_gnn.folds import make_folds
from graphsvc_gnn.training import MIN_LIKES


def signal_table(trial: Trial) -> Table:
    title = f"The blend without each signal, {trial.task.name} split"
    columns = ["Signals", HEADLINE, "Change", "Change ±", "The signal"]
    if len(trial.evidence.likes) < MIN_LIKES:
        return Table(title, columns, [], f"Not measured: the blend {TOO_FEW_LIKES}.")
    trainer = BlendTrainer(trial.evidence, make_folds(trial.evidence, trial.seed), trial.seed)

    def without(*signals: str) -> Measures:
        return trial.run(" without ".join(["blend", *signals]), lambda *_: trainer.blend(signals)[0])

    whole = without()
    rows: list[list[str | float | None]] = [["all", whole.estimate(HEADLINE).mean, None, None, None]]
    for signal in SIGNALS:
        rest = without(signal)
        change = rest.lead_over(whole)
        effect = "helps" if whole.lead_over(rest).is_positive else "hurts" if change.is_positive else "unclear"
        rows.append([f"without {signal}", rest.estimate(HEADLINE).mean, change.mean, finite(change.margin), effect])
    note = (
        f"{trial.describe()} Each row is fitted again; ± is the paired 95% interval over users. "
        "Signals overlap, so one that others can stand in for shows little change."
    )
    return Table(title, columns, rows, note)
