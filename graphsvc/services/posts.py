"""Changes to the catalogue: posts and brands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from graphsvc.domain.errors import BadInput
from graphsvc.domain.feed import BrandCard
from graphsvc.domain.names import MAX_TEXT_CHARS, erased_hash
from graphsvc.domain.values import checked_id
from graphsvc.services.people import declare_topics, delete_posts, require_not_erased
from graphsvc.services.people_forgetting import forget
from graphsvc.services.runtime import Runtime
from graphsvc.store.graph import Row, Transaction


@dataclass(frozen=True)
class NewPost:
    """On a post that exists, None keeps what is stored."""

    id: str
    text: str | None = None
    brand_id: str | None = None
    author_id: str | None = None
    created_at: datetime | None = None  # UTC unless it has a zone; now, for a new post without one
    url: str | None = None
    tags: Sequence[str] | None = None
    candidate: bool | None = None


def add_post(runtime: Runtime, post: NewPost) -> None:
    """Creates or updates the post, and creates its brand and author if they are unknown."""
    for id_ in (post.id, post.brand_id, post.author_id):
        if id_ is not None:
            checked_id(id_)
    if len(post.text or "") > MAX_TEXT_CHARS:
        raise BadInput(f"The text of post {post.id!r} is too long: cut it to {MAX_TEXT_CHARS} characters.")
    values = {
        "id": post.id,
        "hash": erased_hash("post", post.id),
        "text": post.text,
        "url": post.url,
        "createdAt": post.created_at and _in_utc(post.created_at).isoformat(),
        "candidate": post.candidate,
    }

    def save(transaction: Transaction) -> None:
        transaction.run("posts/save", revision=_next_revision(transaction), **values)
        if post.brand_id is not None:
            transaction.run("posts/set_brand", id=post.id, other=post.brand_id)
        if post.author_id is not None:
            require_not_erased(transaction, post.author_id)
            transaction.run("posts/set_author", id=post.id, other=post.author_id)
        if post.tags is not None:
            transaction.run("posts/set_tags", id=post.id, topicIds=declare_topics(transaction, post.tags))
        transaction.run("posts/relabel", id=post.id)

    runtime.graph.transaction(save)


def delete_post(runtime: Runtime, post_id: str) -> bool:
    """Returns whether there was such a post."""

    def delete(transaction: Transaction) -> bool:
        _next_revision(transaction)
        return delete_posts(transaction, [post_id]) > 0

    known = runtime.graph.transaction(delete)
    if known:
        forget(runtime, posts=[post_id])
    return known


def save_brand(runtime: Runtime, brand: BrandCard) -> BrandCard:
    """Creates or updates a brand. None keeps what is stored."""
    checked_id(brand.id)

    def save(transaction: Transaction) -> Row:
        return transaction.run("posts/save_brand", revision=_next_revision(transaction), **brand._asdict())[0]

    return BrandCard(**runtime.graph.transaction(save))


def _next_revision(transaction: Transaction) -> int:
    return transaction.run("meta/next_revision")[0]["revision"]


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise BadInput(f"createdAt is {moment}, which is outside the years 1 to 9999 in UTC.") from None
