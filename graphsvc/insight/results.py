"""What insight answers. Intervals are 95% ones; a `q_value` is corrected for all of an answer's tests."""

from dataclasses import dataclass, field
from enum import Enum

from graphsvc.domain.feed import PostCard


@dataclass(frozen=True)
class TraitGap:
    """A mean score in the audience against the baseline's. Low and high bound the difference."""

    trait: str
    users: int
    inferred_users: int  # of `users`, those whose score was not supplied
    mean: float
    baseline_mean: float
    difference: float
    low: float
    high: float
    q_value: float
    significant: bool


@dataclass(frozen=True)
class Segment:
    """An age band, gender or interest: its share of the audience. Low and high bound the lift."""

    label: str
    users: int
    share: float
    baseline_users: int | None  # None: too few to show
    baseline_share: float | None
    lift: float
    low: float
    high: float
    q_value: float
    significant: bool


@dataclass(frozen=True)
class AudienceProfile:
    size: int | None  # None: too few to show, and the lists are empty
    baseline_size: int | None
    traits: list[TraitGap] = field(default_factory=list)
    ages: list[Segment] = field(default_factory=list)
    genders: list[Segment] = field(default_factory=list)
    interests: list[Segment] = field(default_factory=list)  # the most distinctive first
    notes: list[str] = field(default_factory=list)


class ConceptKind(Enum):
    TOPIC = "topic"  # a tag or mined topic of the text
    LEXICON = "lexicon"  # a lexicon category of the text
    IMAGE = "image"


@dataclass(frozen=True)
class Concept:
    kind: ConceptKind
    label: str


@dataclass(frozen=True)
class Response:
    """How much more of their likes the users above average on a trait give to a concept than those below."""

    trait: str
    concept: Concept
    users: int  # who liked a post with the concept
    users_above: int | None  # of those, above average on the trait; None if either side is too few to show
    users_below: int | None
    lift: float
    low: float
    high: float
    q_value: float
    significant: bool
    examples: list[PostCard] = field(default_factory=list)  # for significant responses


@dataclass(frozen=True)
class TraitResponses:
    """A heat map: `cells` has a Response for each of `traits` and `concepts`, unless too few users."""

    traits: list[str]
    concepts: list[Concept]  # the most telling first
    cells: list[Response]  # the surest first
    users: int | None
    tests: int
    notes: list[str] = field(default_factory=list)

    @property
    def findings(self) -> list[Response]:
        return [cell for cell in self.cells if cell.significant]


@dataclass(frozen=True)
class LikelyAudience:
    user_ids: list[str]  # the likeliest first
    scores: list[float]
    profile: AudienceProfile  # against everyone


@dataclass(frozen=True)
class DraftComparison:
    first: LikelyAudience
    second: LikelyAudience
    shared_users: int  # in both audiences
    prefer_first: float  # the share of all users for whom the first scores higher; a tie counts half
    contrast: AudienceProfile  # the first's audience, with the second's as its baseline
