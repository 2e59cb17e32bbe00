"""PersiC (Yang et al. 2022, section 4.2) in NumPy, for serving. `graphsvc_gnn.persic` trains it."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import unit_rows
from graphsvc.ranking.inputs import BIG_FIVE, MBTI, Items, People
from graphsvc.ranking.layers import Dense

# The paper's T, I and L: a user has each of them once for their own posts and once for those they liked.
USER_BLOCKS = ("lsa", "image", "lexicon")
POST_BLOCKS = ("lsa", "image")
STATED_PERSONALITY = slice(BIG_FIVE.start, MBTI.stop)


@dataclass(frozen=True)
class Views:
    """What the user tower sees: the choices of the paper's Table 3."""

    posts: bool = True
    likes: bool = True
    personality: bool = True


@dataclass(frozen=True)
class Persic:
    views: Views
    user_layer: Dense  # the paper's psi
    post_layer: Dense  # its gamma

    def scorer(self, items: Items) -> "PersicScorer":
        likeable = [getattr(items, block).astype(np.float32) for block in USER_BLOCKS if self.views.likes]
        posts = _fuse(self.post_layer, [getattr(items, block) for block in POST_BLOCKS])
        return PersicScorer(self, likeable, posts)


@dataclass(frozen=True)
class PersicScorer:
    model: Persic
    likeable: list[np.ndarray]  # the post blocks that are averaged over a user's likes
    posts: np.ndarray

    def users(self, people: People) -> np.ndarray:
        profiles, views = people.profiles, self.model.views
        own = [getattr(profiles, block) for block in USER_BLOCKS if views.posts]
        liked = [unit_rows(people.liked @ block) for block in self.likeable]
        fused = _fuse(self.model.user_layer, own + liked)
        if not views.personality:
            return fused
        return np.hstack([fused, profiles.stated[:, STATED_PERSONALITY], profiles.pers], dtype=np.float32)

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        return self.users(people) @ self.posts.T


def _fuse(layer: Dense, blocks: list[np.ndarray]) -> np.ndarray:
    return np.maximum(layer(np.hstack(blocks, dtype=np.float32)), 0)
