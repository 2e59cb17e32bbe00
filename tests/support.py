"""Ways to call the product as users do."""

import os
import subprocess
import sys

from click.testing import CliRunner

from graphsvc.cli import main


def environment(settings):
    """The variables that lead a command to these settings."""
    env = {"GRAPHSVC_HOME": str(settings.home)}
    if settings.neo4j:
        env |= {
            "NEO4J_URI": settings.neo4j.uri,
            "NEO4J_USERNAME": settings.neo4j.username,
            "NEO4J_PASSWORD": settings.neo4j.password,
        }
    return env


def cli(settings, *arguments, status=0, **env):
    """Runs a command in this process. The result has `stdout` and `stderr`."""
    result = CliRunner().invoke(
        main, [str(word) for word in arguments], env=environment(settings) | env, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def spawn(settings, *arguments, env=None, **options):
    """Starts a command in a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "graphsvc", *map(str, arguments)],
        env=os.environ | environment(settings) | (env or {}),
        text=True,
        **options,
    )
