"""`graphsvc db`: the local Neo4j."""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from graphsvc.localdb.server import Address, LocalNeo4j

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
@click.pass_context
def db(context: click.Context) -> None:
    """Start, stop or find the local Neo4j."""
    from graphsvc.domain.settings import Settings
    from graphsvc.localdb.server import LocalNeo4j

    context.obj = LocalNeo4j(Settings.from_env().home)


@db.command()
@json_option
@click.pass_obj
def up(server: "LocalNeo4j", as_json: bool) -> None:
    """Start it, and print how to connect."""
    _describe(server.up(), as_json)


@db.command()
@json_option
@click.pass_obj
def down(server: "LocalNeo4j", as_json: bool) -> None:
    """Stop it. The data stays."""
    click.echo("Stopped the local Neo4j." if server.down() else "The local Neo4j is not running.", err=True)
    if as_json:
        click.echo(json.dumps({"running": False}))


@db.command()
@json_option
@click.pass_obj
def status(server: "LocalNeo4j", as_json: bool) -> None:
    """Print how to connect. Fails if it is not running."""
    address = server.status()
    if address is None:
        if as_json:
            click.echo(json.dumps({"running": False}))
        raise click.ClickException("The local Neo4j is not running: `graphsvc db up` starts it.")
    _describe(address, as_json)


def _describe(address: "Address", as_json: bool) -> None:
    connection = address.connection
    facts = {
        "uri": connection.uri,
        "username": connection.username,
        "password": connection.password,
        "browser": address.browser,
    }
    lines = "\n".join(f"{name:9} {value}" for name, value in facts.items())
    click.echo(json.dumps({"running": True, **facts}) if as_json else lines)
