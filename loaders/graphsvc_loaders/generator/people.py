"""Generated users and their likes, with the planted effects."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.names import TRAITS
from graphsvc_loaders.generator.draws import chance, weighted
from graphsvc_loaders.generator.themes import FAMILIES, THEMES

FAVOURITE_SHARES = (0.42, 0.25, 0.15)  # of a user's likes and posts; the rest fall on any theme
FAMILY_PULL, TRAIT_PULL, TONE_PULL = 2.5, 0.8, 1.0  # in logits; a trait's is for each standard deviation
EXTRAVERSION = TRAITS.index("extraversion")
SKEWED_ROUNDS = 8


@dataclass(frozen=True)
class People:
    traits: np.ndarray  # (users, 5) standard scores
    favourites: np.ndarray  # (users, 3) themes
    activity: np.ndarray  # cumulative weights

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int) -> "People":
        traits = rng.standard_normal((count, 5), np.float32)
        family = np.array([FAMILIES.index(theme.family) for theme in THEMES])
        pull = rng.gumbel(size=(count, len(THEMES))).astype(np.float32)
        pull += traits[:, [theme.trait for theme in THEMES]] * [TRAIT_PULL * theme.lean for theme in THEMES]
        pull += FAMILY_PULL * (rng.integers(len(FAMILIES), size=(count, 1)) == family)
        favourites = np.argsort(-pull, axis=1)[:, : len(FAVOURITE_SHARES)].copy()
        return cls(traits, favourites, np.cumsum(rng.lognormal(0, 1.1, count)))

    def active(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return weighted(rng, self.activity, size)

    def themes(self, rng: np.random.Generator, users: np.ndarray) -> np.ndarray:
        place = np.searchsorted(np.cumsum(FAVOURITE_SHARES), rng.random(len(users)))
        favourite = self.favourites[users, np.minimum(place, len(FAVOURITE_SHARES) - 1)]
        return np.where(place < len(FAVOURITE_SHARES), favourite, rng.integers(len(THEMES), size=len(users)))


def draw_likes(
    rng: np.random.Generator, people: People, theme: np.ndarray, lively: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Exactly `count` distinct (user, post) pairs. `theme` and `lively` describe the posts."""
    posts, shelf = len(theme), theme * 2 + lively
    order = np.argsort(shelf, kind="stable")
    popularity = np.concatenate([[0], np.cumsum(rng.lognormal(0, 1.2, posts))])
    bounds = popularity[np.searchsorted(shelf[order], np.arange(2 * len(THEMES) + 1))]

    def skewed(size: int) -> np.ndarray:
        users = people.active(rng, size)
        wanted = people.themes(rng, users) * 2
        wanted += rng.random(size) < chance(TONE_PULL * people.traits[users, EXTRAVERSION])
        wanted ^= bounds[wanted] == bounds[wanted + 1]  # a small catalogue may have only the other tone
        low, high = bounds[wanted], bounds[wanted + 1]
        place = np.searchsorted(popularity, low + rng.random(size) * (high - low), "right") - 1
        return (users * posts + order[np.minimum(place, posts - 1)])[high > low]

    pairs, rounds = np.empty(0, np.int64), 0
    while (lacking := count - len(pairs)) > 0:
        # In a dense data set the favourites run out, so the last likes fall anywhere.
        size, rounds = lacking + lacking // 4 + 16, rounds + 1
        more = skewed(size) if rounds <= SKEWED_ROUNDS else rng.integers(len(people.traits) * posts, size=size)
        pairs = np.concatenate([pairs, more])
        pairs = pairs[np.sort(np.unique(pairs, return_index=True)[1])][:count]
    return np.divmod(pairs, max(posts, 1))
