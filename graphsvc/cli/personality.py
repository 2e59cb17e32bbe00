"""`graphsvc personality`: a portable model, learnt from and applied to data folders."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.common import out_option, write_csv
from graphsvc.cli.load import options_from, reading_options

if TYPE_CHECKING:
    from graphsvc.domain.dataset import Dataset

log = logging.getLogger(__name__)
folder_argument = click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))


@click.group()
def personality() -> None:
    """Learn personality from labelled users' writing, or predict it. No database is needed."""


@personality.command()
@folder_argument
@click.option("--out", metavar="MODEL", type=click.Path(dir_okay=False), required=True, help="File to write.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Decides the folds.")
@reading_options
def train(folder: Path, out: str, seed: int, **options: Any) -> None:
    """Learn from the users who have an MBTI type or Big Five scores, and print the cross-validation."""
    from graphsvc.domain.errors import BadInput
    from graphsvc.domain.table import Table
    from graphsvc.personality.model import PersonalityModel
    from graphsvc.personality.scores import supplied_scores
    from graphsvc_loaders.personality import training
    from graphsvc_loaders.personality.model_file import save_model
    from graphsvc_loaders.personality.timelines import Timelines

    if not Path(out).parent.is_dir():
        raise BadInput(f"The folder of {out} does not exist: create it, or choose another --out.")
    with _reading(folder, options) as data:
        if barred := len(data.users.ids) - int(data.users.profiled.sum()):
            log.info("Leaving out %s who opted out or may be under GRAPHSVC_MIN_PROFILING_AGE.", f"{barred:,}")
        labels = supplied_scores(data.users.traits, data.users.mbti)
        learnt = training.train(Timelines(data), labels, seed=seed)
        if not learnt.validation:
            no_labels = "Its users table needs an mbti column or Big Five scores."
            raise BadInput(f"Nothing can be learnt from {folder}. {' '.join(learnt.notes) or no_labels}")
        with click.open_file(out, "wb", atomic=True) as file:
            save_model(PersonalityModel(learnt.heads), file)
        for note in learnt.notes:
            log.info(note)
        rows = [
            (row.scale, f"{row.users:,}", row.measure, row.value, "yes" if row.kept else "no")
            for row in learnt.validation
        ]
        click.echo(Table("Cross-validation", ["Scale", "Users", "Measure", "Value", "Kept"], rows).markdown())


@personality.command()
@folder_argument
@click.option(
    "--model",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="From `personality train`.",
)
@out_option
@click.option("--confidence", is_flag=True, help="Add a confidence column for each score.")
@reading_options
def predict(folder: Path, model: Path, out: str, confidence: bool, **options: Any) -> None:
    """Score every user from their writing alone, as CSV. Cells are empty where the model abstains."""
    import numpy as np

    from graphsvc.personality.model import scale_columns
    from graphsvc.personality.scores import AXES
    from graphsvc_loaders.personality.model_file import load_model
    from graphsvc_loaders.personality.timelines import Timelines
    from graphsvc_loaders.personality.training import learner_outputs

    loaded = load_model(model)
    names = sorted(loaded.scales, key=lambda scale: scale not in AXES)
    with _reading(folder, options) as data:
        inference, columns = loaded.stack(learner_outputs(loaded, Timelines(data))), scale_columns(names)
        values = inference.scores[:, columns]
        if confidence:
            names += [f"{name}_confidence" for name in names]
            values = np.hstack([values, inference.confidence[:, columns]])
        cells = np.where(np.isnan(values), "", np.char.mod("%.6f", values)).tolist()
        write_csv(out, ["user_id", *names], ([id_, *row] for id_, row in zip(data.users.ids, cells, strict=True)))
        if not names:
            log.info("The model has no scale: none did better than the mean in cross-validation.")
        elif unscored := int(np.isnan(values).all(axis=1).sum()):
            log.info("No scores for %s users: too little text in the model's language, or not profiled.", unscored)


@contextmanager
def _reading(folder: Path, options: dict[str, Any]) -> Iterator["Dataset"]:
    """As in a load, the good rows are used, and rejected ones then fail the command."""
    from graphsvc.domain.settings import Settings
    from graphsvc_loaders.folder import read_folder
    from graphsvc_loaders.readers import LoadReport

    report = LoadReport()
    yield read_folder(folder, Settings.from_env().min_profiling_age, options_from(**options), report)
    report.raise_if_rejected()
