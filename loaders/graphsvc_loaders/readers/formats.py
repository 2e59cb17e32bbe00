"""Each file format as a stream of numbered lines."""

import csv
import gzip
import json
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.readers.cells import EXACT_DIGITS

Line = tuple[int, Sequence[Any]]
OnError = Callable[[int, str], None]
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError)
csv.field_size_limit(2**24)


def ignore(line: int, cause: str) -> None:
    """For a look ahead; the real pass reports."""


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def delimited(path: Path, encoding: str, delimiter: str, on_error: OnError, quoted: bool = True) -> Iterator[Line]:
    with _open_text(path, encoding) as file:
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        reader = csv.reader(file, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
        line = 1
        while True:
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
                return
            except csv.Error:
                span = f", which costs all up to line {reader.line_num}" if reader.line_num > line else ""
                on_error(line, f'a quote is stray or not closed{span}; quote the cell and write "" inside it')
                line = reader.line_num + 1
            except DAMAGE as error:
                on_error(line, _damaged(error))
                return


def json_lines(path: Path, encoding: str, on_error: OnError) -> Iterator[tuple[int, dict]]:
    line = 0
    with _open_text(path, encoding) as file:
        try:
            for line, text in enumerate(file, 1):
                if text.isspace():
                    continue
                try:
                    value = json.loads(text)  # unlike the faster parsers, it keeps every digit of a long id
                except (ValueError, RecursionError) as error:
                    on_error(line, f"not valid JSON ({getattr(error, 'msg', 'too large')}); mend the line")
                    continue
                if isinstance(value, dict):
                    yield line, value
                else:
                    on_error(line, "not a JSON object; write one object on each line")
        except DAMAGE as error:
            on_error(line + 1, _damaged(error))


def parquet(path: Path) -> Iterator[Line]:
    """The column names as line 0, then the rows from 1."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with _readable(path, "Parquet"), pq.ParquetFile(path, pre_buffer=False, buffer_size=2**20) as file:
        yield 0, file.schema_arrow.names
        line = 1
        for block in file.iter_batches(2048, use_threads=False):
            columns = [
                column.cast(pa.timestamp("us", column.type.tz), safe=False)
                if pa.types.is_timestamp(column.type)
                else column
                for column in block.columns
            ]
            yield from enumerate(zip(*(column.to_pylist() for column in columns), strict=True), line)
            line += block.num_rows


def sheet_names(path: Path) -> list[str]:
    with _workbook(path) as book:
        return [sheet.title for sheet in book.worksheets]


def sheet_rows(path: Path, name: str) -> Iterator[Line]:
    with _workbook(path) as book:
        sheet = book[name]
        sheet.reset_dimensions()  # some writers record a wrong size, which would cut the table short
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield line, [float(c) if type(c) is int and abs(c) >= EXACT_DIGITS else c for c in cells]


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
    with _readable(path, "Excel"), path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            yield book


@contextmanager
def _readable(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # these libraries raise a dozen kinds for a damaged file
        raise BadInput(f"{path} is not a readable {kind} file ({error}); save it again.") from error


def _open_text(path: Path, encoding: str) -> IO[str]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rt", encoding=encoding, errors="surrogateescape", newline="")


def _damaged(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "the rest of the file is not in the stated --encoding; name the right one"
    return f"the compressed file is damaged or cut short here ({error}); fetch it again"
