"""graphsvc as a user runs it: the real command, in a home and a local Neo4j of its own."""

import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.settings import Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.services.runtime import Runtime

GRAPHSVC = (sys.executable, "-m", "graphsvc")
# These would lead a benchmark to someone's real data, or lock it out of its own server.
NOT_INHERITED = ("NEO4J_", "GRAPHSVC_SNAPSHOTS", "GRAPHSVC_API_KEY", "GRAPHSVC_TOKEN_SECRET")
ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+")
START_SECONDS = 600


class Failed(GraphsvcError):
    """Something under measurement did not do its job, so its time would mean nothing."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak: int  # bytes


class PeakMemory:
    """Samples the resident memory of a process and its children, for as long as it runs."""

    def __init__(self, pid: int) -> None:
        self.peak = 0
        threading.Thread(target=self._sample, args=(psutil.Process(pid),), daemon=True).start()

    def _sample(self, process: psutil.Process) -> None:
        pause = 0.02
        while process.is_running():
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                self.peak = max(self.peak, sum(member.memory_info().rss for member in family))
            time.sleep(pause := min(pause * 1.3, 0.5))


@dataclass(frozen=True)
class Server:
    address: str
    memory: PeakMemory


@dataclass(frozen=True)
class Installation:
    home: Path
    runtime: Runtime

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        return inherited | {"GRAPHSVC_HOME": str(self.home)}

    def run(self, *arguments: object) -> Cost:
        """What the command prints goes to `commands.log` in the home."""
        words, log = [str(word) for word in arguments], self.home / "commands.log"
        with log.open("a") as output:
            print("$ graphsvc", *words, file=output, flush=True)
            started = time.perf_counter()
            with subprocess.Popen([*GRAPHSVC, *words], env=self.environment, stdout=output, stderr=output) as run:
                memory, status = PeakMemory(run.pid), run.wait()
            seconds = time.perf_counter() - started
        if status:
            raise Failed(f"`graphsvc {words[0]}` ended with status {status}: {_last_line(log)}")
        return Cost(seconds, memory.peak)


@contextmanager
def installation(home: Path, database: type[LocalNeo4j] = LocalNeo4j) -> Iterator[Installation]:
    """The database is up and has its schema before anything is timed."""
    server = database(home)
    try:
        with Runtime(Settings(home.resolve(), server.up().connection)) as runtime:
            yield Installation(home.resolve(), runtime)
    finally:
        server.down()


@contextmanager
def serving(command: Sequence[str], environment: Mapping[str, str], log: Path) -> Iterator[Server]:
    """Runs a server that prints its loopback address."""
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as run,
    ):
        try:
            memory, deadline = PeakMemory(run.pid), time.monotonic() + START_SECONDS
            while not (found := ADDRESS.search(log.read_text())):
                if run.poll() is not None or time.monotonic() > deadline:
                    raise Failed(f"A server did not start: {_last_line(log)}")
                time.sleep(0.1)
            yield Server(found[0], memory)
        finally:
            run.terminate()


def _last_line(log: Path) -> str:
    return log.read_text(errors="replace").strip().rpartition("\n")[2]
