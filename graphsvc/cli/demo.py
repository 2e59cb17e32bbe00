"""`graphsvc demo`: the whole product on generated data."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphsvc.cli.serve import run_server, server_options

if TYPE_CHECKING:
    from graphsvc.localdb.server import LocalNeo4j

QUERY = """{ user(id: "u1") {
    recommendations(first: 3) { strategy edges { node { text brand { name } } reasons { text } } }
    interests(first: 3) { topic { label } weight } } }"""


@click.command()
@server_options
@click.option("--users", type=click.IntRange(100), default=1000, help="The size of the generated data.")
def demo(host: str, port: int, workers: int, users: int) -> None:
    """Generate sample data, build and serve, in a database apart from yours."""
    from graphsvc.cli.build import build_version, describe
    from graphsvc.domain.settings import Settings
    from graphsvc.services.runtime import Runtime
    from graphsvc_loaders.generator import generate
    from graphsvc_loaders.ingest import load

    settings = Settings.from_env().for_demo(users)
    database = click.get_current_context().with_resource(_own_database(settings.home))
    with Runtime(settings) as runtime:
        if runtime.published_version() is None:
            folder = generate(settings.home / "data", users, 400 + users // 10, 12 * users, 8 * users)
            click.echo(f"Generated sample data in {folder}. None of it is real.", err=True)
            load(runtime.graph, folder).raise_if_rejected()
            click.echo(describe(build_version(runtime)), err=True)
    neo4j = database.up()

    def announce(address: str) -> None:
        click.echo(
            f"\nServing generated data. Ctrl+C stops it.\n\n"
            f"Explorer       {address}/\nGraphQL        {address}/graphql\n"
            f"Neo4j Browser  {neo4j.browser} (user neo4j, password {neo4j.password})\n\n"
            f"A query to paste:\n\n{QUERY}\n"
        )

    run_server(settings, host, port, workers, announce)


@contextmanager
def _own_database(home: Path) -> Iterator["LocalNeo4j"]:
    """It stops with the demo, so two demos cannot share it."""
    from filelock import FileLock, Timeout

    from graphsvc.localdb.server import LocalNeo4j

    home.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home / ".lock").acquire(blocking=False)
    except Timeout:
        raise click.ClickException("This demo is already running: stop it, or choose another --users.") from None
    with lock:
        database = LocalNeo4j(home)
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # or `finally` would not run
        try:
            yield database
        finally:
            database.down()
