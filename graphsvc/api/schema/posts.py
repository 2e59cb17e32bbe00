"""Posts and brands. A value is a PostCard or BrandCard, or a record with the same fields."""

from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID

from graphsvc.api.context import Info
from graphsvc.api.cost import ANALYSIS, RANKING
from graphsvc.api.schema import insight
from graphsvc.api.schema.links import UserLink, moment, user_handle
from graphsvc.api.schema.paging import Connection, keyed_page
from graphsvc.services.directory import PostRecord, brands_by_id, posts_by_id


async def _record(post: Any, info: Info) -> Any:
    """None if the post was deleted during this request."""
    return post if isinstance(post, PostRecord) else await info.context.load(posts_by_id, post.id)


async def similar_to(info: Info, post_id: str, first: int) -> Any:
    return await info.context.call(info.context.services.feeds.similar_posts, post_id, first)


@strawberry.type
class Brand:
    id: ID
    name: str | None
    industry: str | None

    @strawberry.field
    async def post_count(self, info: Info) -> int:
        record = await info.context.load(brands_by_id, self.id)
        return record.post_count if record else 0

    @strawberry.field(description="Newest first.")
    async def posts(self, info: Info, first: int = 20, after: str | None = None) -> Connection["Post"]:
        return await keyed_page(info.context, "published", posts_by_id, first, after, owner=self.id)

    @strawberry.field(
        description="Those who liked its posts, against everyone or against a competitor's audience.",
        metadata=ANALYSIS,
    )
    async def audience(
        self, info: Info, competitor_id: ID | None = None, interests: int = 20
    ) -> insight.AudienceProfile | None:
        work = info.context.services.insight.brand_audience
        return await info.context.analyse(work, self.id, competitor_id, interests)

    @strawberry.field(description="The concepts in its posts that each trait responds to.", metadata=ANALYSIS)
    async def trait_responses(
        self,
        info: Info,
        kinds: list[insight.ConceptKind] | None = None,
        concepts: int = 20,
        examples: int = 3,
    ) -> insight.TraitResponses | None:
        work = info.context.services.insight.trait_responses
        return await info.context.analyse(work, self.id, kinds, concepts, examples)


@strawberry.type
class Post:
    id: ID
    text: str | None
    url: str | None
    brand: Brand | None

    @strawberry.field(metadata={"cost": 1})
    def created_at(self: Any) -> datetime | None:
        return None if self.created_at is None else moment(self.created_at)

    @strawberry.field(description="Whether it may be recommended.")
    async def candidate(self, info: Info) -> bool:
        return bool((record := await _record(self, info)) and record.candidate)

    @strawberry.field
    async def tags(self, info: Info) -> list[str]:
        return record.tags if (record := await _record(self, info)) else []

    @strawberry.field
    async def like_count(self, info: Info) -> int:
        return record.like_count if (record := await _record(self, info)) else 0

    @strawberry.field
    async def author(self, info: Info) -> UserLink | None:
        record = await _record(self, info)
        return record and record.author_id and user_handle(record.author_id)

    @strawberry.field(metadata=RANKING)
    async def similar_posts(self, info: Info, first: int = 10) -> list["ScoredPost"]:
        return await similar_to(info, self.id, first) or []

    @strawberry.field(description="The users likeliest to like it, and their profile.", metadata=ANALYSIS)
    async def likely_audience(
        self, info: Info, size: int | None = None, interests: int = 20
    ) -> insight.LikelyAudience | None:
        work = info.context.services.insight.likely_audience
        return await info.context.analyse(work, self.id, None, None, size, interests)


@strawberry.type
class ScoredPost:
    post: Post
    score: float
