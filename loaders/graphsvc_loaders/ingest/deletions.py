"""Deletions and erasures. Each leaves a tombstone, so no later load brings its subject back."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from graphsvc.domain.names import erased_hash
from graphsvc.store.graph import Graph
from graphsvc_loaders.ingest.step import Step, distinct
from graphsvc_loaders.readers import Batch
from graphsvc_loaders.readers.batch import Row
from graphsvc_loaders.readers.rules import record_hash

SCAN_ROWS = 5000


def write_erased(step: Step, batch: Batch) -> None:
    step.bury(batch["hash"])


def delete_users(step: Step, batch: Batch) -> None:
    for id_ in distinct(batch["user_id"]):
        tombstone = erased_hash("user", id_)
        if user := step.run("people/lock", id=id_):
            _delete_posts(step, user["posts"])
            step.run("people/erase", id=id_, hash=tombstone, posts=user["posts"])
            step.run("people/drop_lone_topics", ids=user["topics"])
        step.bury([tombstone])
        step.aftermath.erased.append(id_)
        step.aftermath.posts += step.run("people/pending", hash=tombstone)["posts"]


def delete_posts(step: Step, batch: Batch) -> None:
    _delete_posts(step, distinct(batch["post_id"]))


def delete_likes(step: Step, batch: Batch) -> None:
    records = defaultdict(list)
    for user, record in zip(batch["user_id"], batch["record"], strict=True):
        records[user].append(record)
    step.bury([record_hash(user, record) for user, own in records.items() for record in own])
    step.run("delete_records", users=list(records), records=list(records.values()))


def covered_by_tombstones(graph: Graph) -> Iterator[Batch]:
    """Deletions for what an `erased` table covers in the graph. Hashes hide their ids, so all are tried."""
    subjects = _subjects(graph)
    while block := dict(islice(subjects, SCAN_ROWS)):
        found = defaultdict(list)
        for hash_ in graph.read("load/erased_among", hashes=list(block))[0]["hashes"]:
            table, row = block[hash_]
            found[table].append(row)
        yield from (Batch.of(table, range(len(rows)), rows) for table, rows in found.items())


def _subjects(graph: Graph) -> Iterator[tuple[str, tuple[str, Row]]]:
    from graphsvc.store.dataset import paged  # it brings in SciPy, which a load otherwise does without

    for id_, records in paged(graph, "load/user_page"):
        yield erased_hash("user", id_), ("deleted_users", {"user_id": id_})
        for record in records:
            yield record_hash(id_, record), ("deleted_likes", {"user_id": id_, "record": record})
    for (id_,) in paged(graph, "load/post_page"):
        yield erased_hash("post", id_), ("deleted_posts", {"post_id": id_})


def _delete_posts(step: Step, ids: list[str]) -> None:
    hashes = [erased_hash("post", id_) for id_ in ids]
    if step.run("known_posts", ids=ids)["ids"]:
        step.run("meta/next_revision")
        step.run("posts/delete", ids=ids, hashes=hashes)
    step.bury(hashes)
    step.aftermath.posts += ids
