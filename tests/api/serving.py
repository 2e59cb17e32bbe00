"""A real `graphsvc serve` on a free port, for tests."""

import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support import spawn

START_SECONDS = 180
PATIENT = {"GRAPHSVC_MAX_SECONDS": "50"}  # a new Neo4j on a busy machine is slow to plan its first queries


class Server:
    def __init__(self, process, url, log_path, key):
        self.process, self.url, self.key, self._log_path = process, url, key, log_path
        self.http = httpx.Client(base_url=url, timeout=60, trust_env=False)

    def post(self, query, variables=None, token=None, headers=None):
        """The HTTP response. The service key is sent unless a token is given."""
        secret = token or self.key
        sent = {"Authorization": f"Bearer {secret}"} if secret else {}
        return self.http.post("/graphql", json={"query": query, "variables": variables}, headers=sent | (headers or {}))

    def data(self, query, token=None, **variables):
        """The data of a request that must succeed."""
        body = self.post(query, variables, token).json()
        assert "errors" not in body, body["errors"]
        return body["data"]

    def error(self, query, token=None, **variables):
        """The code and message of a request that must fail."""
        body = self.post(query, variables, token).json()
        assert "errors" in body, body
        return body["errors"][0]["extensions"]["code"], body["errors"][0]["message"]

    def log(self):
        return self._log_path.read_text()


@contextmanager
def serving(settings, workers=1, **env):
    """Serves these settings until the block ends. `env` holds further variables, such as GRAPHSVC_API_KEY."""
    with tempfile.TemporaryDirectory() as folder:
        log_path = Path(folder, "serve.log")
        with log_path.open("w") as log:
            arguments = ("serve", "--port", 0, "--workers", workers)
            process = spawn(settings, *arguments, env=PATIENT | env, stdin=subprocess.DEVNULL, stderr=log)
        try:
            server = Server(process, _announced(process, log_path), log_path, env.get("GRAPHSVC_API_KEY"))
            with server.http:
                yield server
        finally:
            process.terminate()
            process.wait(60)


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def _announced(process, log_path):
    def address():
        assert process.poll() is None, log_path.read_text()
        return re.search(r"GraphQL at (\S+)/graphql", log_path.read_text())

    return eventually(address, START_SECONDS)[1]
