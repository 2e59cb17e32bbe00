"""What every reader offers, and the reader of rows that come one record at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from graphsvc_loaders.readers.batch import MAX_CHARS, MAX_ROWS, Batch, Row
from graphsvc_loaders.readers.options import LoadOptions
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.tables import EVENTS, TABLES

Record = tuple[int, str, Row]  # line, table, cells


@dataclass
class Source:
    """A file or sheet. Making one checks its header, so that a load can refuse before it writes."""

    path: Path
    table: str  # the main one, which decides the order of loading
    options: LoadOptions

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def decimal_comma(self) -> bool:
        return False

    def batches(self, report: FileReport) -> Iterator[Batch]:
        """Unparsed cells under our column names. Each call reads from the start."""
        raise NotImplementedError


def batched(records: Iterable[Record]) -> Iterator[Batch]:
    """Within a stretch of records, deletions come last."""
    pending: defaultdict[str, list[Record]] = defaultdict(list)

    def flush() -> Iterator[Batch]:
        for table in (*TABLES, *EVENTS):
            if own := pending.pop(table, None):
                yield Batch.of(table, [record[0] for record in own], [record[2] for record in own])

    rows = chars = 0
    for record in records:
        pending[record[1]].append(record)
        rows += 1
        for cell in record[2].values():
            if isinstance(cell, str | list):
                chars += len(cell) * (1 if isinstance(cell, str) else 16)
        if rows >= MAX_ROWS or chars >= MAX_CHARS:
            yield from flush()
            rows = chars = 0
    yield from flush()
