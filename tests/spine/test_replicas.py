"""Two servers with homes of their own, which share a Neo4j by routing and their versions by FTP."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

from graphsvc.pipeline.build import build
from graphsvc.services.runtime import Runtime
from graphsvc.snapshot.versions import Versions
from tests.api.calls import add_post, feed, give, ids
from tests.api.serving import eventually, serving
from tests.support import cli


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The URL of an FTP server on loopback."""
    handler = type("Handler", (FTPHandler,), {"authorizer": DummyAuthorizer()})
    handler.authorizer.add_user("graphsvc", "secret", str(tmp_path_factory.mktemp("store")), perm="elrdfmw")
    server, stopped = FTPServer(("127.0.0.1", 0), handler), threading.Event()

    def serve():
        while not stopped.is_set():
            server.ioloop.loop(0.05, blocking=False)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(serve)
        yield f"ftp://graphsvc:secret@127.0.0.1:{server.address[1]}/versions"
        stopped.set()
    server.close_all()


@pytest.fixture(scope="module")
def builder(built, store):
    routed = replace(built.settings.neo4j, uri=built.settings.neo4j.uri.replace("bolt://", "neo4j://"))
    with Runtime(replace(built.settings, neo4j=routed, snapshots=store)) as runtime:
        build(runtime, model="ease")
        yield runtime


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    return [tmp_path_factory.mktemp("replica") for _ in range(2)]


@pytest.fixture(scope="module")
def replicas(builder, store, homes):
    with (
        serving(replace(builder.settings, home=homes[0]), GRAPHSVC_SNAPSHOTS=store) as one,
        serving(replace(builder.settings, home=homes[1]), GRAPHSVC_SNAPSHOTS=store) as other,
    ):
        yield one, other


def test_replicas_serve_one_version_and_keep_none_at_home(builder, replicas, homes):
    one, other = (feed(replica, "u1") for replica in replicas)
    assert one == other
    assert (one["modelVersion"], one["strategy"]) == (builder.published_version(), "PERSONALISED")
    assert not any(path for home in homes for path in home.iterdir())


def test_a_write_through_one_replica_is_read_at_once_through_the_other(replicas):
    for turn in range(6):
        writer, reader = replicas[turn % 2], replicas[1 - turn % 2]
        add_post(writer, id=f"new{turn}", text="Fresh espresso", brandId="routed")
        assert ids(feed(reader, "u2", filter={"brandIds": ["routed"]})) == [f"new{turn}"]
        give(writer, "like", "u2", f"new{turn}")
        assert ids(feed(reader, "u2", filter={"brandIds": ["routed"]})) == []


def test_running_servers_switch_version_and_back_without_a_failed_request(builder, store, replicas):
    old, stopped = builder.published_version(), threading.Event()
    seen = [[] for _ in range(4)]

    def ask(client):
        while not stopped.wait(0.02):
            page = feed(replicas[client % 2], "u3", first=3)
            assert len(page["edges"]) == 3
            if seen[client][-1:] != [page["modelVersion"]]:
                seen[client].append(page["modelVersion"])

    def await_everyone(version):
        eventually(lambda: all(own[-1:] == [version] for own in seen) or any(each.done() for each in clients))

    with ThreadPoolExecutor(len(seen)) as pool:
        clients = [pool.submit(ask, client) for client in range(len(seen))]
        try:
            await_everyone(old)
            new = build(builder, model="popular").version
            await_everyone(new)
            cli(builder.settings, "models", "--rollback", "previous", GRAPHSVC_SNAPSHOTS=store)
            await_everyone(old)
        finally:
            stopped.set()
    assert [client.exception() for client in clients] == [None] * len(seen)
    assert seen == [[old, new, old]] * len(seen)


def test_erasures_through_either_replica_rewrite_the_shared_versions(builder, replicas):
    for replica, user in zip(replicas, ("u4", "u5"), strict=True):
        replica.data("mutation($id: ID!) { eraseUser(id: $id) { posts } }", id=user)
    for manifest in builder.versions.manifests():
        snapshot = builder.versions.open(manifest.version)
        snapshot.verify()
        assert [user in snapshot.users for user in ("u3", "u4", "u5")] == [True, False, False]


def test_threads_may_share_the_store(builder, store):
    versions, version = Versions(store), builder.published_version()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: "u3" in versions.open(version).users, range(16)))
