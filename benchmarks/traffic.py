"""GraphQL load from wrk, for a bounded time, on a server that the benchmark started."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from product import Failed, Server

SCRIPT = Path(__file__).with_name("traffic.lua")
PATIENCE = 120
MOST_CALLS = 50
Body = dict[str, object]


def ask(server: Server, body: Body) -> dict:
    """The data of one answer. An error, or a null at the top, is a failure."""
    request = Request(f"{server.address}/graphql", json.dumps(body).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
        answer = json.load(response)
    if answer.get("errors") or None in answer["data"].values():
        raise Failed(json.dumps(answer)[:300])
    return answer["data"]


def latencies(server: Server, bodies: Sequence[Body], seconds: int) -> np.ndarray:
    """Of one client's requests, in seconds."""
    return _wrk(server, bodies, 1, seconds)[0]


def rate(server: Server, bodies: Sequence[Body], clients: int, seconds: int) -> float:
    answered, duration = _wrk(server, bodies, clients, seconds)
    return len(answered) / duration


def repeat(call: Callable[[], object], seconds: float) -> list[float]:
    """How long each call takes: at least two, then until the time is up."""
    times: list[float] = []
    while len(times) < 2 or (sum(times[1:]) < seconds and len(times) < MOST_CALLS):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return times


def _wrk(server: Server, bodies: Sequence[Body], clients: int, seconds: int) -> tuple[np.ndarray, float]:
    ask(server, bodies[-1])  # also waits for what an earlier load left running
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(json.dumps(body) + "\n" for body in bodies)
        file.flush()
        options = ["-t1", f"-c{clients}", f"-d{seconds}s", f"--timeout={PATIENCE}s", f"--script={SCRIPT}"]
        command = ["wrk", *options, server.address, "--", file.name]
        run = subprocess.run(command, capture_output=True, text=True, timeout=seconds + PATIENCE)
    if run.returncode:
        raise Failed(f"wrk: {run.stderr}")
    found = json.loads(run.stdout.splitlines()[-1])
    if found["failures"] or not found["latencies"]:
        raise Failed(f"{found['failures']} failures and {len(found['latencies'])} answers: {run.stderr[:300]}")
    return np.array(found["latencies"]), found["seconds"]
