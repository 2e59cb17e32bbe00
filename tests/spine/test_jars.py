"""Downloads, from a Maven repository on loopback into a private cache."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from jgo.maven import _core as maven

from graphsvc.domain.errors import DatabaseUnavailable
from graphsvc.localdb.jars import ensure_jars

JARS = {"org.example:core:1.0": b"core" * 9000, "org.example:native:2.0:linux": b"native" * 9000}
FILES = dict(zip(("core-1.0.jar", "native-2.0-linux.jar"), JARS.values(), strict=True))


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        if name not in self.server.files:
            self.send_error(404)
            return
        self.server.asked.append(name)
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[name])))
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, *_):
        """Keeps the test's output clean."""


@pytest.fixture
def repository(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.files, server.asked = dict(FILES), []
        monkeypatch.setattr(maven, "DEFAULT_REMOTE_REPOS", {"test": f"http://127.0.0.1:{server.server_port}"})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(repository, tmp_path):
    sums = tmp_path / "jars.sha256"
    sums.write_text("".join(f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, content in JARS.items()))
    return lambda: ensure_jars(sums, tmp_path / "cache")


def cached(tmp_path):
    return sorted(path.read_bytes() for path in (tmp_path / "cache").rglob("*.jar"))


def test_commands_at_once_download_each_jar_once(fetch, repository):
    with ThreadPoolExecutor(3) as pool:
        for jars in pool.map(lambda _: fetch(), range(3)):
            assert [jar.read_bytes() for jar in jars] == list(JARS.values())
    assert sorted(repository.asked) == sorted(FILES)


def test_only_a_corrupt_jar_is_fetched_again(fetch, repository, tmp_path):
    fetch()[0].write_bytes(b"rot!" * 9000)
    repository.asked.clear()
    fetch()
    assert repository.asked == ["core-1.0.jar"]
    assert cached(tmp_path) == sorted(JARS.values())


@pytest.mark.parametrize(
    ("sent", "message"),
    [(b"core" * 4000, "Run the command again"), (b"fake" * 9000, "SHA-256"), (None, "Could not download")],
    ids=["cut off", "wrong sum", "missing"],
)
def test_a_bad_download_is_refused_and_the_next_run_mends_it(fetch, repository, tmp_path, sent, message):
    repository.files = {name: content for name, content in (FILES | {"core-1.0.jar": sent}).items() if content}
    with pytest.raises(DatabaseUnavailable, match=message):
        fetch()
    assert set(cached(tmp_path)) <= {FILES["native-2.0-linux.jar"]}
    repository.files = FILES
    fetch()
    assert cached(tmp_path) == sorted(JARS.values())


def test_what_a_killed_download_left_is_cleared(fetch, tmp_path):
    left = tmp_path / "cache" / "neo4j-jars" / "downloading" / "org" / "example" / "core" / "1.0"
    left.mkdir(parents=True)
    (left / "core-1.0.jar").write_bytes(b"co")
    fetch()
    assert cached(tmp_path) == sorted(JARS.values())
