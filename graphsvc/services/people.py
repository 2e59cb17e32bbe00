"""A person's own say: their profile, opting out, and erasure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import erased_hash, topic_id
from graphsvc.domain.values import checked_id
from graphsvc.services.people_forgetting import forget
from graphsvc.services.runtime import Runtime
from graphsvc.store.graph import Transaction

MAX_TOPICS = 200


def save_user(
    runtime: Runtime, user_id: str, properties: Mapping[str, Any], interests: Sequence[str] | None = None
) -> None:
    """Creates or updates a user. A property of None is removed; `interests` replace the declared ones."""
    checked_id(user_id)

    def save(transaction: Transaction) -> bool:
        [user] = transaction.run("people/save", id=user_id, properties=dict(properties))
        require_not_erased(transaction, user_id)  # under the user's lock, which an erasure also takes
        if interests is not None:
            transaction.run("people/declare_interests", id=user_id, topicIds=declare_topics(transaction, interests))
        if not user["profiled"]:
            transaction.run("people/clear_derived", ids=[user_id])
        return user["profiled"]

    if not runtime.graph.transaction(save):
        forget(runtime, users=[user_id])


def set_opt_out(runtime: Runtime, user_id: str, opted_out: bool) -> bool:
    """Returns whether there is such a user."""

    def record(transaction: Transaction) -> bool:
        known = transaction.run("people/set_opt_out", id=user_id, optedOut=opted_out)
        if opted_out:
            transaction.run("people/clear_derived", ids=[user_id])
        return bool(known)

    known = runtime.graph.transaction(record)
    if known and opted_out:
        forget(runtime, users=[user_id])
    return known


def erase_user(runtime: Runtime, user_id: str) -> int | None:
    """Returns how many posts went with them; None for an unknown id. Repeating it finishes a cut-off call."""
    tombstone = erased_hash("user", user_id)

    def erase(transaction: Transaction) -> list[str] | None:
        transaction.run("meta/next_revision")
        for user in transaction.run("people/lock", id=user_id):
            delete_posts(transaction, user["posts"])
            transaction.run("people/erase", id=user_id, hash=tombstone, posts=user["posts"])
            transaction.run("people/drop_lone_topics", ids=user["topics"])
        return next((row["posts"] for row in transaction.run("people/pending", hash=tombstone)), None)

    posts = runtime.graph.transaction(erase)
    if posts is None:
        return None
    forget(runtime, users=[user_id], posts=posts)
    runtime.graph.write("people/finish_erasure", hash=tombstone)
    return len(posts)


def delete_posts(transaction: Transaction, ids: Sequence[str]) -> int:
    hashes = [erased_hash("post", id_) for id_ in ids]
    return transaction.run("posts/delete", ids=ids, hashes=hashes)[0]["deleted"]


def require_not_erased(transaction: Transaction, user_id: str) -> None:
    if transaction.run("people/is_erased", hash=erased_hash("user", user_id))[0]["erased"]:
        raise erased_refusal(user_id)


def erased_refusal(user_id: str) -> BadInput:
    return BadInput(f"The user {user_id!r} was erased, and the id cannot be used again: give a new one.")


def distinct_topics(labels: Iterable[str]) -> dict[str, str]:
    """Each topic's id, with its label as it was first spelled."""
    topics: dict[str, str] = {}
    for label in labels:
        if id_ := topic_id(label):
            topics.setdefault(checked_id(id_), label.strip())
    if len(topics) > MAX_TOPICS:
        raise BadInput(f"There are {len(topics)} topics: give at most {MAX_TOPICS}.")
    return topics


def declare_topics(transaction: Transaction, labels: Iterable[str]) -> list[str]:
    """Their ids, once they exist."""
    topics = distinct_topics(labels)
    transaction.run("load/meet_topics", ids=list(topics), labels=list(topics.values()))
    return list(topics)
