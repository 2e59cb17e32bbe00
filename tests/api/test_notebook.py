import pytest

from graphsvc.domain.errors import NotFound
from graphsvc.notebook import subgraph


def test_a_notebook_gets_the_neighbourhood_that_the_api_shows(server, built, someone):
    graph = subgraph(user_id=someone, depth=2, limit=25, settings=built.settings)
    query = "query($id: ID!) { neighbourhood(userId: $id, depth: 2, limit: 25) { nodes { key } edges { kind } } }"
    shown = server.data(query, id=someone)["neighbourhood"]
    keys = [f"{'user' if node.has_label('User') else 'topic'}:{node['id']}" for node in graph.nodes]
    assert sorted(keys) == sorted(node["key"] for node in shown["nodes"])
    assert {type(link).__name__ for link in graph.relationships} == {edge["kind"] for edge in shown["edges"]}
    [start] = [node for node in graph.nodes if node["id"] == someone]
    assert start["textFeatures"]


def test_an_unknown_start_is_named(built):
    with pytest.raises(NotFound, match="nobody"):
        subgraph(user_id="nobody", settings=built.settings)
