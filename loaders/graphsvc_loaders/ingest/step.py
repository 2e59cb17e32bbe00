"""One batch's transaction, with what every table's writer needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphsvc.domain.names import erased_hash, topic_id
from graphsvc.store.graph import Graph, Transaction
from graphsvc_loaders.readers import Batch
from graphsvc_loaders.readers.times import MICROS

ERASED = "erased or deleted"


@dataclass
class Aftermath:
    """Who and what the published snapshots must now forget."""

    erased: list[str] = field(default_factory=list)
    barred: list[str] = field(default_factory=list)  # users who may not be profiled
    posts: list[str] = field(default_factory=list)


class Step:
    """It holds the graph's Meta lock. A retry gets a new Step, so writers may keep state in it."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        state = self.run("begin")
        self.described, self.any_erased = state["described"], state["anyErased"]
        self.skipped: Counter[tuple[int, str]] = Counter()  # by file and reason
        self.aftermath = Aftermath()

    @classmethod
    def commit(cls, graph: Graph, write: Callable[["Step"], object]) -> "Step":
        def work(transaction: Transaction) -> Step:
            write(step := cls(transaction))
            return step

        return graph.transaction(work)

    def run(self, name: str, **parameters: Any) -> dict[str, Any]:
        rows = self._transaction.run(name if "/" in name else f"load/{name}", **parameters)
        return rows[0] if rows else {}

    @cached_property
    def revision(self) -> int:
        """Asking for it marks the catalogue as changed."""
        return self.run("meta/next_revision")["revision"]

    def bury(self, hashes: Sequence[str]) -> None:
        self.run("add_erased", hashes=hashes)
        self.any_erased = True

    def erased_among(self, hashes: Iterable[str]) -> set[str]:
        return set(self.run("erased_among", hashes=list(hashes))["hashes"]) if self.any_erased else set()

    def gone(self, kind: str, ids: Iterable[str | None]) -> set[str]:
        """Those of the ids that have a tombstone."""
        if not self.any_erased:
            return set()
        by_hash = {erased_hash(kind, id_): id_ for id_ in distinct(ids)}
        return {by_hash[hash_] for hash_ in self.erased_among(by_hash)}

    def living(self, batch: Batch) -> Batch:
        """The rows whose user and post have no tombstone."""
        users, posts = self.gone("user", batch["user_id"]), self.gone("post", batch["post_id"])
        if not users and not posts:
            return batch
        pairs = zip(batch["user_id"], batch["post_id"], strict=True)
        return self.keep(batch, [user not in users and post not in posts for user, post in pairs], ERASED)

    def keep(self, batch: Batch, marks: Sequence[bool], reason: str) -> Batch:
        self.skipped.update((file, reason) for file, kept in zip(batch["file"], marks, strict=True) if not kept)
        return batch.where(marks)

    def meet(self, kind: str, ids: Iterable[str | None]) -> None:
        """Creates the `users` or `brands` that are new."""
        if wanted := distinct(ids):
            self.run(f"meet_{kind}", ids=wanted)

    def meet_posts(self, ids: Iterable[str | None]) -> None:
        if not (wanted := distinct(ids)):
            return
        known = set(self.run("known_posts", ids=wanted)["ids"])
        if new := [id_ for id_ in wanted if id_ not in known]:
            self.run("create_references", ids=new, revision=None if self.described else self.revision)

    def meet_topics(self, labels: Iterable[str]) -> dict[str, str]:
        """Returns each label's topic id."""
        ids = {label: topic_id(label) for label in distinct(labels)}
        if first := {id_: label for label, id_ in reversed(ids.items())}:
            self.run("meet_topics", ids=list(first), labels=list(first.values()))
        return ids


def distinct(values: Iterable[str | None]) -> list[str]:
    return [value for value in dict.fromkeys(values) if value is not None]


def instants(micros: Sequence[int | None]) -> dict[str, list]:
    """Times as `$seconds` and `$nanos`: the driver packs numbers far faster than datetimes."""
    return {
        "seconds": [None if at is None else at // MICROS for at in micros],
        "nanos": [None if at is None else at % MICROS * 1000 for at in micros],
    }
