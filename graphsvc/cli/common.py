"""What several commands share."""

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from graphsvc.services.runtime import Runtime

out_option = click.option("--out", type=click.Path(dir_okay=False, allow_dash=True), default="-", help="File to write.")


def open_runtime() -> "Runtime":
    """Closed when the command ends."""
    _import_driver()
    from graphsvc.domain.settings import Settings
    from graphsvc.services.runtime import Runtime

    return click.get_current_context().with_resource(Runtime(Settings.from_env()))


def _import_driver() -> None:
    """Without pandas and PyArrow, which it imports for value types that are never sent, at half a second."""
    hidden = {"pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]


def per_user_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--user`, `--all`, `-k` and `--out`."""
    for option in (
        out_option,
        click.option("-k", type=click.IntRange(min=1), default=10, help="Results for each user."),
        click.option("--all", "everyone", is_flag=True, help="Every user."),
        click.option("--user", metavar="ID", help="One user."),
    ):
        command = option(command)
    return command


def require_one_choice(user: str | None, everyone: bool) -> None:
    if (user is not None) == everyone:
        raise click.UsageError("Give either --user ID or --all.")


def write_csv(out: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A file appears only once it is whole."""
    with click.open_file(out, "w", encoding="utf-8", atomic=out != "-") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
