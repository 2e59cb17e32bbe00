"""The `graph` model as served: the forward pass of graphsvc_gnn.graph_model, in NumPy."""

from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, mean_rows
from graphsvc.ranking.inputs import Items, People, padded
from graphsvc.ranking.layers import Dense


@dataclass(frozen=True)
class GraphTowers:
    post_ids: np.ndarray  # (trained posts, width); zero for a post that nobody had liked
    post_bias: np.ndarray
    brands: np.ndarray
    topics: np.ndarray  # each already mixed with its similar topics
    profile: Dense
    content: Dense
    post_mix: Dense
    user_mix: Dense
    user_hidden: Dense
    user_out: Dense

    def content_vectors(self, items: Items) -> np.ndarray:
        """What a post's vector would be if nobody had liked it."""
        messages = [
            items.author_profile @ self.profile.weight + (items.author >= 0)[:, None] * self.profile.bias,
            items.known_brands(len(self.brands)) @ self.brands,
            mean_rows(items.topics) @ self.topics,
        ]
        return self.content(items.dense) + self.post_mix(np.hstack(messages))

    def scorer(self, items: Items) -> "TowerScorer":
        posts = self.content_vectors(items) + padded(self.post_ids, len(items))
        return TowerScorer(self, posts, np.ascontiguousarray(posts.T), padded(self.post_bias, len(items)))


@dataclass(frozen=True)
class TowerScorer:
    towers: GraphTowers
    posts: np.ndarray
    by_column: np.ndarray
    bias: np.ndarray

    def users(self, people: People) -> np.ndarray:
        towers, profiles = self.towers, people.profiles
        own = towers.profile(profiles.dense)
        similar = np.zeros_like(own)
        if profiles.neighbours.shape[1]:
            similar = profiles.neighbours.astype(np.float32) @ towers.profile.weight
        messages = [
            _damped_sum(people.liked, self.posts),
            _damped_sum(people.wrote, self.posts),
            _damped_sum(profiles.interests, towers.topics),
            similar,
        ]
        mixed = own + towers.user_mix(np.hstack(messages))
        return mixed + towers.user_out(np.maximum(towers.user_hidden(mixed), 0))

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        return self.users(people) @ self.by_column + self.bias


def _damped_sum(edges: Sparse, vectors: np.ndarray) -> np.ndarray:
    """The sum over each row's neighbours, over the root of their number: more evidence counts for more."""
    if not edges.nnz:
        return np.zeros((edges.shape[0], vectors.shape[1]), np.float32)
    return (edges @ vectors) / np.sqrt(np.maximum(np.diff(edges.indptr), 1), dtype=np.float32)[:, None]
