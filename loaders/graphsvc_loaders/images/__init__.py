"""The build's image job: concept scores for candidates, and their mean over each user's own posts."""

import logging
from collections import Counter
from collections.abc import Iterator

import numpy as np

from graphsvc.domain.errors import MissingExtra
from graphsvc.domain.matrices import row_blocks
from graphsvc.text.sentences import EncoderUnavailable
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.images.cache import open_cache
from graphsvc_loaders.images.concepts import read_concepts

log = logging.getLogger(__name__)
CACHE = "image-cache.sqlite"


class _Block:
    """Features of one width, gathered a batch of posts at a time."""

    def __init__(self, draft: Draft, width: int) -> None:
        self._posts = draft.data.posts
        self.candidates = np.zeros((self._posts.candidates, width), np.float32)
        self._totals = np.zeros((len(draft.data.users.ids), width), np.float32)
        self._counts = np.zeros(len(self._totals), np.float32)
        self.empty = True

    def add(self, rows: np.ndarray, features: np.ndarray) -> None:
        is_candidate, authors = rows < self._posts.candidates, self._posts.author[rows]
        self.candidates[rows[is_candidate]] = features[is_candidate]
        np.add.at(self._totals, authors[authors >= 0], features[authors >= 0])
        np.add.at(self._counts, authors[authors >= 0], 1)
        self.empty = False

    @property
    def users(self) -> np.ndarray:
        return self._totals / np.maximum(self._counts, 1)[:, None]


def add_image_features(draft: Draft) -> None:
    """A precomputed vector stands in for a post's file. One as long as the concept list is its scores."""
    posts, cache = draft.data.posts, draft.settings.home / CACHE
    if not posts.image_vectors and not any(posts.image):
        if cache.exists():
            with open_cache(cache) as stale:
                stale.keep_only((), ())
        return
    concepts = read_concepts(draft.settings.image_concepts)
    vectors = _usable_vectors(draft)
    blocks = {len(concepts): _Block(draft, len(concepts))}
    if vectors:
        rows, width = np.array(list(vectors)), len(next(iter(vectors.values())))
        blocks.setdefault(width, _Block(draft, width))
        for batch in row_blocks(len(rows), width):
            blocks[width].add(rows[batch], np.array([vectors[row] for row in rows[batch]], np.float32))
    used = np.flatnonzero((np.arange(len(posts.ids)) < posts.candidates) | (posts.author >= 0))
    files = np.array([row for row in used.tolist() if posts.image[row] and row not in vectors], int)
    if len(files):
        try:
            for rows, scores in _score_files(draft, files, concepts):
                blocks[len(concepts)].add(rows, scores)
        except (MissingExtra, EncoderUnavailable) as error:
            draft.left_out(f"{len(files):,} images are not used. {error}")
    if not blocks[len(concepts)].empty:
        draft.parts["image_concepts"] = concepts
    if filled := [block for block in blocks.values() if not block.empty]:
        draft.parts["posts/image"] = np.hstack([block.candidates for block in filled])
        draft.parts["users/image"] = np.hstack([block.users for block in filled])


def _usable_vectors(draft: Draft) -> dict[int, list[float]]:
    """By post row: the finite ones of the most common length."""
    posts = draft.data.posts
    if not posts.image_vectors:
        return {}
    width = Counter(map(len, posts.image_vectors.values())).most_common(1)[0][0]
    usable = {
        posts.ids.row(id_): vector
        for id_, vector in posts.image_vectors.items()
        if len(vector) == width and np.isfinite(vector).all()
    }
    if odd := [id_ for id_ in posts.image_vectors if posts.ids.row(id_) not in usable]:
        log.info("Posts with an unusable image vector: %s", _some(odd))
        draft.left_out(f"Skipped {len(odd):,} image vector(s): each must be {width} finite numbers, as most are.")
    return usable


def _score_files(draft: Draft, rows: np.ndarray, concepts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    from graphsvc_loaders.images.scoring import ImageScorer

    paths = draft.data.posts.image
    with open_cache(draft.settings.home / CACHE) as cache:
        scorer = ImageScorer(sorted({paths[row] for row in rows}), concepts, cache, draft.workers)
        for reason, skipped in scorer.skipped.items():
            # A path can name a person, and notes outlive an erasure: paths go to the log alone.
            draft.left_out(f"Skipped {len(skipped):,} image file(s): {reason}.")
            log.info("  %s", _some(skipped))
        rows = rows[[paths[row] in scorer.keys for row in rows]]
        if len(rows):
            for batch, scores in scorer.scores([paths[row] for row in rows]):
                yield rows[batch], scores


def _some(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
