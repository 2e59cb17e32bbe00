"""All source data as a data folder of CSV files, safe to open in a spreadsheet and exact when loaded."""

import csv
import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from graphsvc.domain.errors import BadInput
from graphsvc.store.dataset import paged
from graphsvc.store.graph import Graph
from graphsvc_loaders.readers import cells
from graphsvc_loaders.readers.rules import is_candidate
from graphsvc_loaders.readers.tables import ESCAPED, TABLES

log = logging.getLogger(__name__)
PAGE = 2000
LINK_TABLES = ("interests", "unlikes", "likes", "dismissals")  # as export/user_links returns them
NULLABLE = ("url", "image", "tags")  # where a load reads `NA` as no value
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def export(graph: Graph, folder: Path) -> dict[str, int]:
    """Returns the rows of each table. Files appear only once all are whole; an empty table has none."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(not path.name.startswith(".") for path in folder.iterdir()):
        raise BadInput(f"{folder} is not empty; name a new folder, so that no old table mixes with the export.")
    with TemporaryDirectory(dir=folder, prefix=".export-") as draft:
        paths = {table: Path(draft, f"{table}.csv") for table in TABLES}
        with ExitStack() as stack:
            files = {
                table: _TableFile(table, stack.enter_context(path.open("w", encoding="utf-8", newline="")))
                for table, path in paths.items()
            }
            for table, row in _rows(graph):
                files[table].add(row)
        counts = {table: file.rows for table, file in files.items() if file.rows or table == "users"}
        for table in counts:
            paths[table].replace(folder / paths[table].name)
    return counts


def _rows(graph: Graph) -> Iterator[tuple[str, Sequence[Any]]]:
    """Tombstones are read last, so they also cover anyone erased while the export ran."""
    log.info("Exporting users, brands and posts")
    for table in ("users", "brands"):
        yield from ((table, row) for row in paged(graph, f"export/{table}", PAGE))
    yield from (("posts", row) for row in _posts(graph))
    log.info("Exporting likes and interests")
    for id_, *lists in paged(graph, "export/user_links", PAGE):
        for table, links in zip(LINK_TABLES, lists, strict=True):
            yield from ((table, [id_, *link]) for link in sorted(links, key=lambda link: link[0]))
    yield from (("erased", row) for row in paged(graph, "export/erased", PAGE))


def _posts(graph: Graph) -> Iterator[list[Any]]:
    described = graph.read("export/described")[0]["described"]
    for *values, labelled in paged(graph, "export/posts", PAGE):
        if all(value in (None, []) for value in values[1:]) and not (labelled and described):
            continue  # known only by reference, as it will be again
        post = dict(zip(TABLES["posts"].columns, values, strict=True))
        if is_candidate(post) != labelled:
            post["candidate"] = labelled
        yield list(post.values())


class _TableFile:
    def __init__(self, table: str, file: IO[str]) -> None:
        self._columns = [column for column in TABLES[table].columns if column != "rating"]
        self._writer = csv.writer(file)
        self._writer.writerow([*self._columns, ESCAPED])
        self.rows = 0

    def add(self, values: Sequence[Any]) -> None:
        row, escaped = [], []
        for column, value in zip(self._columns, values, strict=True):
            cell = _cell(value)
            if not _is_plain(value, cell) or (cell and column in NULLABLE and cells.says_missing(cell)):
                cell = "'" + cell
                escaped.append(column)
            row.append(cell)
        self._writer.writerow([*row, "|".join(escaped)])
        self.rows += 1


def _cell(value: Any) -> str:
    if isinstance(value, list):
        items = list(map(str, value))
        is_ambiguous = any("|" in item or item.lstrip().startswith("[") for item in items)
        return json.dumps(items, ensure_ascii=False) if is_ambiguous else "|".join(items)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _is_plain(value: Any, cell: str) -> bool:
    """Whether a spreadsheet shows the cell as it is, and a load reads it back unchanged."""
    if FORMULA.match(cell):
        return False
    texts = value if isinstance(value, list) else [value]
    return all(cells.text(one) == one and one not in cells.SHEET_ERRORS for one in texts if isinstance(one, str))
