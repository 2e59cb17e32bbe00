"""Users and newcomers."""

from typing import Any

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from graphsvc.api.context import Context, Info
from graphsvc.api.cost import ANALYSIS, RANKING
from graphsvc.api.schema.feed import recommendations_field, viewer_or_newcomer
from graphsvc.api.schema.links import UserHandle
from graphsvc.api.schema.paging import Connection, keyed_page
from graphsvc.api.schema.personality import Personality
from graphsvc.api.schema.posts import Post
from graphsvc.api.schema.topics import (
    ImplicitInterest,
    Interest,
    SimilarityMeasure,
    SimilarUser,
    chosen_measure,
)
from graphsvc.domain.feed import Viewer
from graphsvc.domain.profile import Profile
from graphsvc.services import interests, people_export, similar_users, traits
from graphsvc.services.directory import posts_by_id


def _stored(name: str, kind: Any, description: str | None = None) -> Any:
    async def read(root: UserHandle, info: Info) -> Any:
        return getattr(await root.record(info.context), name)

    return strawberry.field(read, graphql_type=kind, description=description, metadata={"cost": 3})


def _who(someone: Any) -> str | Profile:
    return someone if isinstance(someone, Profile) else someone.id


async def _viewer(someone: UserHandle | Profile, context: Context) -> Viewer:
    if isinstance(someone, Profile):
        return await context.call(context.services.feeds.newcomer, someone)
    return someone.viewer or await viewer_or_newcomer(context, someone.id)


@strawberry.type(description="Someone who is not in the graph. Nothing about them is stored.")
class Newcomer:
    """Also the base of User, which offers the same and more."""

    recommendations = recommendations_field(_viewer)

    @strawberry.field(description="Declared and mined, strongest first.")
    async def interests(self, info: Info, first: int = 10) -> list[Interest]:
        return await info.context.load(interests.interests, _who(self), first) or []

    @strawberry.field(description="Topics that they have not shown but would likely enjoy.", metadata=RANKING)
    async def implicit_interests(self, info: Info, first: int = 10) -> list[ImplicitInterest]:
        return await info.context.load(interests.implicit_interests, _who(self), first) or []

    @strawberry.field(description="By the build's measure, unless one is given.", metadata=RANKING)
    async def similar_users(
        self, info: Info, first: int = 10, measure: SimilarityMeasure | None = None
    ) -> list[SimilarUser]:
        chosen = chosen_measure(measure)
        return await info.context.load(similar_users.similar_users, _who(self), first, chosen) or []


@strawberry.type
class User(Newcomer):
    id: ID
    name = _stored("name", str | None)
    age = _stored("age", float | None, "The midpoint, where only a band is known.")
    age_band = _stored("age_band", str | None)
    gender = _stored("gender", str | None)
    opted_out = _stored("opted_out", bool)
    profiled = _stored("profiled", bool, "False once they opt out, and for a known minor.")
    like_count = _stored("like_count", int)
    post_count = _stored("post_count", int)

    @strawberry.field(description="Null if they may not be profiled.")
    async def personality(self, info: Info) -> Personality | None:
        return await info.context.load(traits.personalities, self.id)

    @strawberry.field(description="The latest like first.")
    async def likes(self, info: Info, first: int = 20, after: str | None = None) -> Connection[Post]:
        return await keyed_page(info.context, "liked", posts_by_id, first, after, owner=self.id)

    @strawberry.field(description="What they wrote, newest first.")
    async def posts(self, info: Info, first: int = 20, after: str | None = None) -> Connection[Post]:
        return await keyed_page(info.context, "authored", posts_by_id, first, after, owner=self.id)

    @strawberry.field(description="Everything held about them, inferences included.", metadata=ANALYSIS)
    async def personal_data(self, info: Info) -> JSON | None:
        return await info.context.analyse(people_export.personal_data, info.context.services.runtime, self.id)
