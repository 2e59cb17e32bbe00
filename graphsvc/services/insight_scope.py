"""The published version's arrays, cut down to the users and posts that may count at this moment."""

from collections.abc import Collection

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, with_values
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.insight.census import Census, Facet, Population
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
    topics, interests = [], links([], [], (len(snapshot.users), 0))
    if snapshot.has("users/interests"):
        topics, interests = (
            snapshot.part("topics/ids", Vocabulary).ids,
            snapshot.part("users/interests", Sparse),
        )
    facet = Facet.of(topics, with_values(interests, interests.data > 0))
    return Population(snapshot.part("users/census", Census), snapshot.derived(InferredScores).scores, facet)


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
