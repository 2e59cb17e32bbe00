"""Tests get a real Neo4j of their own, and never touch one that they merely found."""

import os

import pytest
from hypothesis import settings as hypothesis_settings

from graphsvc.cli import NO_SPINNING
from graphsvc.domain.settings import Connection, Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.services.runtime import Runtime
from graphsvc.store.graph import Graph

IMAGE = "neo4j:5.26.30-community"
hypothesis_settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

for name in [name for name in os.environ if name.startswith(("NEO4J_", "GRAPHSVC_"))]:
    del os.environ[name]
os.environ.update(NO_SPINNING)
# The servers here stop before Java's optimising compiler has earned back the processor time that it takes.
os.environ["JAVA_TOOL_OPTIONS"] = f"{os.environ.get('JAVA_TOOL_OPTIONS', '')} -XX:TieredStopAtLevel=1"


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=3).ping()
    except docker.errors.DockerException:
        return False


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """A Connection to a fresh server."""
    if docker_answers():
        from testcontainers.community.neo4j import Neo4jContainer

        with Neo4jContainer(IMAGE) as container:
            yield Connection(container.get_connection_url(), container.username, container.password)
    else:
        server = LocalNeo4j(tmp_path_factory.mktemp("database"))
        yield server.up().connection
        server.down()


def emptied(connection, home):
    """Settings for a new home and the test server, wiped."""
    graph = Graph(connection)
    graph.run_text("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS")
    graph.close()
    return Settings(home, connection)


@pytest.fixture
def runtime(neo4j_server, tmp_path):
    """An empty graph. It wipes the server, so it cannot share a module with `module_runtime`."""
    with Runtime(emptied(neo4j_server, tmp_path / "home")) as opened:
        yield opened


@pytest.fixture(scope="module")
def module_runtime(neo4j_server, tmp_path_factory):
    """A graph that starts empty and lasts for a whole test module."""
    with Runtime(emptied(neo4j_server, tmp_path_factory.mktemp("home"))) as opened:
        yield opened


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share built graphs, so a parallel run keeps each folder on one worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))
