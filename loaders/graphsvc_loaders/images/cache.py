"""Embeddings kept by the hash of their content, so that no picture goes through the model twice."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from graphsvc.domain.errors import GraphsvcError


class EmbeddingCache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA secure_delete = ON")
        database.execute("CREATE TABLE IF NOT EXISTS embedding (key TEXT PRIMARY KEY, source TEXT, vector BLOB)")

    def sources(self) -> dict[str, str]:
        """For each key, the path or phrase that it was first seen as."""
        return dict(self._database.execute("SELECT key, source FROM embedding"))

    def vectors(self, keys: Iterable[str]) -> np.ndarray:
        query = "SELECT vector FROM embedding WHERE key = ?"
        blobs = (self._database.execute(query, (key,)).fetchone()[0] for key in keys)
        return np.array([np.frombuffer(blob, np.float16) for blob in blobs], np.float32)

    def add(self, entries: Iterable[tuple[str, str, np.ndarray]]) -> None:
        """Keys, sources and vectors. Each call commits, so an interrupted build keeps its work."""
        rows = [(key, source, vector.astype(np.float16).tobytes()) for key, source, vector in entries]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO embedding VALUES (?, ?, ?)", rows)

    def keep_only(self, keys: Collection[str], sources: Collection[str]) -> None:
        gone = [(key,) for key, source in self.sources().items() if key not in keys and source not in sources]
        with self._database:
            self._database.executemany("DELETE FROM embedding WHERE key = ?", gone)


@contextmanager
def open_cache(path: Path) -> Iterator[EmbeddingCache]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield EmbeddingCache(database)
    except sqlite3.DatabaseError as error:
        raise GraphsvcError(f"The image cache {path} is not usable ({error}): delete it.") from error
