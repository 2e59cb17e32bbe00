"""The tables of a data folder, and how a file's column names lead to theirs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import TRAITS
from graphsvc.domain.values import folded, shown


class Layout(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional


# In the order of loading: what must stay gone comes first, and posts come before references to them.
TABLES = {
    "erased": Layout(("hash",)),
    "users": Layout(("user_id",), ("name", "age", "gender", *TRAITS, "mbti", "opted_out")),
    "brands": Layout(("brand_id",), ("name", "industry")),
    "posts": Layout(
        ("post_id",),
        (
            *("text", "brand_id", "author_id", "image", "image_vector", "created_at"),
            *("tags", "url", "candidate", "about_post_id"),
        ),
    ),
    "interests": Layout(("user_id", "topic"), ("weight",)),
    "unlikes": Layout(("user_id", "post_id"), ("created_at",)),
    "likes": Layout(("user_id", "post_id"), ("created_at", "rating", "records")),
    "dismissals": Layout(("user_id", "post_id"), ("created_at",)),
}
# Deletions, which only event streams hold.
EVENTS = {
    "deleted_users": Layout(("user_id",)),
    "deleted_posts": Layout(("post_id",)),
    "deleted_likes": Layout(("user_id", "record")),
}
ESCAPED = "escaped"  # an export's column: the row's cells that begin with an added apostrophe


def squeezed(name: object) -> str:
    """`User ID`, `userId` and `user_id` are one name."""
    return re.sub(r"[\W_]+", "", folded(str(name)))


ALL_COLUMNS = {squeezed(column) for layout in TABLES.values() for column in layout.columns}


def check_renames(renames: Mapping[str, str]) -> None:
    for theirs, ours in renames.items():
        if squeezed(ours) not in ALL_COLUMNS:
            raise BadInput(
                f"--map {theirs}={ours}: no table has a column {shown(ours)}. "
                "Write the file's name first, as in --map customer=user_id."
            )


class ColumnNames:
    """Finds one table's columns among a file's names."""

    def __init__(self, table: str, renames: Mapping[str, str]) -> None:
        self.table, self.layout = table, TABLES[table]
        self._own = {squeezed(column): column for column in (*self.layout.columns, ESCAPED)}
        self._renamed = {}
        for theirs, ours in renames.items():
            scope, dot, name = theirs.partition(".")
            if not dot or scope not in TABLES:
                scope, name = table, theirs
            if scope == table and squeezed(ours) in self._own:
                self._renamed[squeezed(name)] = self._own[squeezed(ours)]

    def match(self, names: Iterable[object]) -> list[str | None]:
        """Our column for each name, if any. A renamed one displaces a column that had the name already."""
        keys = [squeezed(name) if name is not None else "" for name in names]
        taken = {self._renamed[key] for key in keys if key in self._renamed}
        known = {key: column for key, column in self._own.items() if column not in taken} | self._renamed
        columns = [known.get(key) for key in keys]
        if len(self.layout.required) == 1 and self.layout.required[0] not in columns and "id" in keys:
            columns[keys.index("id")] = self.layout.required[0]
        return columns

    def missing(self, columns: Iterable[str | None]) -> list[str]:
        found = set(columns)
        return [column for column in self.layout.required if column not in found]

    def unknown_note(self, name: object) -> str:
        close = get_close_matches(folded(str(name)), self.layout.columns, 1, 0.7)
        hint = f"; --map can rename it to {close[0]}" if close else ""
        return f"ignored the unknown column {shown(name)}{hint}"

    def lacking(self, path: Path, names: Sequence[object], missing: list[str]) -> BadInput:
        return BadInput(
            f"{path} has no column {' or '.join(missing)}, which the {self.table} table needs; it has "
            f"{', '.join(map(shown, names[:12]))}. Add a header, or rename with --map YOURS={missing[0]}."
        )
