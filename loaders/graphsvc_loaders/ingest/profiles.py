"""Writes users, brands and declared interests."""

from collections import defaultdict

from graphsvc_loaders.ingest.step import Step
from graphsvc_loaders.readers import Batch
from graphsvc_loaders.readers.batch import Row


def write_users(step: Step, batch: Batch) -> None:
    given = _merged(_as_properties(step.living(batch)), "user_id")
    for user in given.values():
        if age := user.get("age"):
            user.update(age=age.age, ageLow=age.low, ageBand=age.band)
    if barred := step.run("users", ids=list(given), given=list(given.values()))["barred"]:
        step.run("people/clear_derived", ids=barred)
        step.aftermath.barred += barred


def write_brands(step: Step, batch: Batch) -> None:
    given = _merged(batch, "brand_id")
    if changed := step.run("brands", ids=list(given), given=list(given.values()))["changed"]:
        step.run("stamp_brands", ids=changed, revision=step.revision)


def write_interests(step: Step, batch: Batch) -> None:
    batch = step.living(batch)
    step.meet("users", batch["user_id"])
    ids = step.meet_topics(batch["topic"])
    topics = [ids[label] for label in batch["topic"]]
    step.run("interests", users=batch["user_id"], topics=topics, weights=batch["weight"])


def _as_properties(users: Batch) -> Batch:
    """Only a true `opted_out` is written, since a load never undoes an opt-out."""
    columns = {name: values for name, values in users.columns.items() if name != "opted_out"}
    return Batch(users.table, users.lines, columns | {"optedOut": [out or None for out in users["opted_out"]]})


def _merged(batch: Batch, key: str) -> dict[str, Row]:
    merged: defaultdict[str, Row] = defaultdict(dict)
    for row in batch.rows():
        del row["file"]
        merged[row.pop(key)].update(row)
    return merged
