"""A page of recommendations."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import strawberry
from strawberry import ID

from graphsvc.api import metrics
from graphsvc.api.context import Context, Info
from graphsvc.api.cost import RANKING
from graphsvc.api.schema.paging import PageInfo
from graphsvc.api.schema.posts import Post
from graphsvc.domain import feed
from graphsvc.domain.names import topic_id

strawberry.enum(
    feed.Strategy,
    description="PERSONALISED: from likes and posts. PROFILE: from a profile, interests or words. "
    "POPULAR: nothing is known of them. NON_PERSONAL: they may not be profiled.",
)


@strawberry.input(description="Applied before the best are chosen. A post must pass every part.")
class FeedFilter:
    brand_ids: list[ID] | None = None
    topic_ids: list[ID] | None = None
    post_ids: list[ID] | None = None
    max_age_days: float | None = None


@strawberry.type(description="A part of the actual score. It never names another user.")
class Reason:
    signal: str
    text: str
    share: float = strawberry.field(description="Of what lifted the post above the others considered.")
    post: Post | None = strawberry.field(description="One of the viewer's own likes.")


@strawberry.type
class RecommendationEdge:
    cursor: str
    score: float
    node: Post

    @strawberry.field
    async def reasons(self: Any, info: Info) -> list[Reason]:
        return await info.context.services.reasons.ask((self.page, self.place))


@strawberry.type
class RecommendationConnection:
    strategy: feed.Strategy
    model_version: str | None = strawberry.field(description="Null before the first build.")
    edges: list[RecommendationEdge]
    page_info: PageInfo


class _Edge:
    __slots__ = ("node", "page", "place", "score")

    def __init__(self, page: Any, place: int) -> None:
        self.page, self.place = page, place
        self.node, self.score = page.items[place]

    @property
    def cursor(self) -> str:
        return self.page.cursor(self.place)


class _Connection:
    """Cursors are made only if they are selected."""

    def __init__(self, page: Any) -> None:
        self.strategy, self.model_version, self.has_next_page = (
            page.strategy,
            page.model_version,
            page.has_next,
        )
        self.edges = [_Edge(page, place) for place in range(len(page.items))]

    @property
    def page_info(self) -> "_Connection":
        return self

    @property
    def end_cursor(self) -> str | None:
        return self.edges[-1].cursor if self.edges else None


PerBrand = Annotated[int | None, strawberry.argument(description="The most posts of one brand on a page.")]
Diversity = Annotated[float, strawberry.argument(description="0 ranks by score; 1 spreads the page most.")]
Model = Annotated[str | None, strawberry.argument(description="A built model other than the served one.")]


async def feed_page(
    context: Context,
    viewer: feed.Viewer,
    first: int,
    after: str | None,
    only: FeedFilter | None,
    max_per_brand: int | None,
    diversity: float,
    model: str | None,
) -> Any:
    filters = vars(only) if only else {}
    if only and only.topic_ids:
        filters = filters | {"topic_ids": [topic_id(label) for label in only.topic_ids]}
    options = feed.FeedOptions(
        first, after or None, **filters, max_per_brand=max_per_brand, diversity=diversity, model=model
    )
    page = await context.services.pages.ask((viewer, options))
    metrics.count_feed(page.strategy)
    return _Connection(page)


def recommendations_field(viewer_of: Callable[[Any, Context], Awaitable[feed.Viewer]]) -> Any:
    async def recommendations(
        root: Any,
        info: Info,
        first: int = 10,
        after: str | None = None,
        filter: FeedFilter | None = None,
        max_per_brand: PerBrand = None,
        diversity: Diversity = 0.0,
        model: Model = None,
    ) -> RecommendationConnection:
        viewer = await viewer_of(root, info.context)
        return await feed_page(info.context, viewer, first, after, filter, max_per_brand, diversity, model)

    description = "Best first. Never a post that they liked, wrote or dismissed."
    return strawberry.field(recommendations, description=description, metadata=RANKING)


async def viewer_or_newcomer(context: Context, user_id: str) -> feed.Viewer:
    services = context.services
    return await services.viewers.ask(user_id) or await context.call(services.feeds.newcomer)
