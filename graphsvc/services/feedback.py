"""Likes, unlikes and dismissals: one statement and one round trip each."""

from typing import Literal, NamedTuple

from graphsvc.domain.names import erased_hash
from graphsvc.domain.values import checked_id
from graphsvc.services.people import erased_refusal
from graphsvc.services.runtime import Runtime
from graphsvc_cypher import query

Action = Literal["like", "unlike", "dismiss"]
COLLISIONS = ("Neo.TransientError.Transaction.DeadlockDetected", "Neo.ClientError.Statement.EntityNotFound")


class Feedback(NamedTuple):
    user_id: str
    post_id: str
    changed: bool  # False when it was so already


def give_feedback(runtime: Runtime, action: Action, user_id: str, post_id: str) -> Feedback | None:
    """None for an unknown post. A like or dismissal creates an unknown user. Committed when it returns."""
    name = f"feedback/{action}"
    values = {"userId": checked_id(user_id), "postId": post_id, "hash": erased_hash("user", user_id)}
    try:
        [outcome] = runtime.graph.run_text(query(name), values)
    except Exception as error:
        if not any(getattr(link, "code", None) in COLLISIONS for link in (error, error.__cause__)):
            raise
        [outcome] = runtime.graph.write(name, **values)  # slower, but it retries
    if outcome["erased"]:
        raise erased_refusal(user_id)
    return Feedback(user_id, post_id, outcome["changed"]) if outcome["known"] else None
