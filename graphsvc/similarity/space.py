"""People as vectors, so that every part of their similarity is a dot product."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, one_hot, unit_rows, with_values
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.similarity.profiles import Profiles

PERSONALITY, AGE, GENDER, TOPICS = range(4)  # the facets; demographics is the mean of age and gender
AGE_SCALE = 8.0  # years: the standard deviation of the age kernel
AGE_GRID = np.arange(-6, 127, 6, dtype=np.float32)
MAX_GENDERS = 8
LEAST_SPREAD = 0.05


@dataclass(frozen=True)
class People:
    """Each facet of each row has length one, or zero if it is unknown."""

    dense: np.ndarray  # personality, age and gender, side by side
    facets: np.ndarray  # the facet of each column of `dense`
    topics: Sparse
    known: np.ndarray  # (people, 4) bool

    @cached_property
    def pattern(self) -> np.ndarray:
        """`known` as the bits of a number."""
        return self.known @ (1 << np.arange(4))

    def take(self, rows: np.ndarray | slice) -> "People":
        return People(self.dense[rows], self.facets, self.topics[rows], self.known[rows])

    def __len__(self) -> int:
        return len(self.known)


@dataclass(frozen=True)
class Space:
    """What a population teaches about comparing its members."""

    trait_mean: np.ndarray
    trait_spread: np.ndarray
    genders: Vocabulary
    rarity: np.ndarray  # of each topic: sharing a rare one says more

    @classmethod
    def fit(cls, profiles: Profiles, interests: Sparse) -> "Space":
        traits = np.ma.masked_invalid(profiles.traits)
        genders = Counter(filter(None, profiles.gender)).most_common(MAX_GENDERS)
        holders = np.bincount(interests.indices, minlength=interests.shape[1])
        return cls(
            np.ma.filled(traits.mean(axis=0), 0.5) if len(traits) else np.full(5, 0.5),
            np.ma.filled(traits.std(axis=0), 0.2).clip(LEAST_SPREAD) if len(traits) else np.full(5, 0.2),
            Vocabulary([gender for gender, _ in genders]),
            np.sqrt(np.log(2 + interests.shape[0] / (1 + holders))).astype(np.float32),
        )

    def people(self, profiles: Profiles, interests: Sparse, measure: Measure) -> People:
        if measure.name == "paper":
            blocks, topics = _paper_blocks(profiles), with_values(interests, interests.data > 0)
        else:
            blocks = self.blocks(profiles)
            topics = with_values(interests, interests.data * self.rarity[interests.indices])
        known = [block.any(axis=1) for block in blocks] + [topics.sum(axis=1) > 0]
        facets = np.repeat([PERSONALITY, AGE, GENDER], [block.shape[1] for block in blocks])
        return People(np.hstack(blocks, dtype=np.float32), facets, unit_rows(topics), np.column_stack(known))

    def blocks(self, profiles: Profiles) -> list[np.ndarray]:
        """Personality, age and gender under the default measure.

        A trait's percentile is an angle on half a circle, so two people score the mean over the traits
        of (1 + cos(difference)) / 2. Overlapping bumps over the years give a Gaussian kernel on age.
        """
        angle = np.pi * ndtr((profiles.traits - self.trait_mean) / self.trait_spread)
        level = np.sqrt(np.isfinite(angle).sum(axis=1, keepdims=True))
        personality = np.hstack([np.cos(angle), np.sin(angle), level])
        distance = np.abs(profiles.age.clip(0, 120)[:, None] - AGE_GRID) / AGE_SCALE
        age = np.exp(-(distance**2)) * (distance < 3)  # far tails would be slow, subnormal numbers
        gender = one_hot(self.genders.rows(profiles.gender), len(self.genders)).toarray()
        return [unit_rows(np.nan_to_num(block)) for block in (personality, age, gender)]


def _paper_blocks(profiles: Profiles) -> list[np.ndarray]:
    """Pearson on all five traits (Eq. 2), and the cosine of raw (age, 1 if male else 0) (Eq. 3)."""
    centred = profiles.traits - profiles.traits.mean(axis=1, keepdims=True)
    centred[np.ptp(profiles.traits, axis=1) < 1e-6] = 0
    male = [float(gender == "male") if gender else np.nan for gender in profiles.gender]
    demographics = np.column_stack([profiles.age, male])
    return [np.nan_to_num(unit_rows(block)) for block in (centred, demographics, np.zeros((len(male), 0)))]
