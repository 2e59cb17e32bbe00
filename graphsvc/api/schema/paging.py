"""Connections and their cursors."""

import base64
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import strawberry

from graphsvc.api.context import Context
from graphsvc.domain.errors import BadInput
from graphsvc.services.directory import Listing, list_ids

Node = TypeVar("Node")
MAX_OFFSET_DIGITS = 9


@strawberry.type
class PageInfo:
    has_next_page: bool
    end_cursor: str | None


@strawberry.type
class Edge(Generic[Node]):
    cursor: str
    node: Node


@strawberry.type
class Connection(Generic[Node]):
    edges: list[Edge[Node]]
    page_info: PageInfo


async def keyed_page(
    context: Context,
    listing: Listing,
    nodes: Callable[..., Sequence[Any]],
    first: int,
    after: str | None,
    search: str = "",
    owner: str = "",
) -> Any:
    """A page of a directory listing. `nodes(runtime, ids)` gives None for what has gone since."""

    def read(runtime: Any) -> Any:
        ids = list_ids(runtime, listing, first + 1, _position(listing, after), search.strip(), owner)
        return _connection(listing, dict(zip(ids, nodes(runtime, list(ids.values())), strict=True)), first)

    return await context.run(read)


async def offset_page(
    context: Context, service: Callable[..., Sequence[Any]], subject: str, first: int, after: str | None
) -> Any:
    """A page of `service(runtime, subject, first, offset)`, for lists that change only with a build."""
    position = _position(service.__name__, after) or "0"
    if not position.isdecimal() or len(position) > MAX_OFFSET_DIGITS:
        raise _bad_cursor()
    nodes = await context.run(service, subject, first + 1, int(position))
    return _connection(service.__name__, dict(enumerate(nodes, int(position) + 1)), first)


def _connection(listing: str, nodes: dict[Any, Any], first: int) -> Connection[Any]:
    edges = [
        Edge(cursor=base64.urlsafe_b64encode(f"{listing}:{key}".encode()).decode(), node=node)
        for key, node in list(nodes.items())[:first]
        if node is not None
    ]
    end = edges[-1].cursor if edges else None
    return Connection(edges=edges, page_info=PageInfo(has_next_page=len(nodes) > first, end_cursor=end))


def _position(listing: str, cursor: str | None) -> str:
    if not cursor:
        return ""
    try:
        owner, position = base64.urlsafe_b64decode(cursor).decode().split(":", 1)
    except ValueError:
        raise _bad_cursor() from None
    if owner != listing:
        raise _bad_cursor()
    return position


def _bad_cursor() -> BadInput:
    return BadInput("`after` is not a cursor of this list: pass an edge's `cursor` or `pageInfo.endCursor`.")
