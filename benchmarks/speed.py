"""Times graphsvc on generated data, beside two baselines. See README.md in this folder."""

import json
import logging
import platform
import shutil
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import batch_rows
import click
import joblib
import live_rows
import psutil
from product import Installation, installation
from results import FULL_RUN, GB, Figure, Results, own_targets, scale_targets, target_table
from workload import SIZES, Data, Requests, Size, prepare

ON_FRESH_SERVERS = ("load", "lists")
ON_THE_BUILD = ("build", "commands", "exports", "cypher", "serve", "graphql")


def measure(results: Results, size: Size, groups: Collection[str], work: Path, seconds: int) -> None:
    data = prepare(work / "data", size)
    for wanted, rows in (
        (ON_FRESH_SERVERS, batch_rows.baseline_l),
        (["load"], batch_rows.load_likes),
        (["lists"], batch_rows.likes_to_lists),
    ):
        if set(wanted) & set(groups):
            with results.attempt(rows.__name__):
                rows(results, data, size, work)
    if not set(ON_THE_BUILD) & set(groups):
        return
    if "build" in groups and (work / "home").exists():
        shutil.rmtree(work / "home")
    with results.attempt("the build"), installation(work / "home") as built:
        if built.runtime.published_version() is None:
            results.add(FULL_RUN, built.run("run", data.everything))
        _measure_built(results, built, data, Requests(size), groups, seconds)


def _measure_built(
    results: Results,
    built: Installation,
    data: Data,
    requests: Requests,
    groups: Collection[str],
    seconds: int,
) -> None:
    if "serve" in groups:
        with results.attempt("baseline C"):
            live_rows.baseline_c(results, built, requests, seconds)
    if "serve" in groups or "graphql" in groups:
        with results.attempt("serving"), live_rows.product_server(built) as server:
            if "serve" in groups:
                with results.attempt("top ten"):
                    live_rows.feeds(results, server, requests, seconds)
            if "graphql" in groups:
                live_rows.features(results, server, requests)
    if "cypher" in groups:
        live_rows.cypher(results, built, requests)
    if "commands" in groups:
        batch_rows.short_commands(results, built)
    if "exports" in groups:
        batch_rows.long_commands(results, built, data)


def _conditions(name: str, size: Size) -> str:
    return (
        f"Size `{name}`, generated: {size.users:,} users, {size.posts:,} candidates, {size.likes:,} likes "
        f"and {size.timeline:,} timeline posts. {joblib.cpu_count()} {platform.machine()} cores and "
        f"{psutil.virtual_memory().total / GB:.0f} GB, shared with Neo4j and wrk; Python "
        f"{platform.python_version()}. Memory counts a command's or server's workers, but not Neo4j."
    )


@click.command(context_settings={"show_default": True})
@click.option("--size", "size_name", type=click.Choice(list(SIZES)), default="small")
@click.option(
    "--only",
    "groups",
    type=click.Choice(ON_FRESH_SERVERS + ON_THE_BUILD),
    multiple=True,
    default=ON_FRESH_SERVERS + ON_THE_BUILD,
    help="A group of rows to run. Repeatable.",
)
@click.option("--seconds", type=click.IntRange(1, 120), default=8, help="The length of each timed load.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep data and build here, to reuse.")
@click.option("--save", type=click.File("w", lazy=False, atomic=True), help="Write the figures as JSON.")
@click.option("--against", type=click.File(), help="A paper-size run's JSON, for the targets at ten times.")
def main(
    size_name: str,
    groups: tuple[str, ...],
    seconds: int,
    work: Path | None,
    save: TextIO | None,
    against: TextIO | None,
) -> None:
    """Time graphsvc through its CLI, GraphQL and Cypher, and print Markdown tables."""
    if "serve" in groups and not shutil.which("wrk"):
        raise click.ClickException("The `serve` rows need wrk: install it, or choose other rows with --only.")
    paper = {name: Figure(**figure) for name, figure in json.load(against).items()} if against else None
    logging.basicConfig(format="%(message)s")
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    size, results = SIZES[size_name], Results()
    with ExitStack() as stack:
        folder = work or Path(stack.enter_context(TemporaryDirectory(prefix="graphsvc-speed-")))
        measure(results, size, groups, folder.resolve() / f"graphsvc-{size_name}", seconds)
    if save:
        json.dump({name: asdict(figure) for name, figure in results.figures.items()}, save, indent=1)
    if paper is None:
        targets = own_targets(results.figures)
    else:
        targets = scale_targets(results.figures, paper, size.posts > SIZES["paper"].posts)
    if targets:
        click.echo(target_table(targets).markdown())
    click.echo(results.table(_conditions(size_name, size)).markdown())
    if results.failures:
        raise click.ClickException("\n".join(f"{name}: {cause}" for name, cause in results.failures.items()))


if __name__ == "__main__":
    main()
