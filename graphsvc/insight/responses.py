"""Which concepts each trait responds to (PersiC, Figures 3 and 4).

A user's measure is the share of their likes that carry a concept. So everyone counts once,
and a trait that merely likes more of everything responds to nothing.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, mean_rows
from graphsvc.insight.census import ones
from graphsvc.insight.results import Concept, ConceptKind, Response, TraitResponses
from graphsvc.insight.statistics import FALSE_DISCOVERY_RATE, MIN_GROUP, Comparison, correct_together, shown
from graphsvc.personality.scores import SCALES

MAX_TESTED = 300  # of each kind of concept, the most liked: rare ones would only weaken the correction


@dataclass(frozen=True)
class PostConcepts:
    concepts: list[Concept]
    strength: Sparse  # (posts, concepts); a stored entry means that the post has the concept


class ResponseStudy:
    def __init__(self, scores: np.ndarray, liked: Sparse, posts: PostConcepts) -> None:
        """`scores` is (users, SCALES); `liked` is (users, posts), with only the likes that count."""
        self._liked, self._posts = liked, posts
        self._active = np.diff(liked.indptr) > 0
        self._sides = _sides(scores, self._active)
        has = ones(posts.strength)
        columns = _most_liked(posts, liked.sum(axis=0) @ has)
        self._concepts = [posts.concepts[column] for column in columns]
        self._strength = posts.strength[:, columns].tocsc()
        self._shares = mean_rows(liked) @ has[:, columns]

    def responses(self, per_kind: int) -> TraitResponses:
        users = shown(self._active.sum())
        if not self._sides:
            note = (
                f"No trait is known for enough users: it takes {MIN_GROUP} high and {MIN_GROUP} low scorers with likes."
            )
            return TraitResponses([], [], [], users, 0, [note])
        lifts = [Comparison(self._shares, *sides).lift() for sides in self._sides.values()]
        responded = ones(self._shares).T
        counts = np.array([[responded @ side for side in sides] for sides in self._sides.values()], int)
        tested = counts.sum(axis=1) >= 2 * MIN_GROUP
        if not tested.any():
            note = f"No concept was liked by {2 * MIN_GROUP} users whose traits are known."
            return TraitResponses([], [], [], users, 0, [note])
        q = np.array(correct_together([lift.p for lift in lifts], list(tested)))
        p = np.where(tested, [lift.p for lift in lifts], np.inf)
        columns = self._most_telling(p, q, per_kind)
        traits, cells = list(self._sides), []
        pairs = [(row, column) for column in columns for row in np.flatnonzero(tested[:, column])]
        for row, column in sorted(pairs, key=lambda pair: p[pair]):
            above, below = counts[row, :, column].tolist()
            split = min(above, below) >= MIN_GROUP  # with the total, one side would give away the other
            cells.append(
                Response(
                    traits[row],
                    self._concepts[column],
                    above + below,
                    above if split else None,
                    below if split else None,
                    *lifts[row].at(column),
                    float(q[row, column]),
                    bool(q[row, column] < FALSE_DISCOVERY_RATE),
                )
            )
        concepts = [self._concepts[column] for column in columns]
        return TraitResponses(traits, concepts, cells, users, int(tested.sum()))

    def examples(self, findings: list[Response], count: int) -> list[list[int]]:
        """For each, the posts with its concept that lean most towards the side which responds."""
        leanings = {trait: self._leaning(trait) for trait in {finding.trait for finding in findings}}
        chosen = []
        for finding in findings:
            posts = self._strength[:, [self._concepts.index(finding.concept)]]
            leaning = leanings[finding.trait][posts.indices] * (1 if finding.lift > 1 else -1)
            best = np.argsort(-leaning * posts.data, kind="stable")[:count]
            chosen.append(posts.indices[best[leaning[best] > 0]].tolist())
        return chosen

    def _leaning(self, trait: str) -> np.ndarray:
        """For each post, a z-score of its likes from above the average against those from below."""
        above, below = (self._liked.T @ side for side in self._sides[trait])
        usual = above.sum() / (above.sum() + below.sum())
        return (above - usual * (above + below)) / np.sqrt(above + below + MIN_GROUP)

    def _most_telling(self, p: np.ndarray, q: np.ndarray, per_kind: int) -> list[int]:
        """Each trait's best finding, then each one's second, so that no trait crowds out the rest."""
        kinds = np.array([concept.kind.value for concept in self._concepts])
        place = np.zeros(p.shape)
        for kind in set(kinds):
            place[:, kinds == kind] = p[:, kinds == kind].argsort(axis=1).argsort(axis=1)
        least_p = p.min(axis=0)
        order = np.lexsort((least_p, np.where(q < FALSE_DISCOVERY_RATE, place, np.inf).min(axis=0)))
        return _first_of_each_kind(self._concepts, order[np.isfinite(least_p[order])], per_kind)


def _sides(scores: np.ndarray, active: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each trait with enough of both, the active users above its average and the rest who have it."""
    sides = {}
    for scale, values in zip(SCALES, scores.T, strict=True):
        known = active & ~np.isnan(values)
        if known.any():
            above = known & (values > values[known].mean(dtype=float))
            if min(above.sum(), (known & ~above).sum()) >= MIN_GROUP:
                sides[scale] = above, known & ~above
    return sides


def _most_liked(posts: PostConcepts, likes: np.ndarray) -> list[int]:
    """Of concepts that mark exactly the same posts, only the strongest."""
    order, by_concept = np.lexsort((-posts.strength.sum(axis=0), -likes)), posts.strength.tocsc()
    distinct: dict[tuple[ConceptKind, bytes], int] = {}
    for column in order[likes[order] >= 2 * MIN_GROUP].tolist():
        marked = by_concept.indices[by_concept.indptr[column] : by_concept.indptr[column + 1]]
        distinct.setdefault((posts.concepts[column].kind, marked.tobytes()), column)
    return _first_of_each_kind(posts.concepts, np.array(list(distinct.values())), MAX_TESTED)


def _first_of_each_kind(concepts: list[Concept], order: np.ndarray, count: int) -> list[int]:
    taken: Counter[ConceptKind] = Counter()
    chosen = []
    for column in order.tolist():
        taken[concepts[column].kind] += 1
        if taken[concepts[column].kind] <= count:
            chosen.append(column)
    return chosen
