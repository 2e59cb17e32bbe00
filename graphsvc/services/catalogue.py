"""The live candidates joined with one version's models: what a feed is ranked from."""

import time
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from graphsvc.domain.errors import NotFound
from graphsvc.domain.feed import FeedOptions, PostCard, Viewer
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.ranking.evidence import PostFacts, describe_items
from graphsvc.ranking.inputs import Items, Profiles, Scorer
from graphsvc.ranking.models import MODELS
from graphsvc.services.cursors import fingerprints
from graphsvc.services.listing import Entry, Listing
from graphsvc.services.post_features import PostFeatures
from graphsvc.snapshot.versions import Snapshot

T = TypeVar("T")
DAY = 86_400


class Shelf:
    """Posts in fixed rows, with their filters. A row whose post is gone stays, but is not `live`."""

    def __init__(self, listing: Listing, entries: list[Entry | None], brands: Vocabulary) -> None:
        self.listing, self.entries = listing, entries
        self.brands = Vocabulary([*brands, *(id_ for id_ in listing.brands if id_ not in brands)])
        self.row = {entry.id: row for row, entry in enumerate(entries) if entry}
        self.live = np.array([entry is not None for entry in entries], bool)
        self.brand = self.brands.rows(entry and entry.brand for entry in entries)
        self.created_at = np.array([entry and entry.created_at for entry in entries], float)
        self.cards = [entry and self._card(entry) for entry in entries]
        self.written_by: dict[str | None, list[int]] = defaultdict(list)
        for row, entry in enumerate(entries):
            if entry and entry.author:
                self.written_by[entry.author].append(row)

    def __len__(self) -> int:
        return len(self.entries)

    def rows(self, ids: Collection[str]) -> list[int]:
        return [row for row in map(self.row.get, ids) if row is not None]

    def has_history(self, viewer: Viewer) -> bool:
        return viewer.id in self.written_by or not self.row.keys().isdisjoint(viewer.liked)

    def card(self, row: int) -> PostCard:
        card = self.cards[row]
        assert card is not None
        return card

    def matching(self, options: FeedOptions) -> np.ndarray:
        """Marks the live posts that pass the filters. A post with no date has no known age, so it fails that one."""
        passing = self.live
        if options.brand_ids is not None:
            codes = self.brands.rows(options.brand_ids)
            passing = passing & np.isin(self.brand, codes[codes >= 0])
        if options.topic_ids is not None:
            passing = passing & self._about(set(options.topic_ids))
        if options.post_ids is not None:
            passing = passing & self._marked(self.rows(options.post_ids))
        if options.max_age_days is not None:
            passing = passing & (self.created_at >= time.time() - options.max_age_days * DAY)
        return passing

    @cached_property
    def fingerprints(self) -> np.ndarray:
        return fingerprints(entry.id if entry else "" for entry in self.entries)

    def _about(self, topic_ids: set[str]) -> np.ndarray:
        return self._marked([row for topic in topic_ids for row in self._tagged.get(topic, ())])

    @cached_property
    def _tagged(self) -> dict[str, list[int]]:
        tagged = defaultdict(list)
        for row, entry in enumerate(self.entries):
            for tag in entry.tags if entry else ():
                tagged[tag].append(row)
        return tagged

    def _marked(self, rows: list[int]) -> np.ndarray:
        marks = np.zeros(len(self), bool)
        marks[rows] = True
        return marks

    def _card(self, entry: Entry) -> PostCard:
        brand = self.listing.brands.get(entry.brand or "")
        return PostCard(entry.id, entry.text, entry.created_at, entry.url, brand)


class Catalogue(Shelf):
    def __init__(self, listing: Listing, snapshot: Snapshot) -> None:
        entries, self.parts = snapshot.derived(PostFeatures).covering(listing)
        super().__init__(listing, entries, snapshot.part("brands", Vocabulary))
        self.snapshot = snapshot
        self.profiles = snapshot.part("users/ranking", Profiles)
        self.liked = snapshot.part("users/liked", Sparse)
        authors = snapshot.users.rows(entry and entry.author for entry in entries)
        self.items = self.describe(self.parts, PostFacts(self.brand, self.created_at, authors))
        self._kept: dict[Any, Any] = {}

    def describe(self, parts: dict[str, Any], facts: PostFacts) -> Items:
        return describe_items(parts, facts, self.profiles, self.liked)

    def is_ready_for(self, viewer: Viewer, options: FeedOptions) -> bool:
        """Whether ranking reads nothing more from the snapshot."""
        has_model = (options.model or self.snapshot.manifest.model) in self._kept
        return has_model and options.topic_ids is None and viewer.id in self.snapshot.users

    def scorer(self, model: str | None = None) -> Scorer:
        name = model or self.snapshot.manifest.model
        if name not in self._kept:
            if not self.snapshot.has(f"models/{name}"):
                raise NotFound(
                    f"Version {self.snapshot.version} has no model {name}: run `graphsvc train --model {name}`."
                )
            self._kept[name] = self.snapshot.part(f"models/{name}", MODELS[name]).scorer(self.items)
        return self._kept[name]

    def _about(self, topic_ids: set[str]) -> np.ndarray:
        """Mined topics count, as well as tags."""
        if not self.items.topics.shape[1]:
            return super()._about(topic_ids)
        wanted = np.zeros(self.items.topics.shape[1], np.float32)
        columns = self.snapshot.part("topics/ids", Vocabulary).rows(topic_ids)
        wanted[columns[columns >= 0]] = 1
        return super()._about(topic_ids) | (self.items.topics @ wanted > 0)
