"""Runs a build that is killed at a set moment: `saving` its parts, or just before `publishing` them."""

import os
import signal
import sys

from graphsvc.cli import main
from graphsvc.store.graph import Graph


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_while_saving(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("users/liked.npz"):
        die()


def write_unless_publishing(graph, name, write=Graph.write, /, **parameters):
    return die() if name == "meta/publish" else write(graph, name, **parameters)


if __name__ == "__main__":
    if sys.argv[1] == "saving":
        sys.addaudithook(die_while_saving)
    else:
        Graph.write = write_unless_publishing
    main(["build", "--model", "popular", "--similarity", "paper"])
