"""Topics, clusters, interests and likeness between users."""

from typing import Any

import strawberry
from strawberry import ID

from graphsvc.api.context import Info
from graphsvc.api.schema.links import UserLink, user_handle
from graphsvc.api.schema.paging import Connection, offset_page
from graphsvc.domain import interests
from graphsvc.services import topics

GraphKind = interests.GraphKind
strawberry.enum(GraphKind, description="Which edges a neighbourhood follows.")
PART = "Null unless both users have this part."


def _user_field() -> Any:
    def user(root: Any) -> UserLink:
        return user_handle(root.user_id)

    return strawberry.field(user, metadata={"cost": 1})


@strawberry.type
class Cluster:
    id: ID
    label: str
    size: int = strawberry.field(description="How many topics it has.")

    @strawberry.field
    async def topics(self, info: Info, first: int = 20, after: str | None = None) -> Connection["Topic"]:
        return await offset_page(info.context, topics.cluster_topics, self.id, first, after)

    @strawberry.field(description="The nearest topics outside it.")
    async def expansion(self, info: Info, first: int = 10) -> list["ScoredTopic"]:
        return await info.context.run(topics.cluster_expansion, self.id, first)


@strawberry.type
class InterestedUser:
    user = _user_field()
    weight: float
    origin: str = strawberry.field(description="declared or mined")


@strawberry.type
class Topic:
    id: ID
    label: str
    cluster: Cluster | None

    @strawberry.field
    async def similar_topics(self, info: Info, first: int = 10) -> list["ScoredTopic"]:
        return await info.context.run(topics.similar_topics, self.id, first)

    @strawberry.field(description="The keenest first.")
    async def interested_users(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[InterestedUser]:
        return await offset_page(info.context, topics.interested_users, self.id, first, after)


@strawberry.type
class ScoredTopic:
    topic: Topic
    score: float


@strawberry.type
class Interest:
    topic: Topic
    weight: float
    origin: str = strawberry.field(description="declared or mined")


@strawberry.type
class ImplicitInterest:
    topic: Topic
    score: float
    because: list[Topic] = strawberry.field(description="Their own interests that led here.")


@strawberry.type
class SimilarUser:
    user = _user_field()
    score: float
    personality: float | None = strawberry.field(description=PART)
    demographics: float | None = strawberry.field(description=PART)
    topics: float | None = strawberry.field(description=PART)


@strawberry.type
class UserComparison:
    shared: list[Topic] = strawberry.field(name="sharedInterests")
    score: float | None = strawberry.field(description="Null if the two have no part in common.")
    personality: float | None = strawberry.field(description=PART)
    demographics: float | None = strawberry.field(description=PART)
    topics: float | None = strawberry.field(description=PART)


@strawberry.input(description="How users are compared. Only the ratios of the weights matter.")
class SimilarityMeasure:
    name: str = strawberry.field(default=interests.Measure.name, description="default or paper")
    personality: float = interests.Measure.personality
    demographics: float = interests.Measure.demographics
    topics: float = interests.Measure.topics


def chosen_measure(given: SimilarityMeasure | None) -> interests.Measure | None:
    return interests.Measure(**vars(given)) if given else None


@strawberry.type
class GraphNode:
    key: ID = strawberry.field(description="Unique here, where a user and a topic may share an id.")
    kind: str = strawberry.field(description="user or topic")
    id: ID
    label: str
    depth: int = strawberry.field(description="Steps from the start.")
    cluster: Cluster | None


@strawberry.type
class GraphEdge:
    source: ID = strawberry.field(description="A node's key.")
    target: ID
    kind: str = strawberry.field(description="SIMILAR_TO or INTERESTED_IN")
    weight: float


@strawberry.type
class Neighbourhood:
    nodes: list[GraphNode] = strawberry.field(metadata={"length": 100})
    edges: list[GraphEdge]
    truncated: bool = strawberry.field(description="The limit on nodes was reached.")
