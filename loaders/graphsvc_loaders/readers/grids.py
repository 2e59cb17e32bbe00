"""Tables with a header: CSV, TSV, Excel and Parquet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.readers import formats
from graphsvc_loaders.readers.batch import MAX_CHARS, MAX_ROWS, Batch
from graphsvc_loaders.readers.cells import STRAY_BYTE, is_blank
from graphsvc_loaders.readers.formats import Line, OnError
from graphsvc_loaders.readers.options import LoadOptions
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.source import Source
from graphsvc_loaders.readers.tables import ColumnNames

HEADER_LINES = 30  # how far down a header may lie
STEP = 250  # rows between checks of a batch's size


class Grid(NamedTuple):
    """One way to cut a file into cells."""

    lines: Callable[[OnError], Iterator[Line]]
    delimiter: str | None = None
    sheet: str | None = None


@dataclass
class GridSource(Source):
    grid: Grid
    header: Line
    columns: list[str | None]

    @property
    def name(self) -> str:
        return f"{self.path} [{self.grid.sheet}]" if self.grid.sheet else str(self.path)

    @property
    def decimal_comma(self) -> bool:
        return self.grid.delimiter == ";"

    def batches(self, report: FileReport) -> Iterator[Batch]:
        names = ColumnNames(self.table, self.options.renames)
        for name, column in zip(self.header[1], self.columns, strict=True):
            if column is None and not is_blank(name):
                report.note(names.unknown_note(name))
        rows = self._rows(report)
        while block := _next_block(rows):
            lines, cells = zip(*block, strict=True)
            columns = zip(self.columns, zip(*cells, strict=False), strict=False)
            yield Batch(self.table, lines, {column: values for column, values in columns if column})

    def _rows(self, report: FileReport) -> Iterator[Line]:
        start, names = self.header
        width = max(place for place, name in enumerate(names, 1) if not is_blank(name))
        key = next(place for place, column in enumerate(self.columns) if column)

        def on_error(line: int, cause: str) -> None:
            if line > start:
                report.unreadable(line, cause)

        for row in self.grid.lines(on_error):
            line, cells = row
            if line <= start:
                if line < start and not all(map(is_blank, cells)):
                    report.note(f"passed over what is above the header on line {start}")
                continue
            if len(cells) == width and cells[key] and cells[key] != names[key]:
                yield row
            elif all(map(is_blank, cells)) or list(cells) == list(names):  # joined files repeat the header
                continue
            elif self.grid.delimiter and (len(cells) < width or not all(map(is_blank, cells[width:]))):
                cure = "quote cells that hold the separator" if len(cells) > width else "add the missing ones"
                report.unreadable(line, f"the header has {width} cells and this row {len(cells)}; {cure}")
            else:
                yield line, [*cells, *[None] * width][:width]


def grids_of(path: Path, options: LoadOptions) -> list[Grid]:
    suffix = formats.suffix_of(path)
    if suffix == ".parquet":
        return [Grid(lambda _: formats.parquet(path))]
    if suffix == ".xlsx":
        return [Grid(partial(_sheet, path, name), sheet=name) for name in formats.sheet_names(path)]
    delimiters = "\t,;|" if suffix == ".tsv" else ",;\t|"
    return [Grid(partial(formats.delimited, path, options.encoding, mark), mark) for mark in delimiters]


def open_grid(path: Path, table: str, options: LoadOptions, grids: Sequence[Grid]) -> GridSource:
    """The header is the first line with the table's columns; the grid that shows the most of them wins."""
    names = ColumnNames(table, options.renames)
    found = []
    for grid in grids:
        for line in top_lines(grid):
            columns = names.match(line[1])
            if not names.missing(columns) and "\0" not in "".join(map(str, line[1])):  # as in UTF-16
                found.append((sum(map(bool, columns)), GridSource(path, table, options, grid, line, columns)))
                break
    if not found:
        raise _no_header(path, names, grids)
    source = max(found, key=itemgetter(0))[1]
    for column in filter(None, source.columns):
        if source.columns.count(column) > 1:
            raise BadInput(f"{source.name} has two columns for {column}; remove or rename one.")
    return source


def top_lines(grid: Grid) -> list[Line]:
    return list(islice(grid.lines(formats.ignore), 1 if grid[1:] == (None, None) else HEADER_LINES))


def _sheet(path: Path, name: str, _: OnError) -> Iterator[Line]:
    return formats.sheet_rows(path, name)


def _next_block(rows: Iterator[Line]) -> list[Line]:
    block: list[Line] = []
    chars = 0
    while len(block) < MAX_ROWS and chars < MAX_CHARS and (step := list(islice(rows, STEP))):
        block += step
        chars += _size(step)
    return block


def _size(rows: list[Line]) -> int:
    try:
        return sum(map(len, map("".join, map(itemgetter(1), rows))))
    except TypeError:  # typed cells
        return sum(len(str(cells)) for _, cells in rows)


def _no_header(path: Path, names: ColumnNames, grids: Sequence[Grid]) -> BadInput:
    lines = [cells for grid in grids for _, cells in top_lines(grid) if not all(map(is_blank, cells))]
    if not lines:
        return BadInput(f"{path} is empty or cannot be read; save it again, with a header, or remove it.")
    cells: Sequence[Any] = max(lines, key=lambda cells: (sum(map(bool, names.match(cells))), len(cells)))
    if STRAY_BYTE.search(start := "".join(map(str, lines[0]))) or "\0" in start:
        return BadInput(f"{path} is not UTF-8 text; save it as UTF-8, or name its --encoding, as in utf-16.")
    return names.lacking(path, cells, names.missing(names.match(cells)))
