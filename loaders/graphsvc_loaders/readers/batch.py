"""Rows on their way in, held as columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

Row = dict[str, Any]
MAX_ROWS = 10_000
MAX_CHARS = 4_000_000


@dataclass(frozen=True)
class Batch:
    """Once parsed, None is a value that was not given; it never replaces a stored one."""

    table: str
    lines: Sequence[int]
    columns: dict[str, Sequence[Any]]

    @classmethod
    def of(cls, table: str, lines: Sequence[int], rows: Sequence[Row]) -> "Batch":
        names = dict.fromkeys(name for row in rows for name in row)
        return cls(table, lines, {name: [row.get(name) for row in rows] for name in names})

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> Sequence[Any]:
        return self.columns.get(name) or [None] * len(self)

    def where(self, keep: Iterable[object]) -> "Batch":
        marks = list(keep)
        if all(marks):
            return self
        columns: dict[str, Sequence[Any]] = {
            name: list(compress(values, marks)) for name, values in self.columns.items()
        }
        return Batch(self.table, list(compress(self.lines, marks)), columns)

    def rows(self) -> Iterator[Row]:
        """Each row's given values."""
        for values in zip(*self.columns.values(), strict=True):
            yield {name: value for name, value in zip(self.columns, values, strict=True) if value is not None}
