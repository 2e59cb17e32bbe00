"""Audiences, and what they respond to. Intervals are 95%; qValue is corrected for multiple tests."""

from typing import Any

import strawberry

from graphsvc.api.schema.links import PostLink, UserLink, user_handle
from graphsvc.insight import results

ConceptKind = results.ConceptKind
strawberry.enum(ConceptKind)
SUPPRESSED = "Null when too few to show."


@strawberry.type(description="A mean score against the baseline's. Low and high bound the difference.")
class TraitGap:
    trait: str
    users: int
    inferred_users: int = strawberry.field(description="Of the users, those whose score was not supplied.")
    mean: float
    baseline_mean: float
    difference: float
    low: float
    high: float
    q_value: float
    significant: bool


@strawberry.type(description="An age band, gender or interest in the audience. Low and high bound the lift.")
class Segment:
    label: str
    users: int
    share: float
    baseline_users: int | None = strawberry.field(description=SUPPRESSED)
    baseline_share: float | None
    lift: float
    low: float
    high: float
    q_value: float
    significant: bool


@strawberry.type
class AudienceProfile:
    size: int | None = strawberry.field(description=SUPPRESSED)
    baseline_size: int | None
    traits: list[TraitGap]
    ages: list[Segment]
    genders: list[Segment]
    interests: list[Segment] = strawberry.field(description="The most distinctive first.")
    notes: list[str]


@strawberry.type
class Concept:
    kind: ConceptKind
    label: str


@strawberry.type(description="How much more users above average on a trait like a concept than those below.")
class TraitResponse:
    trait: str
    concept: Concept
    users: int
    users_above: int | None = strawberry.field(description=SUPPRESSED)
    users_below: int | None
    lift: float
    low: float
    high: float
    q_value: float
    significant: bool
    examples: list[PostLink] = strawberry.field(description="For significant responses.")


@strawberry.type(description="A heat map of traits by concepts.")
class TraitResponses:
    traits: list[str]
    concepts: list[Concept] = strawberry.field(description="The most telling first.")
    cells: list[TraitResponse] = strawberry.field(description="The surest first.", metadata={"length": 100})
    findings: list[TraitResponse] = strawberry.field(description="The significant cells.", metadata={"length": 100})
    users: int | None = strawberry.field(description=SUPPRESSED)
    tests: int
    notes: list[str]


@strawberry.type
class ScoredUser:
    user: UserLink
    score: float


@strawberry.type
class LikelyAudience:
    profile: AudienceProfile = strawberry.field(description="Against everyone.")

    @strawberry.field(description="The likeliest first.")
    def users(self: Any, first: int = 10) -> list[ScoredUser]:
        best = zip(self.user_ids[:first], self.scores, strict=False)
        return [ScoredUser(user=user_handle(id_), score=score) for id_, score in best]


@strawberry.type
class DraftComparison:
    first: LikelyAudience
    second: LikelyAudience
    shared_users: int = strawberry.field(description="In both audiences.")
    prefer_first: float = strawberry.field(description="The share of users for whom the first scores higher.")
    contrast: AudienceProfile = strawberry.field(description="The first's audience against the second's.")
