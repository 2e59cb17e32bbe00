"""What insight knows of each user, as of the last build."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, one_hot, with_values
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.personality.scores import best_known

AGE_BANDS = ("under 18", "18-24", "25-34", "35-44", "45-54", "55-64", "65 and over")
AGE_EDGES = (18, 25, 35, 45, 55, 65)


@dataclass(frozen=True)
class Census:
    """The snapshot's `users/census`."""

    age: np.ndarray  # NaN if unknown
    gender: list[str]  # "" if unknown
    supplied: np.ndarray  # (users, SCALES); NaN if unknown


@dataclass(frozen=True)
class Facet:
    """Who belongs to which of some segments."""

    labels: list[str]
    members: Sparse  # (users, labels) ones
    known: np.ndarray  # bool: the users of whom shares are taken
    caveat: str = ""

    @classmethod
    def of(cls, labels: list[str], members: Sparse) -> "Facet":
        return cls(labels, members, np.diff(members.indptr) > 0)


class Population:
    def __init__(self, census: Census, inferred: np.ndarray, interests: Facet) -> None:
        self.scores = best_known(census.supplied, inferred)
        self.is_inferred = np.isnan(census.supplied) & ~np.isnan(inferred)
        bands = np.where(np.isnan(census.age), -1, np.digitize(census.age, AGE_EDGES))
        self.ages = Facet.of(list(AGE_BANDS), one_hot(bands, len(AGE_BANDS)))
        genders = Vocabulary(sorted(set(census.gender) - {""}))
        self.genders = Facet.of(genders.ids, one_hot(genders.rows(census.gender), len(genders)))
        self.interests = interests


def ones(matrix: Sparse) -> Sparse:
    return with_values(matrix, np.ones(matrix.nnz))
