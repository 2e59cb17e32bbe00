"""`graphsvc recommend`: feeds as CSV."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphsvc.cli.common import open_runtime, per_user_options, require_one_choice, write_csv
from graphsvc.domain.names import MODEL_NAMES

if TYPE_CHECKING:
    from graphsvc.services.runtime import Runtime


@click.command()
@per_user_options
@click.option(
    "--among",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Rank only the posts in this file's post_id column.",
)
@click.option("--model", type=click.Choice(MODEL_NAMES), help="Instead of the one that serves.")
def recommend(user: str | None, everyone: bool, k: int, out: str, among: Path | None, model: str | None) -> None:
    """Print recommended posts: user_id,post_id,rank,score."""
    require_one_choice(user, everyone)
    from graphsvc.domain.feed import FeedOptions
    from graphsvc.services.bulk_feeds import feed_rows

    options = FeedOptions(first=k, post_ids=_post_ids(among) if among else None, model=model)
    runtime = open_runtime()
    rows = feed_rows(runtime, user, options, _version_with(runtime, model) if model else None)
    write_csv(out, ("user_id", "post_id", "rank", "score"), rows)


def _post_ids(path: Path) -> list[str]:
    from graphsvc_loaders.readers import read_post_ids

    return read_post_ids(path)


def _version_with(runtime: "Runtime", model: str) -> str:
    """The published version if it has the model, else a later one that does, else a new one."""
    published = runtime.published_version() or ""
    having = [kept.version for kept in runtime.versions.manifests() if f"models/{model}" in kept.parts]
    if published in having:
        return published
    if having and having[-1] > published:
        return having[-1]
    from graphsvc.cli.build import build_version

    click.echo(f"The published version has no {model} model, so one is trained now.", err=True)
    return build_version(runtime, model=model, serve=False).version
