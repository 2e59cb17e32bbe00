"""`graphsvc evaluate`: how well each model finds likes and interests that were hidden from it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from graphsvc.cli.common import open_runtime
from graphsvc.cli.load import options_from, reading_options
from graphsvc.domain.names import MODEL_NAMES

PAPER_MODELS = ("mf", "neucf", "bivae", "pcd", "persic")
QUICK_MODELS = ("popular", "ease", "persic", "blend")


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--split",
    "splits",
    type=click.Choice(["random", "time", "new-posts", "new-users"]),
    multiple=True,
    default=["random"],
    help="Which likes to hide. Repeatable.",
)
@click.option(
    "--model",
    "models",
    type=click.Choice(list(dict.fromkeys(MODEL_NAMES + PAPER_MODELS))),
    multiple=True,
    help=f"A model to compare. Repeatable.  [default: {', '.join(QUICK_MODELS)}]",
)
@click.option(
    "--ablation",
    "ablations",
    type=click.Choice(["personality", "signals"]),
    multiple=True,
    help="Also train PersiC without each user feature, or the blend without each signal. Repeatable.",
)
@click.option("--paper", is_flag=True, help="Add the PersiC paper's baselines and its personality ablation.")
@click.option("--interests/--no-interests", default=True, help="Also evaluate interests.")
@click.option(
    "--personality-model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Infer traits with a model from `graphsvc personality train`.",
)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="Seeds the split and the models.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@reading_options
def evaluate(
    folder: Path | None,
    splits: tuple[str, ...],
    models: tuple[str, ...],
    ablations: tuple[str, ...],
    paper: bool,
    interests: bool,
    personality_model: Path | None,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Compare models on likes hidden from them.

    Reads the graph, or FOLDER without a database. It changes and publishes nothing.
    """
    from tempfile import TemporaryDirectory

    import orjson

    from graphsvc.domain.settings import Settings
    from graphsvc.pipeline.evaluate import Plan, evaluation_tables
    from graphsvc.store.dataset import read_dataset
    from graphsvc_loaders.folder import read_folder

    if paper:
        models, ablations = (models or ("popular", "ease")) + PAPER_MODELS, (*ablations, "personality")
    plan = Plan(splits, models or QUICK_MODELS, ablations, interests, seed, personality_model)
    settings = Settings.from_env()
    if folder:
        data = read_folder(folder, settings.min_profiling_age, options_from(**reading))
        # The home's image cache belongs to the graph's data, and a build prunes it to what it sees.
        scratch = click.get_current_context().with_resource(TemporaryDirectory(prefix="graphsvc-"))
        settings = replace(settings, home=Path(scratch))
    else:
        data = read_dataset(open_runtime().graph)
    tables = evaluation_tables(data, settings, plan)
    if as_json:
        found = [
            {
                "title": table.title,
                "rows": [dict(zip(table.columns, row, strict=True)) for row in table.rows],
                "note": table.note,
            }
            for table in tables
        ]
        click.echo(orjson.dumps(found, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY))
        return
    for table in tables:
        click.echo(table.markdown())
