"""Age, gender and personality as aligned columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.names import MBTI_LETTERS
from graphsvc.domain.profile import Profile

# The trait that each of E, N, T and J follows, and which way. No letter follows neuroticism.
LETTER_TRAITS, LETTER_SIGNS = [2, 0, 3, 1], np.array([1, 1, -1, 1])
LETTER_SPAN = 0.3  # between the two letters of a pair, on the traits' scale of 0 to 1


@dataclass(frozen=True)
class Profiles:
    age: np.ndarray  # NaN if unknown
    gender: list[str]  # "" if unknown
    traits: np.ndarray  # (people, 5) on 0 to 1; NaN if unknown

    @classmethod
    def of(
        cls,
        age: np.ndarray,
        gender: Sequence[str | None],
        traits: np.ndarray,
        mbti: Sequence[str | None],
    ) -> "Profiles":
        """A type stands in for the traits of someone who has none."""
        letters = np.full((len(mbti), 4), np.nan)
        for row, code in enumerate(mbti):
            if code:
                letters[row] = [letter in code.upper() for letter in MBTI_LETTERS]
        supplied = cls(age, [(name or "").strip().lower() for name in gender], traits)
        return supplied.filled(traits_of_letters(letters))

    @classmethod
    def of_people(cls, people: Sequence[Profile]) -> "Profiles":
        return cls.of(
            np.array([person.age for person in people], np.float32),
            [person.gender for person in people],
            np.array([person.traits for person in people], np.float32).reshape(-1, 5),
            [person.mbti for person in people],
        )

    def filled(self, traits: np.ndarray) -> "Profiles":
        """With these traits for those who have none."""
        blank = np.isnan(self.traits).all(axis=1, keepdims=True)
        return Profiles(self.age, self.gender, np.where(blank, traits, self.traits).astype(np.float32))

    def take(self, rows: np.ndarray) -> "Profiles":
        return Profiles(self.age[rows], [self.gender[row] for row in rows], self.traits[rows])


def traits_of_letters(chances: np.ndarray) -> np.ndarray:
    """(people, 4) chances of E, N, T and J as (people, 5) rough traits."""
    traits = np.full((len(chances), 5), np.nan)
    traits[:, LETTER_TRAITS] = 0.5 + (chances - 0.5) * LETTER_SIGNS * LETTER_SPAN
    return traits
