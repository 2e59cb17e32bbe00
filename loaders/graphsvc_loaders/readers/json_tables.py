"""Tables as JSON Lines, whose rows may each have other keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from graphsvc_loaders.readers import formats
from graphsvc_loaders.readers.batch import Batch
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.source import Record, Source, batched
from graphsvc_loaders.readers.tables import ColumnNames


@dataclass
class JsonTable(Source):
    def batches(self, report: FileReport) -> Iterator[Batch]:
        return batched(self._records(report))

    def _records(self, report: FileReport) -> Iterator[Record]:
        names = ColumnNames(self.table, self.options.renames)

        @lru_cache(maxsize=1024)
        def columns_of(keys: tuple[str, ...]) -> list[str | None]:
            columns = names.match(keys)
            for key, column in zip(keys, columns, strict=True):
                if column is None:
                    report.note(names.unknown_note(key))
            return columns

        line = 0
        for line, record in formats.json_lines(self.path, self.options.encoding, report.unreadable):
            cells = zip(columns_of(tuple(record)), record.values(), strict=True)
            yield line, self.table, {column: cell for column, cell in cells if column}
        if not line:
            report.note("the file has no rows")
