"""What a caller says about a person, checked as a load would check it."""

from typing import Any

import strawberry
from strawberry import ID, UNSET

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import MAX_TEXT_CHARS, TRAITS
from graphsvc.domain.profile import Profile
from graphsvc.domain.values import parse_age, parse_gender, parse_mbti
from graphsvc.personality.questionnaire import score_answers
from graphsvc.services.people import distinct_topics


@strawberry.input(description="The Big Five, each on 0 to 1.")
class TraitsInput:
    openness: float | None = UNSET
    conscientiousness: float | None = UNSET
    extraversion: float | None = UNSET
    agreeableness: float | None = UNSET
    neuroticism: float | None = UNSET


@strawberry.input(description="Any of these will do.")
class ProfileInput:
    age: float | None = None
    gender: str | None = None
    traits: TraitsInput | None = None
    answers: list[int] | None = strawberry.field(
        default=None, description="To the questionnaire. They stand in for any trait that is not given."
    )
    mbti: str | None = None
    interests: list[str] | None = None
    text: str | None = strawberry.field(default=None, description="A few lines in their own words.")


@strawberry.input(description="What is left out stays as it is; null removes a value.")
class UserInput:
    id: ID
    name: str | None = UNSET
    age: float | None = UNSET
    gender: str | None = UNSET
    traits: TraitsInput | None = UNSET
    mbti: str | None = UNSET
    interests: list[str] | None = strawberry.field(default=None, description="Replace the declared ones.")


def checked_profile(given: ProfileInput) -> Any:
    """A Profile, as the value of a Newcomer."""
    traits: dict[str, Any] = score_answers(given.answers) if given.answers is not None else {}
    traits |= {name: value for name, value in _traits(given.traits).items() if value is not None}
    return Profile(
        age=_age(given.age),
        gender=parse_gender(given.gender or ""),
        traits=tuple(traits.get(name) for name in TRAITS),
        mbti=parse_mbti(given.mbti or ""),
        interests=tuple(distinct_topics(given.interests or ()).values()),
        text=checked_text(given.text or ""),
    )


def user_properties(given: UserInput) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    if given.name is not UNSET:
        properties["name"] = given.name and checked_text(given.name)
    if given.age is not UNSET:
        properties |= dict.fromkeys(("age", "ageLow"), _age(given.age)) | {"ageBand": None}
    if given.gender is not UNSET:
        properties["gender"] = parse_gender(given.gender or "")
    if given.mbti is not UNSET:
        properties["mbti"] = parse_mbti(given.mbti or "")
    return properties | (dict.fromkeys(TRAITS) if given.traits is None else _traits(given.traits))


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise BadInput(f"A text has {len(text)} characters: cut it to {MAX_TEXT_CHARS}.")
    return text


def _age(years: float | None) -> float | None:
    age = None if years is None else parse_age(years)
    return age.age if age else None


def _traits(given: TraitsInput | None) -> dict[str, float | None]:
    traits = {name: value for name, value in vars(given).items() if value is not UNSET} if given else {}
    for name, value in traits.items():
        if value is not None and not 0 <= value <= 1:
            raise BadInput(f"{name} is {value}: give each trait on 0 to 1.")
    return traits
