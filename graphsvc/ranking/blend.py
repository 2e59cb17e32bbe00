"""The default ranker: a linear mix of wide signals picks a shortlist, and a small network orders it."""

from dataclasses import dataclass

import numpy as np

from graphsvc.ranking.inputs import Items, People
from graphsvc.ranking.layers import Dense
from graphsvc.ranking.signals import FEATURES, LIKES, NARROW, SIGNAL_OF, SIGNALS, WIDE, Signals, Sources

SHORTLIST = 100
LONG_TAILED = slice(1, len(WIDE) + len(NARROW))  # the pairwise features but `graph`, which is a log already
WARM, COLD, BLANK = KINDS = range(3)  # of people: with a history, with only a profile, with neither


@dataclass(frozen=True)
class Scaling:
    typical: np.ndarray  # of each long-tailed feature, which is then squashed
    mean: np.ndarray
    spread: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        scaled = squashed(features, self.typical)
        scaled -= self.mean
        scaled /= self.spread
        return scaled


@dataclass(frozen=True)
class Head:
    """Both stages, for one kind of people."""

    first: np.ndarray  # the first stage's weight for each wide signal, then for each feature of a post
    scaling: Scaling
    linear: np.ndarray  # (features, 2): for a much-liked post and for a new one; see `newness`
    hidden: Dense
    out: np.ndarray

    def rerank(self, features: np.ndarray) -> np.ndarray:
        flat = features.reshape(-1, len(FEATURES))
        inputs = self.scaling(flat)
        hidden, (usual, if_new) = self.hidden(inputs), (inputs @ self.linear).T
        scores = usual + newness(flat) * (if_new - usual) + np.maximum(hidden, 0, out=hidden) @ self.out
        return scores.reshape(features.shape[:-1])


@dataclass(frozen=True)
class Blend:
    sources: Sources
    warm: Head
    cold: Head
    blank: Head

    def scorer(self, items: Items) -> "BlendScorer":
        return BlendScorer(Signals(self.sources, items), self.warm, self.cold, self.blank)


class BlendScorer:
    def __init__(self, signals: Signals, *heads: Head) -> None:
        """One head for each of KINDS."""
        self._signals, self._heads = signals, heads
        self._weights = np.array([head.first[: len(WIDE)] for head in self._heads])
        self._priors = np.array([head.first[len(WIDE) :] @ signals.of_post for head in self._heads])

    def scores(self, people: People, allowed: np.ndarray) -> np.ndarray:
        """Posts beyond the shortlist keep the first stage's order, below all those on it."""
        head, scores, posts, features = self._shortlist(people, allowed)
        final = self._rerank(head, features)
        person = np.arange(len(people))[:, None]
        listed, first = allowed[person, posts], scores[person, posts]
        lowest = [np.min(values, axis=1, where=listed, initial=1e3) for values in (final, first)]
        scores += (lowest[0] - lowest[1] - 1e-3)[:, None]
        scores[person, posts] = final
        return scores

    def lifts(self, person: People, allowed: np.ndarray, posts: np.ndarray) -> dict[str, np.ndarray]:
        """How far each score falls when one signal is set to its mean over the shortlist."""
        head, _, shortlist, features = self._shortlist(person, allowed)
        usual = features[0, allowed[0, shortlist[0]]].mean(axis=0)
        own = self._signals.features(person, self._signals.wide(person), posts[None])
        lifts = {}
        for signal in SIGNALS:
            taken = np.array([SIGNAL_OF.get(name) == signal for name in FEATURES])
            lifts[signal] = (self._rerank(head, own) - self._rerank(head, np.where(taken, usual, own)))[0]
        return lifts

    def affinities(self, people: People) -> dict[str, np.ndarray]:
        wide, brand = dict(zip(WIDE, self._signals.wide(people), strict=True)), self._signals.items.brand
        liked_brand = brand[people.liked.indices, None]
        return {
            "graph": wide["graph"],
            "co_likes": wide["walk"],
            "content": wide["meaning"],
            "brand": (liked_brand == brand) & (liked_brand >= 0),
        }

    def _shortlist(self, people: People, allowed: np.ndarray) -> tuple[np.ndarray, ...]:
        head = kinds(people)
        wide = self._signals.wide(people)
        scores = np.matmul(self._weights[head, None], wide.transpose(1, 0, 2))[:, 0]
        scores += self._priors[head]
        scores[~allowed] = -np.inf
        cut = max(scores.shape[1] - SHORTLIST, 0)
        posts = np.argpartition(scores, cut, axis=1)[:, cut:]
        return head, scores, posts, self._signals.features(people, wide, posts)

    def _rerank(self, head: np.ndarray, features: np.ndarray) -> np.ndarray:
        if (head == head[0]).all():
            return self._heads[head[0]].rerank(features)
        final = np.empty(features.shape[:-1], np.float32)
        for kind in set(head.tolist()):
            final[head == kind] = self._heads[kind].rerank(features[head == kind])
        return final


def kinds(people: People) -> np.ndarray:
    kind = np.where(people.has_history, WARM, COLD)
    if kind.any():
        kind[(kind == COLD) & ~people.profiles.known] = BLANK
    return kind


def newness(features: np.ndarray) -> np.ndarray:
    """1 / (1 + likes). Signals deserve other weights for a post that few have liked."""
    return np.exp(-features[..., LIKES])


def squashed(features: np.ndarray, typical: np.ndarray) -> np.ndarray:
    out = features.copy(order="K")
    ratio = out[..., LONG_TAILED] / typical
    out[..., LONG_TAILED] = np.copysign(np.log(1 + np.abs(ratio)), ratio)
    return out
