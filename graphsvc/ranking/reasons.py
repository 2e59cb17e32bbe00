"""Why posts scored as they did: how far each score falls when one source of evidence is taken away."""

from dataclasses import replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from graphsvc.domain.matrices import Sparse, one_hot, with_values
from graphsvc.ranking.inputs import People, Scorer, take

POPULAR, LIKES, PROFILE = "popularity", "likes", "profile"
MIN_SHARE = 0.1
MOST_REASONS = 3
MOST_LIKES_TRIED = 64


class Cause(NamedTuple):
    signal: str
    share: float
    liked_post: int | None  # the user's own like that does most for this signal


@runtime_checkable
class ExplainsItself(Protocol):
    def lifts(self, person: People, allowed: np.ndarray, posts: np.ndarray) -> dict[str, np.ndarray]:
        """What each signal adds to the scores of these posts."""

    def affinities(self, people: People) -> dict[str, np.ndarray]:
        """(people, posts) for each signal that one liked post can account for."""


def explain(scorer: Scorer, person: People, allowed: np.ndarray, posts: np.ndarray) -> list[list[Cause]]:
    """For one person, each post's main causes, strongest first."""
    explainer = scorer if isinstance(scorer, ExplainsItself) else _ByOmission(scorer)
    lifts = explainer.lifts(person, allowed, posts)
    likes = person.liked.indices[np.argsort(-person.recent.data, kind="stable")[:MOST_LIKES_TRIED]]
    affinities = explainer.affinities(_with_likes(person, likes)) if len(likes) else {}
    causes = []
    for place, post in enumerate(posts):
        gains = {name: float(lift[place]) for name, lift in lifts.items() if lift[place] > 1e-9}
        total, found = sum(gains.values()), []
        for name in sorted(gains, key=gains.__getitem__, reverse=True)[:MOST_REASONS]:
            if gains[name] >= MIN_SHARE * total:
                pull = affinities[name][:, post] if name in affinities else np.zeros(1)
                found.append(Cause(name, gains[name] / total, int(likes[pull.argmax()]) if pull.max() > 0 else None))
        causes.append(found)
    return causes


class _ByOmission(NamedTuple):
    """For models with no signals of their own: scores without the likes, and then without the profile."""

    scorer: Scorer

    def lifts(self, person: People, allowed: np.ndarray, posts: np.ndarray) -> dict[str, np.ndarray]:
        unliked = _with_likes(person, np.array([-1]))
        stranger = replace(unliked, profiles=take(person.profiles, np.array([0])).blank())
        full, by_profile, by_nothing = (
            scores[0, posts] - scores[allowed].mean()
            for scores in (self.scorer.scores(who, allowed) for who in (person, unliked, stranger))
        )
        return {LIKES: full - by_profile, PROFILE: by_profile - by_nothing, POPULAR: by_nothing}

    def affinities(self, people: People) -> dict[str, np.ndarray]:
        return {LIKES: self.scorer.scores(people, np.ones(people.liked.shape, bool))}


def _with_likes(person: People, likes: np.ndarray) -> People:
    """Copies of the person, each with one like; a negative one is none."""
    liked = one_hot(likes, person.liked.shape[1])
    copies = take(person, np.zeros(len(likes), int))
    return replace(
        copies,
        liked=liked,
        recent=with_values(liked, liked.data),
        wrote=Sparse(liked.shape, dtype=np.float32),
    )
