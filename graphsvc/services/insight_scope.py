"""The published version's arrays, cut down to the users and posts that may count at this moment."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, scale_rows
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.insight.census import Census, Facet, Population, ones
from graphsvc.insight.responses import PostConcepts
from graphsvc.insight.results import Concept, ConceptKind
from graphsvc.services.runtime import Runtime
from graphsvc.services.traits import InferredScores
from graphsvc.snapshot.versions import Snapshot

CONCEPTS_OF_IMAGE = 3
MIN_SHARE_OF_BEST = 0.2  # an image has a concept that scores at least this much of its best one


class Scope:
    def __init__(self, runtime: Runtime, *brand_ids: str | None) -> None:
        asked = {id_ for id_ in brand_ids if id_ is not None}
        now = runtime.graph.read("insight/present", brandIds=list(asked))[0]
        self.snapshot = snapshot = runtime.snapshot(now["version"])
        self.unknown_brands = asked - set(now["found"])
        self.users = _marked(snapshot.users, now["users"])
        self._brand_of = dict(zip(now["posts"], now["brands"], strict=True))

    @property
    def people(self) -> Population:
        return self.snapshot.derived(_population)

    def liked(self, brand_id: str | None = None) -> Sparse:
        """(users, candidates) likes of one brand's posts, or of all."""
        ids = [id_ for id_, brand in self._brand_of.items() if brand_id in (None, brand)]
        liked, posts = self.snapshot.part("users/liked", Sparse), _marked(self.snapshot.posts, ids)
        users = entry_rows(liked)
        keep = self.users[users] & posts[liked.indices]
        return links(users[keep], liked.indices[keep], liked.shape)

    def audience(self, brand_id: str) -> np.ndarray:
        return np.diff(self.liked(brand_id).indptr) > 0

    def concepts(self, kinds: Collection[ConceptKind]) -> PostConcepts:
        """Topics are labelled with their ids."""
        blocks = [block for kind, block in self.snapshot.derived(_concepts).items() if kind in kinds]
        nothing = links([], [], (len(self.snapshot.posts), 0))
        return PostConcepts(
            [concept for block in blocks for concept in block.concepts],
            sp.hstack([nothing, *(block.strength for block in blocks)], format="csr"),
        )


def _marked(ids: Vocabulary, present: list[str]) -> np.ndarray:
    rows, marks = ids.rows(present), np.zeros(len(ids), bool)
    marks[rows[rows >= 0]] = True
    return marks


def _population(snapshot: Snapshot) -> Population:
    census = snapshot.part("users/census", Census)
    return Population(census, snapshot.derived(InferredScores).scores, _interests(snapshot))


def _interests(snapshot: Snapshot) -> Facet:
    """Those mined from likes echo a brand's own posts, so they count only if most users have no other."""
    if not snapshot.has("users/interests"):
        return Facet.of([], links([], [], (len(snapshot.users), 0)))
    topics = snapshot.part("topics/ids", Vocabulary).ids
    every, mined = (ones(snapshot.part(f"users/{name}", Sparse)) for name in ("interests", "mined_interests"))
    own = Facet.of(topics, every - scale_rows(mined, snapshot.part("users/interests_from_likes", np.ndarray)))
    caveat = "Most interests here are mined from likes, so they partly echo the posts that define an audience."
    with_echoes = replace(Facet.of(topics, every), caveat=caveat)
    return own if 2 * own.known.sum() >= with_echoes.known.sum() else with_echoes


def _concepts(snapshot: Snapshot) -> dict[ConceptKind, PostConcepts]:
    found: dict[ConceptKind, tuple[list[str], Sparse]] = {}
    if snapshot.has("posts/topics"):
        topics = snapshot.part("topics/ids", Vocabulary).ids
        found[ConceptKind.TOPIC] = topics, snapshot.part("posts/topics", Sparse)
    if snapshot.has("posts/themes"):
        found[ConceptKind.LEXICON] = snapshot.part("themes", list[str]), snapshot.part("posts/themes", Sparse)
    if snapshot.has("image_concepts") and snapshot.has("posts/image"):
        names = snapshot.part("image_concepts", list[str])
        scores = snapshot.part("posts/image", np.ndarray)[:, : len(names)]
        strong = scores >= MIN_SHARE_OF_BEST * scores.max(axis=1, keepdims=True, initial=0)
        found[ConceptKind.IMAGE] = names, keep_top(Sparse(scores * strong), CONCEPTS_OF_IMAGE)
    return {
        kind: PostConcepts([Concept(kind, label) for label in labels], strength)
        for kind, (labels, strength) in found.items()
    }
