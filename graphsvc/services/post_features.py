"""One version's features of posts, extended to those that were added after its build."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphsvc.domain.matrices import Sparse
from graphsvc.ranking.inputs import stack
from graphsvc.services.listing import Entry, Listing
from graphsvc.snapshot.versions import Snapshot
from graphsvc.text.encoder import TextEncoder, TextFeatures
from graphsvc.text.sentences import sentence_encoder

KINDS: dict[str, Any] = {
    "posts/text": TextFeatures,
    "posts/meaning": np.ndarray,
    "posts/image": np.ndarray,
    "posts/topics": Sparse,
}


class PostFeatures:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._lock = snapshot, threading.Lock()
        self._encoder = snapshot.part("text/encoder", TextEncoder)
        self._parts = {name: snapshot.part(name, kind) for name, kind in KINDS.items() if snapshot.has(name)}
        self._added: dict[tuple[str, int], None] = {}  # ids and revisions, in row order

    def covering(self, listing: Listing) -> tuple[list[Entry | None], dict[str, Any]]:
        """Each row's post, or None if it is gone, and the parts for those rows. A post is encoded once."""
        trained, entries = self._snapshot.posts, listing.entries
        added = {(id_, entry.revision): entry for id_, entry in sorted(entries.items()) if id_ not in trained}
        with self._lock:
            if fresh := [entry for key, entry in added.items() if key not in self._added]:
                new = self.encode([entry.text or "" for entry in fresh], [entry.tags for entry in fresh])
                self._parts = {name: stack(part, new[name]) for name, part in self._parts.items()}
                self._added |= dict.fromkeys((entry.id, entry.revision) for entry in fresh)
            rows = [*map(entries.get, trained), *map(added.get, self._added)]
            return rows, self._parts | {"text/encoder": self._encoder}

    def encode(self, texts: Sequence[str], tags: Sequence[Sequence[str]]) -> dict[str, Any]:
        """A new post's image stays masked until the next build."""
        parts: dict[str, Any] = {"text/encoder": self._encoder, "posts/text": self._encoder.encode(texts)}
        if self._encoder.sentence_model:
            parts["posts/meaning"] = sentence_encoder(self._encoder.sentence_model).encode(texts)
        if "posts/image" in self._parts:
            parts["posts/image"] = np.zeros((len(texts), self._parts["posts/image"].shape[1]), np.float32)
        if "posts/topics" in self._parts:
            from graphsvc.services.topics import post_topics

            parts["posts/topics"] = post_topics(self._snapshot, texts, tags)
        return parts
