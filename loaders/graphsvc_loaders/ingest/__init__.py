"""Files into the graph. Each batch is one transaction and safe to repeat, so a killed load can run again."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from graphsvc.domain.names import erased_hash
from graphsvc.store.graph import Graph
from graphsvc_loaders.ingest import deletions, likes, posts, profiles
from graphsvc_loaders.ingest.spool import LikeSpool
from graphsvc_loaders.ingest.step import Aftermath, Step
from graphsvc_loaders.readers import (
    DEFAULTS,
    PROGRESS_SECONDS,
    Batch,
    LoadOptions,
    LoadReport,
    Paths,
    check,
    read_batches,
    seldom_collecting,
)
from graphsvc_loaders.readers.batch import MAX_ROWS

__all__ = ["LoadOptions", "LoadReport", "load"]
log = logging.getLogger(__name__)
Forget = Callable[[list[str], list[str]], object]
MAX_UNFORGOTTEN = 100_000
WRITERS: dict[str, Callable[[Step, Batch], None]] = {
    "erased": deletions.write_erased,
    "users": profiles.write_users,
    "brands": profiles.write_brands,
    "posts": posts.write_posts,
    "interests": profiles.write_interests,
    "unlikes": likes.write_unlikes,
    "dismissals": likes.write_dismissals,
    "deleted_users": deletions.delete_users,
    "deleted_posts": deletions.delete_posts,
    "deleted_likes": deletions.delete_likes,
}


def load(graph: Graph, paths: Paths, options: LoadOptions = DEFAULTS, forget: Forget | None = None) -> LoadReport:
    """Good rows load whatever the others are; the report tells of the rest.

    `forget(users, posts)` is told of those whom the load erased or barred from profiling.
    """
    if options.dry_run:
        return check(paths, options)
    report = LoadReport()
    with (
        seldom_collecting(),
        closing(LikeSpool()) as spool,
        closing(_Writer(graph, report, forget)) as writer,
    ):
        new_tombstones = False
        for batch in read_batches(paths, options, report):
            if new_tombstones and batch.table != "erased":
                writer.apply_tombstones()
            new_tombstones = batch.table == "erased"
            batch = replace(batch, columns=batch.columns | {"file": [len(report.files) - 1] * len(batch)})
            if batch.table == "likes":
                if not spool.rows and len(batch) == MAX_ROWS:
                    writer.submit(likes.rehearse_likes)
                spool.add(batch)
            else:
                writer.write(batch)
        if new_tombstones:
            writer.apply_tombstones()
        for batch in _with_progress(spool):
            writer.submit(likes.likes_writer(batch))
    return report


class _Writer:
    """Writes one batch on another thread while the next is read."""

    def __init__(self, graph: Graph, report: LoadReport, forget: Forget | None) -> None:
        self._graph, self._report, self._forget = graph, report, forget
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[Step] | None = None
        self._aftermath = Aftermath()

    def write(self, batch: Batch) -> None:
        self.submit(lambda step: WRITERS[batch.table](step, batch))

    def submit(self, write: Callable[[Step], None]) -> None:
        self._wait()
        self._running = self._thread.submit(Step.commit, self._graph, write)

    def apply_tombstones(self) -> None:
        self._wait()
        for batch in deletions.covered_by_tombstones(self._graph):
            self.write(batch)

    def close(self) -> None:
        with self._thread:
            self._wait()
        self._settle()

    def _wait(self) -> None:
        running, self._running = self._running, None
        if running is None:
            return
        step, due = running.result(), self._aftermath
        for (file, reason), rows in step.skipped.items():
            self._report.files[file].skip(reason, rows)
        due.erased += step.aftermath.erased
        due.barred += step.aftermath.barred
        due.posts += step.aftermath.posts
        if len(due.erased) + len(due.barred) + len(due.posts) > MAX_UNFORGOTTEN:
            self._settle()

    def _settle(self) -> None:
        due, self._aftermath = self._aftermath, Aftermath()
        if self._forget and (due.erased or due.barred or due.posts):
            self._forget(due.erased + due.barred, due.posts)
        for id_ in due.erased:
            self._graph.write("people/finish_erasure", hash=erased_hash("user", id_))


def _with_progress(spool: LikeSpool) -> Iterator[Batch]:
    done, told = 0, time.monotonic()
    for batch in spool.batches():
        yield batch
        done += len(batch)
        if time.monotonic() - told > PROGRESS_SECONDS:
            log.info("Writing likes: %s of %s", f"{done:,}", f"{spool.rows:,}")
            told = time.monotonic()
