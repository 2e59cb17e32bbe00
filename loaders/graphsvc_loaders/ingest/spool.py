"""Likes wait on disk and come back grouped by user, so that time stays linear and memory flat."""

import sqlite3
from collections.abc import Iterator

from graphsvc.domain.errors import GraphsvcError
from graphsvc_loaders.readers import Batch

COLUMNS = ("user_id", "post_id", "created_at", "file", "records")
BATCH_ROWS = 100_000  # a batch touches each of its posts once, so large ones are cheaper
SEPARATOR = "\n"  # no id holds one


class LikeSpool:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a private temporary file, gone even if the process is killed
        self._database.execute("CREATE TABLE likes (user, post, at, file, records)")
        self.rows = 0

    def add(self, batch: Batch) -> None:
        self.rows += len(batch)
        records = [own and SEPARATOR.join(sorted(set(own))) for own in batch["records"]]
        rows = zip(*(batch[name] for name in COLUMNS[:-1]), records, strict=True)
        try:
            self._database.executemany("INSERT INTO likes VALUES (?, ?, ?, ?, ?)", rows)
        except sqlite3.OperationalError as error:
            raise _no_room(error) from error

    def batches(self) -> Iterator[Batch]:
        try:
            cursor = self._database.execute("SELECT * FROM likes ORDER BY user")
        except sqlite3.OperationalError as error:
            raise _no_room(error) from error
        while rows := cursor.fetchmany(BATCH_ROWS):
            *columns, joined = zip(*rows, strict=True)
            records = [own and own.split(SEPARATOR) for own in joined]
            yield Batch("likes", range(len(rows)), dict(zip(COLUMNS, [*columns, records], strict=True)))

    def close(self) -> None:
        self._database.close()


def _no_room(error: Exception) -> GraphsvcError:
    return GraphsvcError(f"Likes are sorted in a temporary file ({error}); set TMPDIR to a disk with room.")
