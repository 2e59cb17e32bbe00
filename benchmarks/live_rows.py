"""The rows that time requests: GraphQL beside baseline C, and the Cypher for Browser."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

import numpy as np
import results as row
from batch_rows import BASELINES
from product import GRAPHSVC, Installation, Server, serving
from results import Figure, Results
from traffic import ask, latencies, rate, repeat
from workload import BASELINE_C, CHANGES, FEATURES, LIKE, LOOKUPS, TOP_TEN, Requests

from graphsvc_cypher import ROOT

CLIENTS, WORKERS = 16, 2
BODIES_A_SECOND = 6000  # more than a server answers, so that no load goes through its requests twice
FEATURE_SECONDS = 1.0
WARM_UP_LOADS = 3


def product_server(built: Installation) -> AbstractContextManager[Server]:
    command = [*GRAPHSVC, "serve", "--port", "0", "--workers", str(WORKERS)]
    return serving(command, built.environment, built.home / "serve.log")


def baseline_c(results: Results, built: Installation, requests: Requests, seconds: int) -> None:
    connection = built.runtime.graph.connection
    login = {
        "NEO4J_URI": connection.uri,
        "NEO4J_USERNAME": connection.username,
        "NEO4J_PASSWORD": connection.password,
    }
    command = [sys.executable, str(BASELINES / "co_likes_api.py"), str(WORKERS)]
    with serving(command, built.environment | login, built.home / "baseline.log") as server:
        draw = partial(requests.bodies, BASELINE_C, seconds * BODIES_A_SECOND)
        _top_ten(results, server, draw, seconds, (row.C_MEDIAN, row.C_TAIL, row.C_RATE))


def feeds(results: Results, server: Server, requests: Requests, seconds: int) -> None:
    count = seconds * BODIES_A_SECOND

    def with_likes() -> list:
        mixed = requests.bodies(TOP_TEN, count)
        mixed[::10] = requests.bodies(LIKE, len(mixed[::10]))
        return mixed

    _top_ten(results, server, partial(requests.bodies, TOP_TEN, count), seconds, (row.MEDIAN, row.TAIL, row.RATE))
    _warm_up(server, with_likes, seconds)
    results.add(row.MIXED_RATE, Figure(rate(server, with_likes(), CLIENTS, seconds), "a second", server.memory.peak))
    for name, operation in LOOKUPS.items():
        with results.attempt(name):
            rate(server, requests.bodies(operation, count // 4), WORKERS * 2, max(1, seconds // 4))
            times = latencies(server, requests.bodies(operation, count // 4), _half(seconds))
            results.add(row.tail_of(name), Figure(1000 * np.percentile(times, 95), "ms"))


def features(results: Results, server: Server, requests: Requests) -> None:
    for name, operation in (FEATURES | CHANGES).items():
        _time(results, f"GraphQL: {name}", lambda text=operation: ask(server, requests.bodies(text, 1)[0]))


def cypher(results: Results, built: Installation, requests: Requests) -> None:
    for path in sorted((ROOT / "explore").glob("*.cypher")):
        run = partial(built.runtime.graph.run_text, path.read_text(encoding="utf-8"))
        _time(results, f"Cypher: {path.stem}", lambda run=run: run(requests.variables()))


def _top_ten(
    results: Results, server: Server, draw: Callable[[], list], seconds: int, names: tuple[str, str, str]
) -> None:
    _warm_up(server, draw, seconds)
    times = 1000 * latencies(server, draw(), seconds)
    results.add(names[0], Figure(np.median(times), "ms"))
    results.add(names[1], Figure(np.percentile(times, 95), "ms"))
    results.add(names[2], Figure(rate(server, draw(), CLIENTS, seconds), "a second", server.memory.peak))


def _warm_up(server: Server, draw: Callable[[], list], seconds: int) -> None:
    """Until it is done, the JVM's compiler takes one of two cores."""
    for _ in range(WARM_UP_LOADS):
        rate(server, draw(), CLIENTS, seconds)


def _time(results: Results, name: str, call: Callable[[], object]) -> None:
    with results.attempt(name):
        first, *rest = repeat(call, FEATURE_SECONDS)
        results.add(name, Figure(1000 * np.median(rest), "ms", first=1000 * first))


def _half(seconds: int) -> int:
    return max(1, seconds // 2)
