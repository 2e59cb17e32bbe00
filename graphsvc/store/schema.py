"""Brings a database to this release's schema."""

import time

from neo4j.exceptions import Neo4jError

from graphsvc.domain.errors import DatabaseUnavailable, GraphsvcError
from graphsvc.store.graph import Graph
from graphsvc_cypher import migrations

ATTEMPTS = 5


def migrate(graph: Graph) -> None:
    meta = graph.read("meta/read")
    stored, steps = (meta[0]["schema"] or 0) if meta else 0, migrations()
    if stored > max(steps):
        raise GraphsvcError(
            f"This database has schema version {stored}, from a newer graphsvc; "
            f"this release knows up to {max(steps)}. Upgrade graphsvc."
        )
    for number, statements in steps.items():
        if number > stored:
            for statement in statements:
                _apply(graph, statement)
            graph.write("meta/set_schema", schema=number)


def _apply(graph: Graph, statement: str) -> None:
    """Two processes that change the schema at once can deadlock or collide; the loser tries again."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            graph.run_text(statement)
            return
        except (DatabaseUnavailable, Neo4jError):
            if attempt == ATTEMPTS:
                raise
            time.sleep(0.2 * attempt)
