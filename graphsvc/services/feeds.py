"""Feeds. Nothing about a user is kept here: each answer starts from their state in the graph."""

import threading
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from graphsvc.domain.errors import BadInput, GraphsvcError, NotBuilt
from graphsvc.domain.feed import FeedOptions, Recommendation, Viewer
from graphsvc.domain.matrices import row_blocks, top_k
from graphsvc.domain.profile import Profile
from graphsvc.ranking.likeness import audience_likeness, content_likeness
from graphsvc.ranking.validation import BATCH_CELLS
from graphsvc.services.audience import audience_scores
from graphsvc.services.catalogue import Catalogue
from graphsvc.services.feed_page import FeedPage, Request, rank_pages
from graphsvc.services.listing import Listing
from graphsvc.services.runtime import Runtime
from graphsvc.services.unbuilt import UnbuiltShelf
from graphsvc.services.viewers import read_viewers

Stock = Catalogue | UnbuiltShelf
FEWEST_IN_BLOCK = 16  # each block reads every post's vectors, which is most of the cost with many posts


class Feeds:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._lock = runtime, threading.Lock()
        self._listing = Listing()
        self._latest: Catalogue | None = None

    def viewers(self, user_ids: Sequence[str]) -> list[Viewer | None]:
        """In one query; None for an unknown user."""
        found = read_viewers(self._runtime.graph, user_ids)[1]
        return [found.get(id_) for id_ in user_ids]

    def newcomer(self, profile: Profile = Profile()) -> Viewer:  # noqa: B008 - it is frozen
        stranger = read_viewers(self._runtime.graph, [])[0]
        if profile.age is not None and profile.age < self._runtime.settings.min_profiling_age:
            return stranger._replace(profiled=False)
        return stranger._replace(profile=profile)

    def pages(self, requests: Sequence[tuple[Viewer, FeedOptions]]) -> list[FeedPage | GraphsvcError]:
        """A page, or the reason why not, for each request. Like requests share their matrix products."""
        answers: dict[int, FeedPage | GraphsvcError] = {}
        groups = defaultdict(list)
        for place, (viewer, options) in enumerate(requests):
            try:
                request = Request.checked(viewer, options)
            except BadInput as error:
                answers[place] = error
            else:
                groups[viewer.version, options.model].append((place, request))
        for (version, model), group in groups.items():
            places, checked = zip(*group, strict=True)
            try:
                stock = self._stock(version, max(request.viewer.revision for request in checked))
                for rows in row_blocks(len(group), len(stock), max(BATCH_CELLS, FEWEST_IN_BLOCK * len(stock))):
                    answers.update(zip(places[rows], rank_pages(stock, model, checked[rows]), strict=True))
            except GraphsvcError as error:
                answers |= dict.fromkeys(places, error)
        return [answers[place] for place in range(len(requests))]

    def are_quick(self, requests: Sequence[tuple[Viewer, FeedOptions]]) -> bool:
        """Whether `pages` needs only what is in memory, and one small block of scores."""
        return all(
            (stock := self._in_stock(viewer.version, viewer.revision)) is not None
            and stock.is_ready_for(viewer, options)
            and len(requests) * len(stock) <= 2 * BATCH_CELLS
            for viewer, options in requests
        )

    def similar_posts(self, post_id: str, first: int = 10) -> list[Recommendation] | None:
        """By content and by who liked them; None if the post is not a candidate."""
        catalogue = self._catalogue()
        row = catalogue.row.get(post_id)
        if row is None:
            return None
        scores = content_likeness(catalogue.items, np.array([row]), slice(None))[0]
        scores = (scores + audience_likeness(catalogue.liked, row, len(catalogue))) / 2 * catalogue.live
        scores[row] = 0
        best = top_k(scores[None], first)[0]
        return [Recommendation(catalogue.card(post), float(scores[post])) for post in best if scores[post] > 0]

    def audience(
        self, post_id: str | None = None, draft_text: str | None = None, brand_id: str | None = None
    ) -> np.ndarray:
        """A score for each user of the published version, for a candidate or for a draft that is not saved."""
        return audience_scores(self._catalogue(), post_id, draft_text, brand_id)

    def _catalogue(self) -> Catalogue:
        stranger = self.newcomer()
        stock = self._stock(stranger.version, stranger.revision)
        if not isinstance(stock, Catalogue):
            raise NotBuilt("Nothing is published yet: run `graphsvc build`.")
        return stock

    def _stock(self, version: str | None, revision: int) -> Stock:
        """The posts as of `revision` or later."""
        if (catalogue := self._in_stock(version, revision)) is not None:
            return catalogue
        with self._lock:
            if self._listing.revision < revision:
                self._listing = self._listing.refreshed(self._runtime.graph)
            if version is None:
                return UnbuiltShelf(self._listing, self._runtime.graph)
            if (catalogue := self._in_stock(version, self._listing.revision)) is None:
                catalogue = self._latest = Catalogue(self._listing, self._runtime.snapshot(version))
            return catalogue

    def _in_stock(self, version: str | None, revision: int) -> Catalogue | None:
        latest = self._latest
        fits = latest is not None and latest.snapshot.version == version and latest.listing.revision >= revision
        return latest if fits else None
