"""`graphsvc models`: the kept versions."""

import click

from graphsvc.cli.common import open_runtime


@click.command()
@click.option("--rollback", "target", metavar="VERSION", help="Publish this version again; or `previous`.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def models(target: str | None, as_json: bool) -> None:
    """List versions with their scores, or roll back. Running servers follow at once."""
    import json
    from dataclasses import asdict

    from graphsvc.domain.names import MODEL_NAMES
    from graphsvc.domain.table import Table
    from graphsvc.services.publishing import roll_back

    runtime = open_runtime()
    if target:
        click.echo(f"Published version {roll_back(runtime, target)}.", err=True)
    manifests, published = runtime.versions.manifests(), runtime.published_version()
    if as_json:
        click.echo(json.dumps([asdict(kept) | {"published": kept.version == published} for kept in manifests]))
        return
    scored = [name for name in MODEL_NAMES if any(name in kept.scores for kept in manifests)]
    rows: list[list] = [
        [kept.version, "yes" * (kept.version == published), kept.model, kept.counts["likes"]]
        + [kept.scores.get(name) for name in scored]
        for kept in manifests
    ]
    note = "Scores are nDCG@10 on each version's own validation." if scored else ""
    click.echo(Table("Versions", ["version", "published", "model", "likes", *scored], rows, note).markdown())
