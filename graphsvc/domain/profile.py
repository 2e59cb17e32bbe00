"""What is known of someone who is not in the graph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    age: float | None = None
    gender: str | None = None
    traits: tuple[float | None, ...] = (None,) * 5  # in the order of TRAITS, on 0 to 1
    mbti: str | None = None
    interests: tuple[str, ...] = ()
    text: str = ""
