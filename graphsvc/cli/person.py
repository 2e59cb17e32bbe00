"""`graphsvc person`: what one person may ask for."""

import json

import click

from graphsvc.cli.common import open_runtime, out_option
from graphsvc.domain.errors import NotFound

user_argument = click.argument("user_id")


@click.group()
def person() -> None:
    """Export, opt out or erase one person."""


@person.command()
@user_argument
@out_option
def export(user_id: str, out: str) -> None:
    """Print everything held about them, inferences included, as JSON."""
    from graphsvc.services.people_export import personal_data

    held = personal_data(open_runtime(), user_id)
    if held is None:
        raise _unknown(user_id)
    with click.open_file(out, "w", encoding="utf-8", atomic=out != "-") as file:
        click.echo(json.dumps(held, indent=2, ensure_ascii=False), file)


@person.command()
@user_argument
def erase(user_id: str) -> None:
    """Remove them, their posts and all that was derived from them. This cannot be undone."""
    from graphsvc.services.people import erase_user

    posts = erase_user(open_runtime(), user_id)
    if posts is None:
        raise _unknown(user_id)
    click.echo(f"Erased {user_id} and {posts} posts.", err=True)


@person.command()
@user_argument
def opt_out(user_id: str) -> None:
    """Stop profiling them, and drop what was inferred."""
    _set_opt_out(user_id, True)
    click.echo(f"{user_id} is opted out.", err=True)


@person.command()
@user_argument
def opt_in(user_id: str) -> None:
    """Allow profiling again. Inferences return with the next build."""
    _set_opt_out(user_id, False)
    click.echo(f"{user_id} is opted in.", err=True)


def _set_opt_out(user_id: str, opted_out: bool) -> None:
    from graphsvc.services.people import set_opt_out

    if not set_opt_out(open_runtime(), user_id, opted_out):
        raise _unknown(user_id)


def _unknown(user_id: str) -> NotFound:
    return NotFound(f"There is no user {user_id!r}. Ids are exact text: check its case and leading zeros.")
