import json
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from graphsvc.domain.errors import DatabaseUnavailable
from graphsvc.domain.settings import Connection, Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.services.runtime import Runtime
from graphsvc.store.graph import Graph
from tests.api.serving import eventually
from tests.spine.sockets import listening
from tests.support import cli, spawn


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    home = tmp_path_factory.mktemp("a home é")
    yield Settings(home)
    LocalNeo4j(home).down()


@pytest.fixture(scope="module")
def started(settings):
    """What each of two commands printed, which both started a new home's server."""
    commands = [spawn(settings, "db", "up", "--json", stdout=subprocess.PIPE) for _ in range(2)]
    return [json.loads(command.communicate()[0]) for command in commands]


@pytest.fixture
def database(settings, started):
    return LocalNeo4j(settings.home)


def test_two_commands_at_once_start_one_server(settings, started, database):
    flag = f"--home-dir={database.folder}"
    servers = [each.pid for each in psutil.process_iter(["cmdline"]) if flag in (each.info["cmdline"] or ())]
    assert servers == [database.status().pid]
    assert started[0] == started[1] == json.loads(cli(settings, "db", "status", "--json").stdout)


def test_what_is_printed_leads_to_bolt_and_browser(settings, started):
    facts = started[0]
    graph = Graph(Connection(facts["uri"], facts["username"], facts["password"]))
    assert graph.run_text("RETURN 1 AS one") == [{"one": 1}]
    graph.close()
    assert "Neo4j Browser" in httpx.get(facts["browser"], trust_env=False, timeout=60).text
    plain = cli(settings, "db", "status").stdout
    assert all(facts[name] in plain for name in ("uri", "username", "password", "browser"))


def test_it_is_private(database):
    address = database.status()
    server = psutil.Process(address.pid)
    assert {port for _, port in listening(server)} == {address.bolt_port, address.http_port}
    assert all(host.is_loopback for host, _ in listening(server))
    assert address.password not in " ".join(server.cmdline())
    assert database.folder.stat().st_mode & 0o077 == 0
    with pytest.raises(DatabaseUnavailable, match="NEO4J_PASSWORD"):
        Runtime(Settings(database.folder, Connection(address.connection.uri, password="neo4j")))


def test_a_stale_process_id_misleads_no_command_and_the_data_stays(settings, database):
    with Runtime(settings) as runtime:
        runtime.graph.run_text("CREATE (:User {id: 'kept'})")
    before = database.status()
    psutil.Process(before.pid).send_signal(signal.SIGKILL)
    eventually(lambda: database.status() is None)
    assert json.loads(cli(settings, "db", "status", "--json", status=1).stdout) == {"running": False}

    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        state = database.folder / "server.json"
        state.write_text(json.dumps(json.loads(state.read_text()) | {"pid": other.pid}))
        assert "graphsvc db up" in cli(settings, "db", "status", status=1).stderr
        assert "not running" in cli(settings, "db", "down").stderr
        result = cli(settings, "recommend", "--user", "kept")
        assert "Starting the local Neo4j" in result.stderr
        assert "There is no user" not in result.stderr
        assert other.poll() is None
        other.communicate(b"\n")
    assert database.status().password == before.password


def test_down_stops_it_and_may_be_repeated(settings, database):
    database.up()
    assert "Stopped" in cli(settings, "db", "down").stderr
    assert database.status() is None
    assert json.loads(cli(settings, "db", "down", "--json").stdout) == {"running": False}
