"""What a feed is asked for, and what it answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from graphsvc.domain.profile import Profile


class Strategy(Enum):
    PERSONALISED = "personalised"  # from the user's likes and posts
    PROFILE = "profile"  # no history yet: from their profile, interests or words
    POPULAR = "popular"  # nothing is known about them
    NON_PERSONAL = "non_personal"  # they may not be profiled


class BrandCard(NamedTuple):
    id: str
    name: str | None
    industry: str | None


class PostCard(NamedTuple):
    """A candidate post, as the catalogue caches it."""

    id: str
    text: str | None
    created_at: float | None  # epoch seconds
    url: str | None
    brand: BrandCard | None


class Viewer(NamedTuple):
    """Someone's state at one moment, with the version and catalogue revision of that same moment."""

    id: str | None  # None for someone who is not in the graph
    version: str | None
    revision: int
    profiled: bool = True
    profile: Profile = Profile()
    liked: Sequence[str] = ()
    liked_at: Sequence[float | None] = ()
    dismissed: Sequence[str] = ()


@dataclass(frozen=True)
class FeedOptions:
    first: int = 10
    after: str | None = None
    brand_ids: Collection[str] | None = None
    topic_ids: Collection[str] | None = None
    post_ids: Collection[str] | None = None
    max_age_days: float | None = None
    max_per_brand: int | None = None  # on each page
    diversity: float = 0.0  # 0 to 1
    model: str | None = None  # the published one, unless named


class Reason(NamedTuple):
    signal: str
    text: str
    share: float  # of what lifted the post above the others that were considered
    post: PostCard | None = None  # one of the viewer's own likes


class Recommendation(NamedTuple):
    post: PostCard
    score: float
