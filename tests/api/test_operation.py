"""A server with two workers and no key, on a Neo4j of its own that the tests may kill."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from graphsvc.domain.settings import Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.pipeline.build import build
from graphsvc.services.runtime import Runtime
from tests.api.calls import FEED, add_post, check_paging_while_liking, feed, feedback_query, give, ids
from tests.api.serving import eventually, serving
from tests.support import cli


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    local = LocalNeo4j(tmp_path_factory.mktemp("database"))
    local.up()
    yield local
    local.down()


@pytest.fixture(scope="module")
def own(database, tmp_path_factory):
    settings = Settings(tmp_path_factory.mktemp("home"), database.status().connection)
    with Runtime(replace(settings, sentence_model=None)) as runtime:
        yield runtime


@pytest.fixture(scope="module")
def local(own):
    with serving(own.settings, workers=2) as running:
        yield running


@pytest.fixture
def stocked(local):
    for number in range(4):
        add_post(local, id=f"p{number}", text=f"Post number {number}")
        give(local, "like", f"u{number}", "p0")
        give(local, "like", f"u{number}", f"p{number}")


def samples(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(item.name, *item.labels.values()): item.value for family in families for item in family.samples}


def test_feeds_work_before_any_build(local):
    check_paging_while_liking(local, "u1", "six")
    assert feed(local, "u1")["modelVersion"] is None
    assert local.error('{ user(id: "u1") { similarUsers { score } } }')[0] == "NOT_BUILT"


def test_other_sites_pages_cannot_call_it(local):
    def status(**headers):
        sent = {name.replace("_", "-"): value for name, value in headers.items()}
        return local.post("{ __typename }", headers=sent).status_code

    assert [status(), status(origin=local.url), status(host="localhost:8000")] == [200] * 3
    assert status(origin="https://other.example.com") == status(origin="null") == 403
    assert status(host="other.example.com", origin="http://other.example.com") == 403
    assert status(sec_fetch_site="cross-site") == 403


@pytest.mark.usefixtures("stocked")
def test_metrics_add_up_over_the_workers(local, own):
    version = build(own, model="ease").version
    before = samples(local)

    def ask(_):  # each on a new connection, so that both workers get some
        return local.post(FEED, {"id": "stranger"}, headers={"Connection": "close"})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, range(40)))
    local.error("{ nothing }")
    after = samples(local)
    grown = {name: value - before.get(name, 0) for name, value in after.items()}
    assert grown["graphsvc_feeds_total", "popular"] == 40
    assert grown["graphsvc_request_seconds_count", "Query.recommendations"] == 40
    assert grown["graphsvc_errors_total", "BAD_QUERY"] == 1
    assert 0 < after["graphsvc_fallback_share",] <= 1
    assert [name for name in after if name[0] == "graphsvc_model_age_seconds" and version in name]


@pytest.mark.usefixtures("stocked")
def test_a_damaged_snapshot_is_refused_until_the_next_build(local, own):
    whole = own.published_version() or build(own, model="ease").version
    folder, damaged = own.settings.home / "versions", "20200101-000000-dead"
    for path in (folder / whole).rglob("*.*"):
        copy = folder / damaged / path.relative_to(folder / whole)
        copy.parent.mkdir(parents=True, exist_ok=True)
        content = path.read_bytes()
        copy.write_bytes(content.replace(whole.encode(), damaged.encode()) if path.suffix == ".json" else content[:-30])
    own.graph.write("meta/publish", version=damaged)

    code, message = local.error(FEED, id="u1")
    assert (code, "graphsvc build" in message) == ("DAMAGED_SNAPSHOT", True)
    assert local.http.get("/readyz").status_code == 503
    assert "graphsvc build" in cli(own.settings, "serve", "--port", 0, status=1).stderr

    version = build(own, model="ease").version
    assert feed(local, "u1")["modelVersion"] == version
    assert local.http.get("/readyz").json() == {"ready": True, "version": version}


def test_a_database_that_hangs_gives_a_timeout(own, database):
    neo4j = psutil.Process(database.status().pid)
    with serving(own.settings, GRAPHSVC_MAX_SECONDS="3") as server, ThreadPoolExecutor(1) as pool:
        neo4j.suspend()
        try:
            ready = pool.submit(server.http.get, "/readyz")
            assert server.error(FEED, id="u1")[0] in ("TIMEOUT", "UNAVAILABLE")
            assert ready.result().status_code == 503
        finally:
            neo4j.resume()
        assert eventually(lambda: "errors" not in server.post(FEED, {"id": "u1"}).json())


@pytest.mark.usefixtures("stocked")
def test_it_outlives_neo4j_with_every_acknowledged_like(local, own, database):
    acknowledged, codes, numbers, paused = [], set(), count(), threading.Event()

    def work():
        while not paused.is_set():
            user = f"fan{next(numbers)}"
            liked = local.post(feedback_query("like"), {"user": user, "post": "p1"}).json()
            if "errors" not in liked:
                acknowledged.append(user)
            for body in (liked, local.post(FEED, {"id": user}).json()):
                codes.update(error["extensions"]["code"] for error in body.get("errors", ()))

    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(work) for _ in range(4)]
        try:
            eventually(lambda: len(acknowledged) > 50)
            psutil.Process(database.status().pid).kill()
            eventually(lambda: codes and local.http.get("/readyz").status_code == 503)
        finally:
            paused.set()
    assert [client.result() for client in clients] == [None] * 4
    assert codes == {"UNAVAILABLE"}
    assert "Neo4j" in local.error(FEED, id="u1")[1]
    assert (local.http.get("/healthz").status_code, samples(local)["graphsvc_ready",]) == (200, 0)

    database.up()
    eventually(lambda: local.http.get("/readyz").status_code == 200)
    fans = own.graph.run_text("MATCH (u:User)-[:LIKED]->(:Post {id: 'p1'}) RETURN u.id AS id")
    assert set(acknowledged) <= {fan["id"] for fan in fans}
    eventually(lambda: "errors" not in local.post(FEED, {"id": "u1"}).json())
    assert "p1" not in ids(feed(local, acknowledged[-1]))


def test_shutdown_answers_the_request_in_flight(own):
    waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
    with serving(own.settings) as server, ThreadPoolExecutor(1) as pool:
        workers = psutil.Process(server.process.pid).children()
        with own.graph.driver.session() as session, session.begin_transaction() as holder:
            holder.run("MATCH (m:Meta {id: 'graph'}) SET m.held = true REMOVE m.held").consume()
            in_flight = pool.submit(add_post, server, id="last", text="Just in time")
            eventually(lambda: own.graph.run_text(waiting))
            server.process.terminate()
            eventually(lambda: not any(map(_listens, workers)))
        assert in_flight.result()["id"] == "last"
        assert server.process.wait(60) == 0
        assert "worker stopped" in server.log()
        with pytest.raises(httpx.TransportError):
            server.http.get("/healthz")


def _listens(process):
    return any(connection.status == psutil.CONN_LISTEN for connection in process.net_connections())
