"""A process's handle on one installation: its settings, its graph and its versions."""

import threading
from types import TracebackType

from graphsvc.domain.errors import NotBuilt
from graphsvc.domain.settings import Settings
from graphsvc.localdb.server import LocalNeo4j
from graphsvc.snapshot.versions import Snapshot, Versions
from graphsvc.store.graph import Graph
from graphsvc.store.schema import migrate

OPEN_SNAPSHOTS = 2  # requests in flight may still name the version before


class Runtime:
    def __init__(self, settings: Settings, patience: float | None = None) -> None:
        """Starts the local Neo4j if the settings name no other, and migrates the schema."""
        connection = settings.neo4j or LocalNeo4j(settings.home).up().connection
        self.settings = settings
        self.graph = Graph(connection, settings.min_profiling_age, patience)
        self.versions = Versions(settings.snapshot_url)
        self._open: dict[str, Snapshot] = {}
        self._lock = threading.Lock()
        try:
            migrate(self.graph)
        except BaseException:
            self.close()
            raise

    def published_version(self) -> str | None:
        return self.graph.read("meta/read")[0]["version"]

    def published(self) -> Snapshot:
        return self.snapshot(self.published_version())

    def snapshot(self, version: str | None) -> Snapshot:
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
