"""Image files into distributions over concepts."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from graphsvc.domain.errors import MissingExtra
from graphsvc.domain.matrices import row_blocks
from graphsvc.domain.workers import Workers, chunked
from graphsvc_loaders.images.cache import EmbeddingCache

log = logging.getLogger(__name__)
MODEL = "google/siglip-base-patch16-224"
MAX_BYTES = 50_000_000
BATCH = 16
PROMPT = "a photo of {}."
# SigLIP's own sigmoids can put a right concept under 0.01, so concepts compete in a softmax instead.
# This is about half of its trained scale, which leaves some weight on the runners-up.
SHARPNESS = 60


class ImageScorer:
    """Makes sure that the cache has every readable file and every concept. `skipped` lists the rest."""

    def __init__(self, paths: Sequence[str], concepts: list[str], cache: EmbeddingCache, workers: Workers) -> None:
        self.skipped: defaultdict[str, list[str]] = defaultdict(list)  # paths, by reason
        self.keys: dict[str, str] = {}  # of the files that can be scored, by path
        self._cache = cache
        self._phrases = {_key(phrase.encode()): phrase for phrase in map(PROMPT.format, concepts)}
        for path in paths:
            self._identify(path)
        # A file that is missing today keeps its entry: its folder may only be unmounted.
        cache.keep_only({*self.keys.values(), *self._phrases}, set(paths) - set(self.keys))
        if self.keys:
            self._embed_new(workers)

    def scores(self, paths: Sequence[str]) -> Iterator[tuple[slice, np.ndarray]]:
        """Slices of `paths`, each with its (paths, concepts) scores."""
        concepts = self._cache.vectors(self._phrases)
        for block in row_blocks(len(paths), concepts.shape[1]):
            images = self._cache.vectors(self.keys[path] for path in paths[block])
            yield block, softmax(SHARPNESS * images @ concepts.T, axis=1)

    def _identify(self, path: str) -> None:
        file = Path(path)
        try:
            if not file.is_file():
                self.skipped["missing"].append(path)
            elif file.stat().st_size > MAX_BYTES:
                self.skipped["too large"].append(path)
            else:
                self.keys[path] = _key(file.read_bytes())
        except OSError:
            self.skipped["unreadable"].append(path)

    def _embed_new(self, workers: Workers) -> None:
        cached = self._cache.sources()
        new = {key: path for path, key in self.keys.items() if key not in cached}
        failed: dict[str, str] = {}
        if new:
            log.info("Scoring %s new images", f"{len(new):,}")
            batches = chunked(list(new.values()), BATCH)
            results = _siglip().embed_images(batches, MODEL, workers)
            for paths, vectors in zip(tqdm(batches, unit="batch", disable=None, leave=False), results, strict=True):
                entries = [(self.keys[path], path, vector) for path, vector in zip(paths, vectors, strict=True)]
                failed |= {key: reason for key, _, reason in entries if isinstance(reason, str)}
                self._cache.add(entry for entry in entries if entry[0] not in failed)
        for path in [path for path, key in self.keys.items() if key in failed]:
            self.skipped[failed[self.keys.pop(path)]].append(path)
        phrases = {key: phrase for key, phrase in self._phrases.items() if key not in cached}
        if phrases and self.keys:
            embedded = _siglip().embed_phrases(list(phrases.values()), MODEL)
            self._cache.add(zip(phrases, phrases.values(), embedded, strict=True))


def _key(content: bytes) -> str:
    return hashlib.sha256(MODEL.encode() + content).hexdigest()


def _siglip() -> ModuleType:
    if not all(map(find_spec, ("PIL", "sentencepiece", "transformers"))):
        raise MissingExtra("images", "Scoring images")
    from graphsvc_loaders.images import siglip

    return siglip
