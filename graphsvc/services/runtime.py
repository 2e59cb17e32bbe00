"""A process's handle on one installation: its settings, its graph and its versions."""

import threading
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING

from graphsvc.domain.errors import NotBuilt
from graphsvc.domain.settings import Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.store.graph import Graph
from graphsvc.store.schema import migrate

if TYPE_CHECKING:
    from graphsvc.snapshot.versions import Snapshot, Versions

OPEN_SNAPSHOTS = 2  # requests in flight may still name the version before


class Runtime:
    def __init__(self, settings: Settings, patience: float | None = None) -> None:
        """Starts the local Neo4j if the settings name no other, and migrates the schema."""
        connection = settings.neo4j or LocalNeo4j(settings.home).up().connection
        self.settings = settings
        self.graph = Graph(connection, settings.min_profiling_age, patience)
        self._open: dict[str, Snapshot] = {}
        self._lock = threading.Lock()
        try:
            migrate(self.graph)
        except BaseException:
            self.close()
            raise

    @cached_property
    def versions(self) -> "Versions":
        from graphsvc.snapshot.versions import Versions  # a load does without SciPy and fsspec

        return Versions(self.settings.snapshot_url)

    def published_version(self) -> str | None:
        return self.graph.read("meta/read")[0]["version"]

    def published(self) -> "Snapshot":
        return self.snapshot(self.published_version())

    def snapshot(self, version: str | None) -> "Snapshot":
        if version is None:
            raise NotBuilt("Nothing is published yet: run `graphsvc build`.")
        with self._lock:
            if version not in self._open:
                self._open[version] = self.versions.open(version)
                for old in list(self._open)[:-OPEN_SNAPSHOTS]:
                    del self._open[old]
            return self._open[version]

    def close(self) -> None:
        self.graph.close()

    def __enter__(self) -> "Runtime":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()
