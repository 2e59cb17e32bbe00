import threading
from concurrent.futures import ThreadPoolExecutor

from graphsvc.services.runtime import Runtime
from graphsvc_cypher import migrations
from tests.support import cli

SCHEMA = "SHOW INDEXES YIELD name, type, owningConstraint WHERE type <> 'LOOKUP' RETURN * ORDER BY name"
LATEST = max(migrations())


def test_a_database_from_a_newer_release_is_refused_and_left_as_it_is(runtime):
    runtime.graph.write("meta/set_schema", schema=LATEST + 1)
    assert "Upgrade graphsvc" in cli(runtime.settings, "models", status=1).stderr
    assert runtime.graph.read("meta/read")[0]["schema"] == LATEST + 1


def test_first_migrations_at_once_give_one_whole_schema(runtime):
    graph, together = runtime.graph, threading.Barrier(4)
    whole = graph.run_text(SCHEMA)
    for index in whole:
        graph.run_text(f"DROP {'CONSTRAINT' if index['owningConstraint'] else 'INDEX'} {index['name']}")
    graph.run_text("MATCH (m:Meta) DELETE m")

    def start(_):
        together.wait()
        Runtime(runtime.settings).close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    assert graph.run_text(SCHEMA) == whole != []
    assert graph.read("meta/read") == [{"schema": LATEST, "version": None, "catalogue": 0}]
