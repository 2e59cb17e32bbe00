"""`graphsvc serve`, `token` and `schema`."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from graphsvc.domain.settings import Settings

log = logging.getLogger(__name__)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--host`, `--port` and `--workers`."""
    for option in (
        click.option("--workers", type=click.IntRange(min=1), show_default="one a core, at most 4"),
        click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one."),
        click.option("--host", default="127.0.0.1", help="Any but loopback needs GRAPHSVC_API_KEY."),
    ):
        command = option(command)
    return command


def run_server(
    settings: "Settings",
    host: str,
    port: int,
    workers: int | None,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Blocks until stopped. `on_ready` gets the address, such as http://127.0.0.1:8000, once it answers."""
    from graphsvc.api import server

    server.serve(settings, host, port, workers, on_ready or _announce)


def _announce(address: str) -> None:
    log.info("Serving the explorer at %s/ and GraphQL at %s/graphql", address, address)


@click.command()
@server_options
def serve(host: str, port: int, workers: int | None) -> None:
    """Serve GraphQL and the explorer."""
    from graphsvc.domain.settings import Settings

    run_server(Settings.from_env(), host, port, workers)


@click.command()
@click.argument("user_id")
@click.option("--seconds", type=int, default=3600, help="How long it lasts.")
def token(user_id: str, seconds: int) -> None:
    """Print a token that reaches only one user's feed, profile and feedback."""
    from graphsvc.api.settings import ApiSettings
    from graphsvc.api.tokens import Credentials
    from graphsvc.domain.settings import Settings

    credentials = Credentials(Settings.from_env().api_key, ApiSettings.from_env().token_secret)
    click.echo(credentials.issue(user_id, seconds))


@click.command()
def schema() -> None:
    """Print the GraphQL schema as SDL."""
    from graphsvc.api.schema import SCHEMA

    click.echo(SCHEMA.as_str())
