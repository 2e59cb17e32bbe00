"""The rules of merging that the graph and an in-memory read share."""

from graphsvc.domain.names import erased_hash
from graphsvc_loaders.readers.batch import Row


def is_candidate(post: Row) -> bool:
    """For a described post, with all that any row has said of it."""
    if post.get("candidate") is not None:
        return post["candidate"]
    return post.get("author_id") is None or post.get("brand_id") is not None


def latest(one: int | None, other: int | None) -> int | None:
    """Of repeated likes the latest counts, so the order of files does not matter."""
    return other if one is None or (other is not None and other > one) else one


def outlives(liked_at: int | None, unliked_at: int | None) -> bool:
    """Whether a like stands in spite of an unlike: only if it is known to be the later."""
    return liked_at is not None and unliked_at is not None and liked_at > unliked_at


def record_hash(user: str, record: str) -> str:
    """The tombstone of one of a user's like records."""
    return erased_hash("like", f"{user}/{record}")
