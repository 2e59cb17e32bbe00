"""The served version, and the data behind it."""

from datetime import datetime
from typing import Any

import strawberry

from graphsvc.api.context import Info
from graphsvc.api.cost import ANALYSIS
from graphsvc.api.schema.links import moment
from graphsvc.services.status import holdings, served


@strawberry.type
class ModelScore:
    model: str
    ndcg: float = strawberry.field(description="nDCG@10 on the build's validation split.")


@strawberry.type
class ModelVersion:
    version: str
    model: str = strawberry.field(description="The ranker that serves.")
    notes: list[str] = strawberry.field(description="What the build left out, and why.")

    @strawberry.field
    def created_at(self: Any) -> datetime:
        return moment(self.created_at)

    @strawberry.field(description="The ranker and its baselines, best first.")
    def scores(self: Any) -> list[ModelScore]:
        known = [ModelScore(model=name, ndcg=ndcg) for name, ndcg in self.scores.items() if ndcg is not None]
        return sorted(known, key=lambda score: -score.ndcg)


@strawberry.type(description="What the graph holds now.")
class Holdings:
    users: int
    users_with_age: int
    users_with_gender: int
    users_with_traits: int = strawberry.field(description="Supplied, not inferred.")
    users_not_profiled: int = strawberry.field(description="Opted out, or known minors.")
    brands: int
    posts: int
    authored_posts: int
    candidates: int
    candidates_with_text: int
    candidates_with_image: int
    candidates_with_time: int
    likes: int
    topics: int
    clusters: int
    lacks: list[str] = strawberry.field(description="What more data would allow.")


@strawberry.type
class Status:
    @strawberry.field(description="Null before the first build.")
    async def served(self, info: Info) -> ModelVersion | None:
        return await info.context.run(served)

    @strawberry.field(description="The versions that are kept, newest first.", metadata=ANALYSIS)
    async def versions(self, info: Info) -> list[ModelVersion]:
        return (await info.context.call(info.context.services.runtime.versions.manifests))[::-1]

    @strawberry.field(metadata=ANALYSIS)
    async def data(self, info: Info) -> Holdings:
        counts, lacks = await info.context.run(holdings)
        return Holdings(**counts, lacks=lacks)
