"""Audience insight: who likes a brand, what each trait responds to, and whom a post would reach."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from graphsvc.domain.errors import BadInput, DatabaseUnavailable, NotFound
from graphsvc.domain.feed import BrandCard, PostCard
from graphsvc.insight.audience import profile_audience
from graphsvc.insight.responses import ResponseStudy
from graphsvc.insight.results import (
    AudienceProfile,
    Concept,
    ConceptKind,
    DraftComparison,
    LikelyAudience,
    TraitResponses,
)
from graphsvc.insight.statistics import MIN_GROUP
from graphsvc.services.feeds import Feeds
from graphsvc.services.insight_scope import Scope
from graphsvc.services.runtime import Runtime

FEWEST_LIKELY, MOST_LIKELY = 50, 1000  # the default audience is a tenth of all users, within these


class Insight:
    """Likes and profiles are those of the last build. Opt-outs, erasures and deleted posts count at once."""

    def __init__(self, runtime: Runtime, feeds: Feeds) -> None:
        self._runtime, self._feeds = runtime, feeds

    def brand_audience(
        self, brand_id: str, competitor_id: str | None = None, interests: int = 20
    ) -> AudienceProfile | None:
        """Those who liked a post of the brand, against everyone or a competitor's. None: no such brand."""
        _require_counts(interests=interests)
        scope = Scope(self._runtime, brand_id, competitor_id)
        if scope.unknown_brands:
            return None
        baseline = scope.users if competitor_id is None else scope.audience(competitor_id)
        return self._profile(scope, scope.audience(brand_id), baseline, interests)

    def trait_responses(
        self,
        brand_id: str | None = None,
        kinds: Collection[ConceptKind] | None = None,
        concepts: int = 20,
        examples: int = 3,
    ) -> TraitResponses | None:
        """Over one brand's posts, or all; with at most `concepts` of each kind. None: no such brand."""
        _require_counts(concepts=concepts, examples=examples)
        scope = Scope(self._runtime, brand_id)
        if scope.unknown_brands:
            return None
        posts = scope.concepts(set(ConceptKind) if kinds is None else kinds)
        study = ResponseStudy(scope.people.scores, scope.liked(brand_id), posts)
        answer = study.responses(concepts)
        chosen = [[scope.snapshot.posts[row] for row in rows] for rows in study.examples(answer.findings, examples)]
        cards = self._cards({id_ for ids in chosen for id_ in ids})
        labels = self._topic_labels(concept.label for concept in answer.concepts)

        def named(concept: Concept) -> Concept:
            is_topic = concept.kind is ConceptKind.TOPIC
            return replace(concept, label=labels[concept.label]) if is_topic else concept

        lists = iter([cards[id_] for id_ in ids if id_ in cards] for ids in chosen)
        cells = [
            replace(cell, concept=named(cell.concept), examples=next(lists) if cell.significant else [])
            for cell in answer.cells
        ]
        notes = list(answer.notes)
        if answer.traits and scope.people.is_inferred[scope.users].any():
            notes.append(
                "Some traits are inferred from writing. People write about what they like, "
                "so a response can reflect a subject rather than a personality."
            )
        return replace(answer, concepts=list(map(named, answer.concepts)), cells=cells, notes=notes)

    def likely_audience(
        self,
        post_id: str | None = None,
        draft_text: str | None = None,
        brand_id: str | None = None,
        size: int | None = None,
        interests: int = 20,
    ) -> LikelyAudience | None:
        """For a post, or for a draft as `brand_id` would publish it. None: no such post."""
        if (post_id is None) == (draft_text is None):
            raise BadInput("Give either a post's id or a draft's text.")
        scope = self._draft_scope(brand_id, size, interests)
        if post_id is not None and not self._cards([post_id]):
            return None
        scores = self._scores(scope, post_id, draft_text, brand_id)
        return self._likeliest(scope, scores, size, interests)[0]

    def compare_drafts(
        self,
        first_text: str,
        second_text: str,
        brand_id: str | None = None,
        size: int | None = None,
        interests: int = 20,
    ) -> DraftComparison:
        scope = self._draft_scope(brand_id, size, interests)
        scores = [self._scores(scope, None, text, brand_id) for text in (first_text, second_text)]
        (first, in_first), (second, in_second) = (self._likeliest(scope, own, size, interests) for own in scores)
        scored = np.isfinite(scores).all(axis=0)
        leads = np.sign(scores[0][scored] - scores[1][scored])
        prefer_first = float(leads.mean() + 1) / 2 if len(leads) else 0.5
        contrast = self._profile(scope, in_first, in_second, interests)
        return DraftComparison(first, second, int((in_first & in_second).sum()), prefer_first, contrast)

    def _draft_scope(self, brand_id: str | None, size: int | None, interests: int) -> Scope:
        _require_counts(interests=interests)
        if size is not None and size < MIN_GROUP:
            raise BadInput(f"An audience of {size} is too small to describe: ask for {MIN_GROUP} or more.")
        scope = Scope(self._runtime, brand_id)
        if scope.unknown_brands:
            raise NotFound(f"There is no brand {brand_id!r}: check the id, or leave it out.")
        return scope

    def _scores(self, scope: Scope, post_id: str | None, text: str | None, brand_id: str | None) -> np.ndarray:
        if text is not None and not text.strip():
            raise BadInput("The draft is empty: give its text.")
        scores = self._feeds.audience(post_id=post_id, draft_text=text, brand_id=brand_id)
        if self._runtime.published_version() != scope.snapshot.version:
            raise DatabaseUnavailable("A new version was published during this request: ask again.")
        return np.where(scope.users, scores, -np.inf)

    def _likeliest(
        self, scope: Scope, scores: np.ndarray, size: int | None, interests: int
    ) -> tuple[LikelyAudience, np.ndarray]:
        scored = int(np.isfinite(scores).sum())
        if scored > 1 and np.ptp(scores[np.isfinite(scores)]) == 0:
            note = "Everyone scores the same: the model knows nothing that sets this post's audience apart."
            profile = AudienceProfile(None, None, notes=[note])
            return LikelyAudience([], [], profile), np.zeros(len(scores), bool)
        usual = min(max(scored // 10, FEWEST_LIKELY), MOST_LIKELY, max(scored // 2, MIN_GROUP))
        rows = np.argsort(-scores, kind="stable")[: min(size or usual, scored)]
        members = np.zeros(len(scores), bool)
        members[rows] = True
        ids = [scope.snapshot.users[row] for row in rows]
        profile = self._profile(scope, members, scope.users, interests)
        return LikelyAudience(ids, scores[rows].tolist(), profile), members

    def _profile(self, scope: Scope, audience: np.ndarray, baseline: np.ndarray, interests: int) -> AudienceProfile:
        profile = profile_audience(scope.people, audience, baseline, interests)
        labels = self._topic_labels(segment.label for segment in profile.interests)
        return replace(profile, interests=[replace(row, label=labels[row.label]) for row in profile.interests])

    def _topic_labels(self, topic_ids: Iterable[str]) -> dict[str, str]:
        labels = {id_: id_ for id_ in topic_ids}
        rows = self._runtime.graph.read("insight/topic_labels", ids=list(labels))
        return labels | {row["id"]: row["label"] for row in rows}

    def _cards(self, post_ids: Collection[str]) -> dict[str, PostCard]:
        return {
            row["id"]: PostCard(
                row["id"],
                row["text"],
                row["createdAt"],
                row["url"],
                row["brand"] and BrandCard(*row["brand"]),
            )
            for row in self._runtime.graph.read("insight/posts", ids=list(post_ids))
        }


def _require_counts(**counts: int) -> None:
    for name, count in counts.items():
        if count < 0:
            raise BadInput(f"`{name}` is {count}: give 0 or more.")
