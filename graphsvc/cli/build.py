"""`graphsvc build`, `run` and `train`: from the graph to a version."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.common import open_runtime
from graphsvc.cli.load import load_options, load_paths
from graphsvc.domain.names import MODEL_NAMES

if TYPE_CHECKING:
    from graphsvc.services.runtime import Runtime
    from graphsvc.snapshot.versions import Manifest

BUILD_OPTIONS = {
    "model": click.option(
        "--model",
        type=click.Choice(MODEL_NAMES),
        default="blend",
        help="The ranker. The blend serves only if it beats its own parts on validation.",
    ),
    "seed": click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Seeds every random step."),
    "personality_model": click.option(
        "--personality-model",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A file from `graphsvc personality train`, for the scales that it has.",
    ),
    "similarity": click.option(
        "--similarity",
        type=click.Choice(["default", "paper"]),
        default="default",
        help="How alike users are measured.",
    ),
    "similarity_weights": click.option(
        "--similarity-weights",
        type=(float, float, float),
        metavar="PERSONALITY DEMOGRAPHICS TOPICS",
        help="The weights of that measure's parts.",
    ),
}


def build_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(BUILD_OPTIONS.values()):
        command = option(command)
    return command


def build_version(
    runtime: "Runtime",
    similarity: str = "default",
    similarity_weights: tuple[float, float, float] | None = None,
    serve: bool = True,
    **options: Any,
) -> "Manifest":
    from graphsvc.domain.interests import Measure
    from graphsvc.pipeline.build import build as build_in

    measure = Measure(similarity, *similarity_weights or ())
    return build_in(runtime, measure=measure, serve=serve, **options)


def describe(manifest: "Manifest", verb: str = "Published") -> str:
    scores = ", ".join(f"{name} {score:.4f}" for name, score in manifest.scores.items())
    summary = f"{verb} version {manifest.version}, which ranks with {manifest.model}."
    return f"{summary}\nnDCG@10 on validation: {scores}." if scores else summary


@click.command()
@build_options
def build(**options: Any) -> None:
    """Derive features, traits, interests, similar users and a ranker, and publish them."""
    click.echo(describe(build_version(open_runtime(), **options)))


@click.command()
@click.argument("paths", metavar="DIR", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@load_options
@build_options
def run(paths: tuple[Path, ...], **options: Any) -> None:
    """Load a data folder, then build."""
    building = {name: options.pop(name) for name in BUILD_OPTIONS}
    runtime = None if options["dry_run"] else open_runtime()
    report = load_paths(runtime, paths, **options)
    if runtime:
        click.echo(describe(build_version(runtime, **building)))
    report.raise_if_rejected()


@click.command()
@build_options
@click.option("--publish", is_flag=True, help="Serve it. Otherwise only `recommend --model` uses it.")
def train(publish: bool, **options: Any) -> None:
    """Train one model, and save it as a version beside the published one."""
    runtime = open_runtime()
    serve = publish or runtime.published_version() is None
    click.echo(describe(build_version(runtime, serve=serve, **options), "Published" if serve else "Saved"))
