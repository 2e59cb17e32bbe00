import re
import select
import signal
import socket
import subprocess
from types import SimpleNamespace

import pytest

from graphsvc.domain.settings import Connection, Settings
from graphsvc.localdb.server import LocalNeo4j
from tests.api.serving import PATIENT, Server, eventually
from tests.support import cli, spawn

ARGUMENTS = ("demo", "--users", 100, "--port", 0, "--workers", 1)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Started by someone who has a home, a version store and a Neo4j of their own."""
    home, store, logs = (tmp_path_factory.mktemp(name) for name in ("home", "store", "logs"))
    out, err = logs / "out", logs / "err"
    with socket.create_server(("127.0.0.1", 0)) as their_neo4j, out.open("w") as stdout, err.open("w") as stderr:
        settings = Settings(home, Connection(f"bolt://127.0.0.1:{their_neo4j.getsockname()[1]}"))
        variables = PATIENT | {"GRAPHSVC_SENTENCE_MODEL": "none", "GRAPHSVC_SNAPSHOTS": str(store)}
        process = spawn(settings, *ARGUMENTS, env=variables, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        database = LocalNeo4j(settings.for_demo(100).home)
        try:
            eventually(lambda: "paste" in out.read_text() or process.poll() is not None, 600)
            assert process.poll() is None, err.read_text()
            printed = out.read_text()
            server = Server(process, re.search(r"(\S+)/graphql", printed)[1], err, None)
            with server.http:
                yield SimpleNamespace(
                    server=server,
                    printed=printed,
                    query=printed.partition("paste:")[2],
                    settings=settings,
                    store=store,
                    their_neo4j=their_neo4j,
                    database=database,
                )
        finally:
            process.terminate()
            process.wait(120)
            database.down()


def test_its_query_and_addresses_work_and_the_data_is_called_generated(demo):
    user = demo.server.data(demo.query)["user"]
    assert user["recommendations"]["strategy"] == "PERSONALISED"
    assert len(user["recommendations"]["edges"]) == 3
    assert user["interests"]
    assert "<html" in demo.server.http.get("/").text
    assert demo.database.status().browser in demo.printed
    assert "generated data" in demo.printed
    assert "None of it is real" in demo.server.log()


def test_it_touches_nothing_of_the_user_s(demo):
    assert [path.name for path in demo.settings.home.iterdir()] == ["demo-100"]
    assert list(demo.store.iterdir()) == []
    waiting_connections = select.select([demo.their_neo4j], [], [], 0)[0]
    assert waiting_connections == []


def test_a_second_demo_leaves_the_first_running(demo):
    taken_port = demo.server.url.rpartition(":")[2]
    assert "already running" in cli(demo.settings, *ARGUMENTS, "--port", taken_port, status=1).stderr
    assert demo.server.data(demo.query)["user"]


def test_ctrl_c_stops_its_database_too(demo):
    demo.server.process.send_signal(signal.SIGINT)
    assert demo.server.process.wait(120) == 0
    assert demo.database.status() is None
    assert "leaked" not in demo.server.log()
