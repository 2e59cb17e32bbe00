"""Prometheus metrics, summed over the workers through files in PROMETHEUS_MULTIPROC_DIR."""

import time
from collections.abc import Iterable
from functools import cache

from prometheus_client import Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from graphsvc.domain.feed import Strategy
from graphsvc.snapshot.versions import Manifest

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
LATENCY = Histogram("graphsvc_request_seconds", "Time to answer.", ["operation"], buckets=BUCKETS)
ERRORS = Counter("graphsvc_errors", "Requests that met an error.", ["code"])
FEEDS = Counter("graphsvc_feeds", "Pages of recommendations served.", ["strategy"])
FEEDS_BY_STRATEGY = {strategy: FEEDS.labels(strategy.value) for strategy in Strategy}
ERRORS.labels("INTERNAL")  # so that an alert has a series to watch before the first error
_latency_of = cache(LATENCY.labels)


def count_request(operation: str, seconds: float, codes: Iterable[str]) -> None:
    _latency_of(operation).observe(seconds)
    for code in codes:
        ERRORS.labels(code).inc()


def count_feed(strategy: Strategy) -> None:
    FEEDS_BY_STRATEGY[strategy].inc()


class _Scrape:
    def __init__(self, ready: bool, manifest: Manifest | None) -> None:
        self._ready, self._manifest = ready, manifest

    def collect(self) -> Iterable[Metric]:
        totals = list(MultiProcessCollector(None).collect())
        yield from totals
        feeds = {
            sample.labels["strategy"]: sample.value
            for family in totals
            if family.name == "graphsvc_feeds"
            for sample in family.samples
        }
        served = sum(feeds.values())
        share = 1 - feeds.get(Strategy.PERSONALISED.value, 0) / served if served else 0
        yield GaugeMetricFamily("graphsvc_fallback_share", "Feeds since the start with no history.", share)
        yield GaugeMetricFamily("graphsvc_ready", "1 while /readyz is green.", self._ready)
        if manifest := self._manifest:
            age = GaugeMetricFamily("graphsvc_model_age_seconds", "Time since the build.", labels=["version", "model"])
            age.add_metric([manifest.version, manifest.model], time.time() - manifest.created_at)
            yield age


def exposition(ready: bool, manifest: Manifest | None) -> bytes:
    return generate_latest(_Scrape(ready, manifest))
