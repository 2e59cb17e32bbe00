"""A neighbourhood as py2neo objects, for notebooks. py2neo is at its end of life, so it only ever reads."""

from typing import TYPE_CHECKING

from graphsvc.domain.errors import MissingExtra, NotFound
from graphsvc.domain.interests import GraphKind
from graphsvc.domain.settings import Settings
from graphsvc.services.neighbourhood import neighbourhood
from graphsvc.services.runtime import Runtime
from graphsvc_cypher import query

if TYPE_CHECKING:
    from py2neo import Subgraph


def subgraph(
    user_id: str | None = None,
    topic_id: str | None = None,
    kind: GraphKind = GraphKind.ALL,
    depth: int = 1,
    limit: int = 100,
    settings: Settings | None = None,
) -> "Subgraph":
    """The users and topics around a start, with all their properties and the relationships among them."""
    try:
        import py2neo
    except ImportError:
        raise MissingExtra("notebook", "A py2neo subgraph") from None

    with Runtime(settings or Settings.from_env()) as runtime:
        found = neighbourhood(runtime, user_id, topic_id, kind, depth, limit)
        connection = runtime.graph.connection
    if not found or not found.nodes:
        raise NotFound(f"The graph has nothing around {user_id or topic_id!r}: check the id, and build first.")
    graph = py2neo.Graph(connection.uri, auth=(connection.username, connection.password), name=connection.database)
    rows = list(
        graph.query(
            query("directory/subgraph"),
            {
                "userIds": [node.id for node in found.nodes if node.kind == "user"],
                "topicIds": [node.id for node in found.nodes if node.kind == "topic"],
                "kinds": list({edge.kind for edge in found.edges}),
            },
        )
    )
    # Joined here, since py2neo's own to_subgraph() can give one node twice.
    nodes = {row["node"].identity: row["node"] for row in rows}
    relationships = [
        py2neo.Relationship(row["node"], link["kind"], nodes[link["end"]], **link["properties"])
        for row in rows
        for link in row["links"]
    ]
    return py2neo.Subgraph(nodes.values(), relationships)
