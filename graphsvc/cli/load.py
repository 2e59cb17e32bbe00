"""`graphsvc load` and `graphsvc export`: files in and out."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.common import open_runtime

if TYPE_CHECKING:
    from graphsvc.services.runtime import Runtime
    from graphsvc_loaders.readers import LoadOptions, LoadReport

TABLES = ("users", "brands", "posts", "likes", "interests", "unlikes", "dismissals", "erased")


def _renames(context: click.Context, option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    renames = {}
    for value in values:
        for pair in value.split(",") if value.count("=") > 1 else [value]:
            theirs, _, ours = (part.strip() for part in pair.rpartition("="))
            if not theirs or not ours:
                raise click.BadParameter(f"{pair!r} is not YOURS=OURS, such as customer=user_id.")
            renames[theirs] = ours
    return renames


def _scale(context: click.Context, option: click.Parameter, value: str) -> tuple[float, float]:
    try:
        low, high = map(float, value.split(":"))
    except ValueError:
        low = high = 0
    if not 0 < high - low < math.inf:
        raise click.BadParameter(f"{value!r} is not LOW:HIGH, such as 1:5.")
    return low, high


def _accounts(context: click.Context, option: click.Parameter, values: Sequence[str]) -> frozenset[str]:
    return frozenset(account for value in values for account in value.replace(",", " ").split())


READING_OPTIONS = (
    click.option(
        "--map",
        "renames",
        multiple=True,
        metavar="YOURS=OURS",
        callback=_renames,
        help="Rename a column, as in customer=user_id, or posts.body=text for one table. Repeatable.",
    ),
    click.option("--min-rating", type=float, help="The least rating that is a like."),
    click.option(
        "--trait-scale",
        default="0:1",
        metavar="LOW:HIGH",
        callback=_scale,
        help="The scale of Big Five scores.",
    ),
    click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 03/04/2026."),
    click.option("--timezone", default="UTC", help="The zone of times that name none."),
    click.option("--encoding", default="utf-8-sig", help="The encoding of text files."),
    click.option(
        "--brand-account",
        "brand_accounts",
        multiple=True,
        metavar="ACCOUNT",
        callback=_accounts,
        help="A Bluesky DID, or an X id or handle, that is a brand. Repeatable.",
    ),
    click.option("--all-candidates", is_flag=True, help="Any Bluesky or X post may be recommended."),
    click.option(
        "--rejects",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A CSV file to list every rejection in.",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that say how to read files; `options_from` takes their values."""
    for option in reversed(READING_OPTIONS):
        command = option(command)
    return command


def load_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that `load_paths` takes."""
    dry_run = click.option("--dry-run", is_flag=True, help="Check the files and write nothing.")
    return reading_options(dry_run(command))


def options_from(**options: Any) -> "LoadOptions":
    from graphsvc_loaders.readers import LoadOptions

    return LoadOptions(**options)


def load_paths(runtime: "Runtime | None", paths: Sequence[str | Path], **options: Any) -> "LoadReport":
    """Loads and prints the report. The caller ends with `raise_if_rejected`. A dry run needs no runtime."""
    if runtime is None:
        from graphsvc_loaders.readers import check

        report = check(paths, options_from(**options))
    else:
        from graphsvc_loaders.ingest import load

        def forget_now(users: list[str], posts: list[str]) -> None:
            from graphsvc.services.people_forgetting import forget

            forget(runtime, users=users, posts=posts)

        report = load(runtime.graph, paths, options_from(**options), forget_now)
    for message in report.messages():
        click.echo(message, err=True)
    for line in report.summary():
        click.echo(line)
    return report


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@load_options
@click.option("--table", type=click.Choice(TABLES), help="The table of the files given, if their names hide it.")
def load(paths: tuple[Path, ...], **options: Any) -> None:
    """Load data folders or files into the graph.

    Reads users, brands, posts, likes and interests as CSV, TSV, JSON Lines, Parquet or Excel, and
    Bluesky Jetstream, X API v2 and RecBole files. Good rows load even if others are rejected.
    """
    load_paths(None if options["dry_run"] else open_runtime(), paths, **options).raise_if_rejected()


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def export(folder: Path) -> None:
    """Write all source data to a new folder that `load` reads."""
    from graphsvc_loaders.export import export as export_graph

    for table, rows in export_graph(open_runtime().graph, folder).items():
        click.echo(f"{folder / table}.csv: {rows:,} rows")
