"""The entry points for reading. An unknown id gives null."""

from typing import Annotated

import strawberry
from strawberry import ID

from graphsvc.api.context import Info
from graphsvc.api.cost import ANALYSIS, RANKING
from graphsvc.api.schema import feed, insight
from graphsvc.api.schema.links import user_handle, user_handles
from graphsvc.api.schema.paging import Connection, keyed_page, offset_page
from graphsvc.api.schema.personality import Questionnaire
from graphsvc.api.schema.posts import Brand, Post, ScoredPost, similar_to
from graphsvc.api.schema.profiles import ProfileInput, checked_profile, checked_text
from graphsvc.api.schema.status import Status
from graphsvc.api.schema.topics import (
    Cluster,
    GraphKind,
    Neighbourhood,
    SimilarityMeasure,
    Topic,
    UserComparison,
    chosen_measure,
)
from graphsvc.api.schema.users import Newcomer, User
from graphsvc.domain.names import topic_id
from graphsvc.services import topics
from graphsvc.services.directory import Listing, brands_by_id, posts_by_id
from graphsvc.services.neighbourhood import neighbourhood
from graphsvc.services.similar_users import compare_users

Search = Annotated[str, strawberry.argument(description="A part of the id, name or text, in any case.")]


async def _user(info: Info, user_id: str) -> User | None:
    context = info.context
    context.require_self(user_id)
    viewer = await context.services.viewers.ask(user_id)
    return user_handle(user_id, viewer) if viewer else None


@strawberry.type
class Query:
    @strawberry.field
    async def user(self, info: Info, id: ID) -> User | None:
        return await _user(info, id)

    @strawberry.field(description="The user of a user token; null for other callers.")
    async def me(self, info: Info) -> User | None:
        return None if info.context.user_id is None else await _user(info, info.context.user_id)

    @strawberry.field(description="A user's feed. An unknown id gets popular posts.", metadata=RANKING)
    async def recommendations(
        self,
        info: Info,
        user_id: ID,
        first: int = 10,
        after: str | None = None,
        filter: feed.FeedFilter | None = None,
        max_per_brand: feed.PerBrand = None,
        diversity: feed.Diversity = 0.0,
        model: feed.Model = None,
    ) -> feed.RecommendationConnection:
        info.context.require_self(user_id)
        viewer = await feed.viewer_or_newcomer(info.context, user_id)
        return await feed.feed_page(info.context, viewer, first, after, filter, max_per_brand, diversity, model)

    @strawberry.field
    def newcomer(self, profile: ProfileInput | None = None) -> Newcomer:
        return checked_profile(profile or ProfileInput())

    @strawberry.field
    async def users(
        self, info: Info, search: Search = "", first: int = 20, after: str | None = None
    ) -> Connection[User]:
        return await keyed_page(info.context, "search_users", user_handles, first, after, search)

    @strawberry.field(metadata=RANKING)
    async def compare_users(
        self, info: Info, user_id: ID, other_id: ID, measure: SimilarityMeasure | None = None
    ) -> UserComparison | None:
        return await info.context.run(compare_users, user_id, other_id, chosen_measure(measure))

    @strawberry.field(description="A user token sees only candidates and its user's own posts.")
    async def post(self, info: Info, id: ID) -> Post | None:
        context = info.context
        post = await context.load(posts_by_id, id)
        return post if post and (context.trusted or post.candidate or post.author_id == context.user_id) else None

    @strawberry.field(description="Candidates, and timeline posts too if asked.", metadata=RANKING)
    async def posts(
        self,
        info: Info,
        search: Search = "",
        timelines: bool = False,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Post]:
        listing: Listing = "search_posts" if timelines else "search_candidates"
        return await keyed_page(info.context, listing, posts_by_id, first, after, search)

    @strawberry.field(description="Null unless the post is a candidate.", metadata=RANKING)
    async def similar_posts(self, info: Info, post_id: ID, first: int = 10) -> list[ScoredPost] | None:
        return await similar_to(info, post_id, first)

    @strawberry.field
    async def brand(self, info: Info, id: ID) -> Brand | None:
        return await info.context.load(brands_by_id, id)

    @strawberry.field
    async def brands(
        self, info: Info, search: Search = "", first: int = 20, after: str | None = None
    ) -> Connection[Brand]:
        return await keyed_page(info.context, "search_brands", brands_by_id, first, after, search)

    @strawberry.field(description="By its id or its label.")
    async def topic(self, info: Info, id: ID) -> Topic | None:
        return await info.context.load(topics.topics_by_id, topic_id(id))

    @strawberry.field
    async def topics(
        self, info: Info, search: Search = "", first: int = 20, after: str | None = None
    ) -> Connection[Topic]:
        return await offset_page(info.context, topics.search_topics, search, first, after)

    @strawberry.field
    async def cluster(self, info: Info, id: ID) -> Cluster | None:
        return await info.context.run(topics.cluster_by_id, id)

    @strawberry.field
    async def clusters(
        self, info: Info, search: Search = "", first: int = 20, after: str | None = None
    ) -> Connection[Cluster]:
        return await offset_page(info.context, topics.search_clusters, search, first, after)

    @strawberry.field(
        description="Around a user or a topic, or else an overview: 1 to 3 steps deep, at most 500 nodes.",
        metadata=ANALYSIS,
    )
    async def neighbourhood(
        self,
        info: Info,
        user_id: ID | None = None,
        topic_id: ID | None = None,
        kind: GraphKind = GraphKind.ALL,
        depth: int = 1,
        limit: int = 100,
    ) -> Neighbourhood | None:
        return await info.context.run(neighbourhood, user_id, topic_id, kind, depth, limit)

    @strawberry.field(description="The concepts that each trait responds to, in all posts.", metadata=ANALYSIS)
    async def trait_responses(
        self,
        info: Info,
        kinds: list[insight.ConceptKind] | None = None,
        concepts: int = 20,
        examples: int = 3,
    ) -> insight.TraitResponses | None:
        work = info.context.services.insight.trait_responses
        return await info.context.analyse(work, None, kinds, concepts, examples)

    @strawberry.field(description="Who would like a post that is not saved.", metadata=ANALYSIS)
    async def draft_audience(
        self, info: Info, text: str, brand_id: ID | None = None, size: int | None = None, interests: int = 20
    ) -> insight.LikelyAudience | None:
        work = info.context.services.insight.likely_audience
        return await info.context.analyse(work, None, checked_text(text), brand_id, size, interests)

    @strawberry.field(metadata=ANALYSIS)
    async def compare_drafts(
        self,
        info: Info,
        first_text: str,
        second_text: str,
        brand_id: ID | None = None,
        size: int | None = None,
        interests: int = 20,
    ) -> insight.DraftComparison | None:
        work = info.context.services.insight.compare_drafts
        texts = map(checked_text, (first_text, second_text))
        return await info.context.analyse(work, *texts, brand_id, size, interests)

    @strawberry.field
    def questionnaire(self) -> Questionnaire:
        return Questionnaire()

    @strawberry.field
    def status(self) -> Status:
        return Status()
