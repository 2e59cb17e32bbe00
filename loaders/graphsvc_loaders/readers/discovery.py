"""Which reader and table each path calls for."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.readers import formats, recbole
from graphsvc_loaders.readers.grids import GridSource, grids_of, open_grid, top_lines
from graphsvc_loaders.readers.jetstream import Jetstream, is_jetstream
from graphsvc_loaders.readers.json_tables import JsonTable
from graphsvc_loaders.readers.options import LoadOptions
from graphsvc_loaders.readers.source import Source
from graphsvc_loaders.readers.tables import TABLES, ColumnNames, check_renames
from graphsvc_loaders.readers.times import zone_named
from graphsvc_loaders.readers.x_api import XApi, is_x_api

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx", *JSON_SUFFIXES, *recbole.TABLE_OF)
UNREAD_SUFFIXES = ("", ".txt", ".xls", ".xlsm", ".ods", ".numbers", ".zip", ".bz2", ".xz", ".zst")
MAIN_TABLES = ("likes", "interests", "posts", "users", "brands")  # the most particular columns first
FORMATS = ".csv, .tsv, .jsonl, .parquet or .xlsx"
SAMPLE_LINES = 100


def find_sources(paths: Iterable[Path], options: LoadOptions, notes: list[str]) -> list[Source]:
    """In the order of loading. Adds a note for each data file of a folder that is passed over."""
    _check(options)
    sources: list[Source] = []
    for path in paths:
        if path.is_dir():
            found = list(_in_folder(path, _table_in_parts(path), options, notes))
            if not found:
                raise BadInput(
                    f"{path} holds no table. Name the files users, brands, posts, likes or interests, "
                    f"as {FORMATS}; or give a file's own path."
                )
            sources += found
        elif not path.is_file():
            raise BadInput(f"{path} is not a file or a folder; check the path.")
        elif formats.suffix_of(path) not in (*SUFFIXES, ".txt"):
            raise BadInput(f"{path} is not in a known format; save it as {FORMATS}.")
        else:
            sources += _in_file(path, options.table or table_named(path.name), options, notes, asked=True)
    if (rejects := options.rejects) and any(rejects.resolve() == source.path.resolve() for source in sources):
        raise BadInput(f"--rejects would overwrite the input {rejects}; name another file.")
    return sorted(sources, key=lambda source: list(TABLES).index(source.table))


def table_named(name: str) -> str | None:
    """`likes.csv`, `Likes (2).csv` and `likes-2026-03.csv.gz` are all likes."""
    word = re.split(r"[^a-z]", name.strip().lower())[0]
    return word if word in TABLES else None


def _table_in_parts(folder: Path) -> str | None:
    """Spark writes a table as a folder such as `likes.parquet`."""
    return table_named(folder.name) if formats.suffix_of(folder) in SUFFIXES else None


def _check(options: LoadOptions) -> None:
    check_renames(options.renames)
    zone_named(options.timezone)
    try:
        codecs.getincrementaldecoder(options.encoding)
        "".encode(options.encoding)
    except LookupError as error:
        raise BadInput(f"--encoding {options.encoding!r} is unknown; give one such as cp1252.") from error


def _in_folder(folder: Path, table: str | None, options: LoadOptions, notes: list[str]) -> Iterator[Source]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "_")):  # hidden files, Excel's locks and Spark's markers
            continue
        named = table or table_named(path.name) or options.table
        if path.is_dir():
            if _table_in_parts(path):
                yield from _in_folder(path, named, options, notes)
        elif formats.suffix_of(path) in SUFFIXES:
            sources = _in_file(path, named, options, notes, asked=False)
            if not sources:
                notes.append(f"{path}: passed over, as it is not named after a table")
            yield from sources
        elif named and formats.suffix_of(path) in UNREAD_SUFFIXES:
            notes.append(f"{path}: passed over, as it is not {FORMATS}")


def _in_file(path: Path, table: str | None, options: LoadOptions, notes: list[str], asked: bool) -> list[Source]:
    """Only a file that was `asked` for by name may have its table told from its columns."""
    suffix = formats.suffix_of(path)
    if suffix in JSON_SUFFIXES:
        return _in_json(path, table, options, asked)
    sources: list[GridSource] = []
    if table_of_suffix := recbole.TABLE_OF.get(suffix):
        grid = recbole.recbole_grid(path, table_of_suffix, options)
        sources = [open_grid(path, table_of_suffix, options, [grid])]
    elif table or asked or suffix == ".xlsx":
        grids = grids_of(path, options)
        sheets = [(named, grid) for grid in grids if (named := table_named(grid.sheet or ""))]
        if sheets and not table:
            sources = [open_grid(path, named, options, [grid]) for named, grid in sheets]
        elif table or asked:
            headers = (cells for grid in grids for _, cells in top_lines(grid))
            table = table or _table_with(path, headers, options)
            own = [grid for named, grid in sheets if named == table]
            sources = [open_grid(path, table, options, own or grids)]
        used = [source.grid for source in sources]
        notes += [
            f"{path}: passed over the sheet {grid.sheet!r}"
            for grid in grids
            if used and grid.sheet and grid not in used
        ]
    for source in sources:
        _check_rating(path, source.columns, options)
    return [*sources]


def _in_json(path: Path, table: str | None, options: LoadOptions, asked: bool) -> list[Source]:
    faults: list[str] = []

    def on_error(line: int, cause: str) -> None:
        faults[:] = faults or [f"line {line}: {cause}"]

    lines = [line for _, line in islice(formats.json_lines(path, options.encoding, on_error), SAMPLE_LINES)]
    if any(map(is_jetstream, lines)):
        return [Jetstream(path, "posts", options)]
    if any(map(is_x_api, lines)) and not (asked and options.table):
        return [XApi(path, "posts", options)]
    if not table and not asked:
        return []
    if faults and not lines:
        raise BadInput(f"{path} is not JSON Lines in UTF-8, one object on each line ({faults[0]}).")
    keys = list(dict.fromkeys(key for line in lines for key in line))
    if not table and {"id", "text", "author_id"} <= set(keys) and not options.renames:
        return [XApi(path, "posts", options)]
    names = ColumnNames(table or _table_with(path, [keys], options), options.renames)
    if lines and (missing := names.missing(names.match(keys))):
        raise names.lacking(path, keys, missing)
    _check_rating(path, names.match(keys), options)
    return [JsonTable(path, names.table, options)]


def _table_with(path: Path, headers: Iterable, options: LoadOptions) -> str:
    tables = [ColumnNames(table, options.renames) for table in MAIN_TABLES]
    for header in headers:
        matches = {names.table: columns for names in tables if not names.missing(columns := names.match(header))}
        counts = {table: sum(map(bool, columns)) for table, columns in matches.items()}
        best = [table for table, count in counts.items() if count == max(counts.values())]
        if len(best) == 1 or best == ["likes", "posts"][: len(best) or 1]:
            return best[0]
    raise BadInput(
        f"Neither the name nor the columns of {path} tell its table. "
        "Give one, as in --table likes; --map renames columns."
    )


def _check_rating(path: Path, columns: list[str | None], options: LoadOptions) -> None:
    if "rating" in columns and options.min_rating is None:
        raise BadInput(f"{path} has ratings; say which count as a like, as in --min-rating 4.")
