"""The one door to Neo4j. Queries are named files; values travel only as parameters."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from graphsvc.domain.errors import DatabaseUnavailable
from graphsvc.domain.settings import Connection
from graphsvc_cypher import query

T = TypeVar("T")
Row = dict[str, Any]
LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # its retry warnings can quote users' values


class Transaction:
    def __init__(self, raw: neo4j.ManagedTransaction, common: Row) -> None:
        self._raw, self._common = raw, common

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return _rows(self._raw.run(query(name), self._common | parameters))


class Graph:
    """Safe to share between threads. Every query may use `$minAge`, the least age for profiling.

    All queries go to the cluster's leader, so any replica of the API reads any other's writes.
    `patience` bounds each query and wait, in seconds; batch jobs leave it unset.
    """

    def __init__(self, connection: Connection, min_age: int = 18, patience: float | None = None) -> None:
        self.connection, self._patience, self._common = connection, patience, {"minAge": min_age}
        with self._translated():
            self.driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.username, connection.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                fetch_size=-1,
                connection_timeout=patience or 10,
                connection_acquisition_timeout=patience or 60,
                max_transaction_retry_time=patience / 4 if patience else 30,
                initial_retry_delay=0.02,
            )

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.run_text(query(name), parameters)

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transaction(lambda transaction: transaction.run(name, **parameters))

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        """Commits all of `work` or none. It runs again after a deadlock, so it must be safe to repeat."""

        @neo4j.unit_of_work(timeout=self._patience)
        def attempt(raw: neo4j.ManagedTransaction) -> T:
            return work(Transaction(raw, self._common))

        with self._translated(), self._session() as session:
            return session.execute_write(attempt)

    def run_text(self, text: str, parameters: Row | None = None) -> list[Row]:
        """One auto-committed statement, in a single round trip. It must be safe to repeat."""

        def attempt() -> list[Row]:
            with self._session() as session:
                statement = neo4j.Query(text, timeout=self._patience)
                return _rows(session.run(statement, self._common | (parameters or {})))

        with self._translated():
            try:
                return attempt()
            except LOST:  # a pooled connection may predate a restart of the server
                return attempt()

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Waits for, then holds, a lock that all machines share. Neo4j frees it if this process dies."""
        with self._translated(), self._session() as session:
            holder = session.begin_transaction(timeout=0)
            holder.run(query("meta/hold"), name=name).consume()
            yield

    def close(self) -> None:
        self.driver.close()

    def _session(self) -> neo4j.Session:
        return self.driver.session(database=self.connection.database)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        place = f"Neo4j at {self.connection.uri}"
        try:
            yield
        except exceptions.AuthError as error:
            cure = "check NEO4J_USERNAME and NEO4J_PASSWORD"
            raise DatabaseUnavailable(f"{place} refused the login: {cure}.") from error
        except exceptions.ConfigurationError as error:
            raise DatabaseUnavailable(f"NEO4J_URI is not usable: {error}") from error
        except (exceptions.DriverError, exceptions.TransientError) as error:
            raise DatabaseUnavailable(f"{place} is not answering: check that it is running.") from error
        except exceptions.ClientError as error:
            if "DatabaseNotFound" in error.code:
                cure = "check NEO4J_DATABASE"
                raise DatabaseUnavailable(f"{place} has no {self.connection.database!r}: {cure}.") from error
            if "TimedOut" in error.code:
                raise DatabaseUnavailable(f"{place} took over {self._patience} seconds.") from error
            raise


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, tuple.__iter__(record), strict=True)) for record in result]
