"""Files into checked batches of rows, streamed. Nothing here knows the database."""

import csv
import gc
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphsvc_loaders.readers.batch import Batch
from graphsvc_loaders.readers.discovery import find_sources
from graphsvc_loaders.readers.options import DEFAULTS, LoadOptions
from graphsvc_loaders.readers.parsing import parsed
from graphsvc_loaders.readers.report import FileReport, LoadReport, Rejection

__all__ = [
    "DEFAULTS",
    "Batch",
    "LoadOptions",
    "LoadReport",
    "Paths",
    "check",
    "read_batches",
    "seldom_collecting",
]
log = logging.getLogger(__name__)
PROGRESS_SECONDS = 5
Paths = str | Path | Iterable[str | Path]


def read_batches(paths: Paths, options: LoadOptions, report: LoadReport) -> Iterator[Batch]:
    """A fault of a whole file, such as a missing column, raises BadInput before the first batch."""
    listed = [paths] if isinstance(paths, str | Path) else paths
    sources = find_sources(map(Path, listed), options, report.notes)
    with _rejection_list(options.rejects) as on_reject:
        for source in sources:
            file = FileReport(source.name, on_reject=on_reject)
            report.files.append(file)
            log.info("Reading %s", source.name)
            told = time.monotonic()
            for batch in parsed(source, file):
                yield batch
                if time.monotonic() - told > PROGRESS_SECONDS:
                    log.info("  %s rows", f"{file.read:,}")
                    told = time.monotonic()


def check(paths: Paths, options: LoadOptions = DEFAULTS) -> LoadReport:
    """Reads everything as a load would, and writes nothing."""
    report = LoadReport(dry_run=True)
    with seldom_collecting():
        for _ in read_batches(paths, options, report):
            pass
    return report


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Rows are millions of small objects with no cycles; looking for cycles would double the time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _rejection_list(path: Path | None) -> Iterator[Callable[[Rejection], object] | None]:
    if path is None:
        yield None
        return
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Rejection._fields)
        yield writer.writerow


def read_post_ids(path: Path) -> list[str]:
    """The `post_id` column of a file in any format that a load reads."""
    report = LoadReport()
    batches = read_batches(path, LoadOptions(table="posts"), report)
    ids = [id_ for batch in batches for id_ in batch["post_id"]]
    report.raise_if_rejected()
    return ids
