"""The `graphsvc` command. Commands import what they need when they run, so that help is instant."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module

import click

from graphsvc.domain.errors import GraphsvcError

# Command name: the module of this package that defines a function of that name.
COMMANDS = {
    "demo": "demo",
    "run": "build",
    "load": "load",
    "build": "build",
    "serve": "serve",
    "recommend": "recommend",
    "interests": "interests",
    "similar": "interests",
    "report": "report",
    "personality": "personality",
    "train": "build",
    "evaluate": "evaluate",
    "models": "models",
    "export": "load",
    "person": "person",
    "token": "serve",
    "schema": "serve",
    "db": "db",
}
# Idle numeric threads spin by default. Beside Neo4j or any other busy process, that slows a build many times over.
NO_SPINNING = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "10"}
OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name.replace("-", "_"))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (GraphsvcError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="graphsvc")
def main() -> None:
    """Feeds, interests, similar users and audience insight from users, posts and likes."""
    for name, value in NO_SPINNING.items():
        os.environ.setdefault(name, value)
    # Walking the libraries' objects for cycles, as they load and again at exit, takes a fifth of a short command.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)
    for package in ("graphsvc", "graphsvc_loaders", "graphsvc_gnn"):
        logger = logging.getLogger(package)
        logger.handlers = [logging.StreamHandler(sys.stderr)]
        logger.setLevel(logging.INFO)
        logger.propagate = False


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # its bindings would print every uncollected object as a leak
        gc.freeze()
