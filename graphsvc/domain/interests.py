"""What questions about interests, topics and similar users are asked with, and what they answer."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from graphsvc.domain.errors import BadInput

MEASURES = ("default", "paper")


@dataclass(frozen=True)
class Measure:
    """How two users are compared. Only the ratios of the weights matter."""

    name: str = "default"
    personality: float = 0.25
    demographics: float = 0.25
    topics: float = 0.5

    def __post_init__(self) -> None:
        if self.name not in MEASURES:
            raise BadInput(f"There is no similarity measure {self.name!r}: use {' or '.join(MEASURES)}.")
        if not (min(self.weights) >= 0 and 0 < sum(self.weights) < math.inf):
            raise BadInput(
                f"The weights of personality, demographics and topics are {self.weights}: "
                "give finite numbers, none negative and at least one above zero."
            )

    @property
    def weights(self) -> tuple[float, float, float]:
        return self.personality, self.demographics, self.topics


class ClusterCard(NamedTuple):
    id: str
    label: str
    size: int  # topics


class TopicCard(NamedTuple):
    id: str
    label: str
    cluster: ClusterCard | None = None


class Interest(NamedTuple):
    topic: TopicCard
    weight: float
    origin: str  # "declared" or "mined"


class ImplicitInterest(NamedTuple):
    topic: TopicCard
    score: float
    because: list[TopicCard]  # their own interests; empty if only their profile or popularity led here


class ScoredTopic(NamedTuple):
    topic: TopicCard
    score: float


class InterestedUser(NamedTuple):
    user_id: str
    weight: float
    origin: str


class SimilarUser(NamedTuple):
    """A part is None unless both users have it."""

    user_id: str
    score: float
    personality: float | None
    demographics: float | None
    topics: float | None


class Comparison(NamedTuple):
    shared: list[TopicCard]
    score: float | None  # None if the two have no part in common
    personality: float | None
    demographics: float | None
    topics: float | None


class GraphKind(Enum):
    USER_USER = "user_user"
    TOPIC_TOPIC = "topic_topic"
    USER_TOPIC = "user_topic"
    ALL = "all"


class Node(NamedTuple):
    kind: str  # "user" or "topic"
    id: str
    label: str
    depth: int  # steps from the start
    cluster: ClusterCard | None = None

    @property
    def key(self) -> str:
        """Unique in a neighbourhood, where a user and a topic may share an id."""
        return f"{self.kind}:{self.id}"


class Edge(NamedTuple):
    source: str  # a node's key
    target: str
    kind: str  # "SIMILAR_TO" or "INTERESTED_IN"
    weight: float


class Neighbourhood(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool  # the limit on nodes was reached
