"""Users as the graph has them now, and newcomers, in one form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from graphsvc.domain.interests import Interest, SimilarUser, TopicCard
from graphsvc.domain.matrices import links
from graphsvc.domain.names import topic_id
from graphsvc.domain.profile import Profile
from graphsvc.interests.mining import USER_TOPICS, entries, joined
from graphsvc.interests.sensitive import is_sensitive
from graphsvc.interests.signals import Audience
from graphsvc.services.interest_model import InterestModel, interest_model, topic_card
from graphsvc.services.runtime import Runtime
from graphsvc.similarity.profiles import Profiles

T = TypeVar("T")
Who = str | Profile  # a user's id, or a newcomer


@dataclass(frozen=True)
class Subject:
    """Someone who may not be profiled has nothing here."""

    id: str | None = None
    profiled: bool = False
    profile: Profile = field(default_factory=Profile)
    interests: Sequence[Interest] = ()  # strongest first
    neighbours: Sequence[SimilarUser] = ()  # stored ones, best first


def read_subjects(
    runtime: Runtime, people: Sequence[Who], neighbours: bool = False
) -> tuple[str | None, list[Subject | None]]:
    """The published version and each person, in one query. None is an unknown user."""
    ids = list({who for who in people if isinstance(who, str)})
    answer = runtime.graph.read("interests/people", ids=ids, neighbours=neighbours)[0]
    version = answer["version"]
    users = {row[0]: _user(runtime, version, *row) if row[1:] else Subject(row[0]) for row in answer["people"]}
    return version, [users.get(who) if isinstance(who, str) else _newcomer(runtime, version, who) for who in people]


def for_each(subjects: Sequence[Subject | None], answers: Iterator[list[T]]) -> list[list[T] | None]:
    """Spreads the answers of those who may be profiled: the others get nothing, and unknown users None."""
    return [(next(answers, []) if each.profiled else []) if each else None for each in subjects]


def audience_of(model: InterestModel, subjects: Sequence[Subject]) -> Audience:
    """Supplied values are the graph's; an inferred personality is the build's."""
    rows = model.snapshot.users.rows(subject.id for subject in subjects)
    inferred = np.full((len(rows), 5), np.nan)
    inferred[rows >= 0] = model.users.profiles.traits[rows[rows >= 0]]
    profiles = Profiles.of_people([subject.profile for subject in subjects]).filled(inferred)
    held = [(n, interest) for n, subject in enumerate(subjects) for interest in subject.interests]
    declared, mined = (
        links(
            [n if interest.origin == origin else -1 for n, interest in held],
            model.topics.rows(interest.topic.id for _, interest in held),
            (len(rows), len(model.topics)),
            [interest.weight for _, interest in held],
        )
        for origin in ("declared", "mined")
    )
    return Audience(profiles, joined(declared, mined), rows)


def profile_interests(model: InterestModel, profile: Profile, sensitive: str | None) -> list[Interest]:
    """What a newcomer names, and what is mined from their text and from names that are no known topic."""
    named = {topic_id(label): label for label in profile.interests if topic_id(label)}
    rows = {id_: model.topics.row(id_) for id_ in named}
    rows |= {id_: model.miner.matcher.row(named[id_]) for id_, row in rows.items() if row < 0}
    cards = [model.card(row) if row >= 0 else TopicCard(id_, named[id_]) for id_, row in rows.items()]
    found = [Interest(card, 1.0, "declared") for card in cards]
    if text := "\n".join([*(named[id_] for id_, row in rows.items() if row < 0), profile.text]).strip():
        evidence = model.miner.matcher.evidence([text])
        mined = model.miner.weigh(entries(evidence, ~model.sensitive(sensitive)[evidence.indices]), USER_TOPICS)
        found += [
            Interest(model.card(row), weight, "mined")
            for row, weight in zip(mined.indices.tolist(), mined.data.tolist(), strict=True)
        ]
    return _ranked(found)


def _newcomer(runtime: Runtime, version: str | None, profile: Profile) -> Subject:
    settings = runtime.settings
    if profile.age is not None and profile.age < settings.min_profiling_age:
        return Subject()
    interests = profile_interests(interest_model(runtime, version), profile, settings.sensitive_topics)
    return Subject(None, True, profile, interests)


def _user(
    runtime: Runtime,
    version: str | None,
    id_: str,
    age: float | None,
    gender: str | None,
    mbti: str | None,
    traits: list[float | None],
    edges: list[list],
    neighbours: list[list],
) -> Subject:
    interests = [
        Interest(topic_card(runtime, version, topic, label), weight, origin)
        for topic, label, weight, origin in edges
        if origin == "declared" or not is_sensitive(topic, runtime.settings.sensitive_topics)
    ]
    similar = sorted((SimilarUser(*row) for row in neighbours), key=lambda other: (-other.score, other.user_id))
    return Subject(id_, True, Profile(age, gender, tuple(traits), mbti), _ranked(interests), similar)


def _ranked(interests: list[Interest]) -> list[Interest]:
    """Each topic once. What was declared overrides what was mined, and wins a tie."""
    once = {each.topic.id: each for each in sorted(interests, key=lambda each: each.origin == "declared")}
    return sorted(once.values(), key=lambda each: (-each.weight, each.origin, each.topic.id))
