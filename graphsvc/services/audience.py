"""Who is likeliest to want one post."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from graphsvc.domain.errors import NotFound
from graphsvc.domain.matrices import Sparse, row_blocks, unit_rows
from graphsvc.ranking.evidence import PostFacts
from graphsvc.ranking.inputs import Items, People, resized, take
from graphsvc.ranking.towers import GraphTowers, TowerScorer
from graphsvc.services.catalogue import Catalogue
from graphsvc.services.post_features import PostFeatures
from graphsvc.snapshot.versions import Snapshot

SAMPLED_POSTS = 256


class Tastes(NamedTuple):
    users: np.ndarray
    level: np.ndarray  # each user's score for posts in general, which makes users comparable
    embed: Callable[[Items], np.ndarray]


def audience_scores(catalogue: Catalogue, post_id: str | None, text: str | None, brand_id: str | None) -> np.ndarray:
    snapshot = catalogue.snapshot
    kept = snapshot.derived(_kept_tastes)
    if not kept:
        kept.append(_tastes(catalogue))
    tastes = kept[0]
    if post_id is None:
        facts = PostFacts(catalogue.brands.rows([brand_id]), np.array([np.nan]), np.array([-1]))
        post = tastes.embed(catalogue.describe(snapshot.derived(PostFeatures).encode([text or ""], [[]]), facts))
    elif post_id in catalogue.row:
        scorer = catalogue.scorer("graph") if snapshot.has("models/graph") else None
        rows = np.array([catalogue.row[post_id]])
        post = scorer.posts[rows] if isinstance(scorer, TowerScorer) else tastes.embed(take(catalogue.items, rows))
    else:
        raise NotFound(f"There is no candidate post {post_id!r}.")
    return np.where(snapshot.part("users/profiled", np.ndarray), tastes.users @ post[0] - tastes.level, -np.inf)


def _kept_tastes(snapshot: Snapshot) -> list[Tastes]:
    return []


def _tastes(catalogue: Catalogue) -> Tastes:
    """From the graph model, or from words alone where there were too few likes to train one."""
    snapshot, profiles, count = catalogue.snapshot, catalogue.profiles, len(catalogue.snapshot.users)
    liked = resized(catalogue.liked, (count, len(catalogue)))
    if not snapshot.has("models/graph"):
        own = profiles.lsa if profiles.lsa.shape[1] else 0
        return Tastes(unit_rows(unit_rows(liked @ catalogue.items.lsa) + own), np.zeros(count), lambda new: new.lsa)
    towers = snapshot.part("models/graph", GraphTowers)
    scorer = towers.scorer(catalogue.items)
    nothing = Sparse(liked.shape, dtype=np.float32)
    users = scorer.users(People(np.arange(count), profiles, liked, nothing, nothing, np.full(count, np.inf)))
    sample = np.random.default_rng(0).permutation(len(catalogue))[:SAMPLED_POSTS]
    level = [logsumexp(users[rows] @ scorer.posts[sample].T, axis=1) for rows in row_blocks(count, SAMPLED_POSTS)]
    return Tastes(users, np.concatenate(level), towers.content_vectors)
