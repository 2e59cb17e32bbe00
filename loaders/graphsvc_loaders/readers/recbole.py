"""RecBole's atomic files: tab-separated, with typed headers such as `user_id:token`."""

from collections.abc import Iterator
from pathlib import Path

from graphsvc_loaders.readers import formats
from graphsvc_loaders.readers.formats import Line, OnError
from graphsvc_loaders.readers.grids import Grid
from graphsvc_loaders.readers.options import LoadOptions
from graphsvc_loaders.readers.tables import ColumnNames

TABLE_OF = {".inter": "likes", ".user": "users", ".item": "posts"}
RENAMES = {
    "likes": {"item_id": "post_id", "timestamp": "created_at", "label": "rating"},
    "users": {},
    "posts": {"item_id": "post_id", "brand": "brand_id"},
}
TAG_FIELDS = ("class", "genre", "genres", "categories", "tags")
TEXT_ENDINGS = ("title", "name", "description")


def recbole_grid(path: Path, table: str, options: LoadOptions) -> Grid:
    """An item's title, name and description make its text; its genres or categories make its tags."""
    ours = ColumnNames(table, options.renames)

    def lines(on_error: OnError) -> Iterator[Line]:
        rows = formats.delimited(path, options.encoding, "\t", on_error, quoted=False)
        line, header = next(rows, (1, []))
        names = [cell.partition(":")[0] for cell in header]
        columns = ours.match(names)
        names = [
            name if column or (usual := RENAMES[table].get(name, name)) in columns else usual
            for name, column in zip(names, columns, strict=True)
        ]
        words, tags = [], []
        if table == "posts":
            if "text" not in columns:
                words = [at for at, name in enumerate(names) if name.endswith(TEXT_ENDINGS) and not columns[at]]
            tags = [at for at, name in enumerate(names) if name in TAG_FIELDS or columns[at] == "tags"][:1]
        for place in words:
            names[place] = "text" if place == words[0] else ""
        for place in tags:
            names[place] = names[place] if columns[place] else "tags"
        yield line, names
        for line, row in rows:
            cells = list(row)
            if len(cells) == len(names):
                if words:
                    cells[words[0]] = ". ".join(filter(None, (row[place] for place in words)))
                    for place in words[1:]:
                        cells[place] = ""
                for place in tags:
                    cells[place] = "|".join(row[place].split(", " if ", " in row[place] else " "))
            yield line, cells

    return Grid(lines, "\t")
