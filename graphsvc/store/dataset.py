"""Reads all source data out of the graph, a bounded page at a time."""

from collections.abc import Iterator

from graphsvc.domain.assembly import assemble
from graphsvc.domain.dataset import Dataset
from graphsvc.store.graph import Graph

PAGE = 20_000


def read_dataset(graph: Graph) -> Dataset:
    topics = {row["id"]: row["label"] for row in graph.read("dataset/topics")}
    return assemble(paged(graph, "dataset/users"), paged(graph, "dataset/posts"), topics)


def paged(graph: Graph, name: str, size: int = PAGE) -> Iterator[list]:
    """Rows of a query that takes `$after` and `$size` and collects `rows`, each starting with its id."""
    after = ""
    while rows := graph.read(name, after=after, size=size)[0]["rows"]:
        yield from rows
        after = rows[-1][0]
