"""Users, posts and brands as the graph holds them now: by id, by search and by owner."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from graphsvc.domain.feed import BrandCard
from graphsvc.services.runtime import Runtime

T = TypeVar("T")
Listing = Literal[
    "search_users", "search_brands", "search_posts", "search_candidates", "liked", "authored", "published"
]


class UserRecord(NamedTuple):
    id: str
    name: str | None
    age: float | None
    age_band: str | None
    gender: str | None
    opted_out: bool
    profiled: bool
    like_count: int
    post_count: int


class PostRecord(NamedTuple):
    """A PostCard's fields, then the rest."""

    id: str
    text: str | None
    created_at: float | None
    url: str | None
    brand: BrandCard | None
    candidate: bool
    author_id: str | None
    like_count: int
    tags: list[str]


class BrandRecord(NamedTuple):
    id: str
    name: str | None
    industry: str | None
    post_count: int


def users_by_id(runtime: Runtime, ids: Sequence[str]) -> list[UserRecord | None]:
    return _by_id(runtime, "users", ids, UserRecord)


def brands_by_id(runtime: Runtime, ids: Sequence[str]) -> list[BrandRecord | None]:
    return _by_id(runtime, "brands", ids, BrandRecord)


def posts_by_id(runtime: Runtime, ids: Sequence[str]) -> list[PostRecord | None]:
    posts = _by_id(runtime, "posts", ids, PostRecord)
    return [post and post._replace(brand=post.brand and BrandCard(*post.brand)) for post in posts]


def list_ids(
    runtime: Runtime, listing: Listing, limit: int, after: str = "", search: str = "", owner: str = ""
) -> dict[str, str]:
    """Ids in order, each under the key to give as `after` for those that follow it."""
    rows = runtime.graph.read(f"directory/{listing}", limit=limit, after=after, search=search, owner=owner)
    return {row["key"]: row["id"] for row in rows}


def _by_id(runtime: Runtime, kind: str, ids: Sequence[str], record: Callable[..., T]) -> list[T | None]:
    found = {row["id"]: record(**row) for row in runtime.graph.read(f"directory/{kind}", ids=list(set(ids)))}
    return [found.get(id_) for id_ in ids]
