"""Types that are named before their module is imported, and the values that stand for a user."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from graphsvc.api.context import Context
from graphsvc.domain.errors import NotFound
from graphsvc.domain.feed import Viewer
from graphsvc.services.directory import UserRecord, users_by_id

if TYPE_CHECKING:
    from graphsvc.api.schema.posts import Post
    from graphsvc.api.schema.users import User

PostLink = Annotated["Post", strawberry.lazy("graphsvc.api.schema.posts")]
UserLink = Annotated["User", strawberry.lazy("graphsvc.api.schema.users")]


class UserHandle:
    """A user within one answer. What a field needs is read when it is first selected."""

    __slots__ = ("_record", "id", "viewer")

    def __init__(self, id_: str, viewer: Viewer | None = None) -> None:
        self.id, self.viewer = id_, viewer
        self._record: asyncio.Future[UserRecord | None] | None = None

    async def record(self, context: Context) -> UserRecord:
        self._record = self._record or context.load(users_by_id, self.id)
        if record := await asyncio.shield(self._record):
            return record
        raise NotFound(f"The user {self.id!r} was erased during this request.")


def user_handle(id_: str, viewer: Viewer | None = None) -> Any:
    """A value for a field of the type User."""
    return UserHandle(id_, viewer)


def user_handles(_: object, ids: Sequence[str]) -> list[Any]:
    return [UserHandle(id_) for id_ in ids]


def moment(epoch_seconds: float) -> datetime:
    return datetime.fromtimestamp(epoch_seconds, UTC)
