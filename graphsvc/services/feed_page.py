"""Ranks a batch of requests, and cuts each one's page."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.feed import FeedOptions, Reason, Recommendation, Strategy, Viewer
from graphsvc.domain.matrices import top_k
from graphsvc.ranking import selection
from graphsvc.ranking.inputs import People
from graphsvc.ranking.likeness import content_likeness
from graphsvc.ranking.reasons import POPULAR, explain
from graphsvc.ranking.validation import masked_scores
from graphsvc.services import cursors
from graphsvc.services.catalogue import Catalogue
from graphsvc.services.reason_text import worded
from graphsvc.services.unbuilt import UnbuiltShelf
from graphsvc.services.viewers import as_people


class Request(NamedTuple):
    viewer: Viewer
    options: FeedOptions
    served: np.ndarray | None  # fingerprints from the cursor

    @classmethod
    def checked(cls, viewer: Viewer, options: FeedOptions) -> "Request":
        if options.first < 0:
            raise BadInput("`first` cannot be negative.")
        if not 0 <= options.diversity <= 1:
            raise BadInput("`diversity` must be between 0 and 1.")
        if options.max_per_brand is not None and options.max_per_brand < 1:
            raise BadInput("`maxPerBrand` must be 1 or more.")
        if options.max_age_days is not None and not options.max_age_days >= 0:
            raise BadInput("`maxAgeDays` cannot be negative.")
        return cls(viewer, options, cursors.served_by(options.after) if options.after else None)


class FeedPage:
    def __init__(
        self,
        stock: Catalogue | UnbuiltShelf,
        request: Request,
        strategy: Strategy,
        rows: list[int],
        scores: list[float],
        has_next: bool,
    ) -> None:
        self._stock, self._request, self._rows = stock, request, rows
        self.items = list(map(Recommendation, map(stock.card, rows), scores))
        self.strategy, self.has_next, self.model_version = strategy, has_next, request.viewer.version

    def cursor(self, place: int) -> str:
        return cursors.extended(self._request.options.after, self._stock.fingerprints[self._rows[: place + 1]])

    def reasons(self, place: int) -> list[Reason]:
        return self._reasons[place]

    @cached_property
    def _reasons(self) -> list[list[Reason]]:
        stock, request = self._stock, self._request
        if isinstance(stock, UnbuiltShelf):
            return [[worded(stock, row, POPULAR, 1.0, None)] for row in self._rows]
        person, allowed = as_people(stock, [request.viewer]), _allowed(stock, [request])
        causes = explain(stock.scorer(request.options.model), person, allowed, np.array(self._rows))
        if not stock.has_history(request.viewer):  # stand-ins are not likes to point at
            causes = [[cause._replace(liked_post=None) for cause in own] for own in causes]
        return [[worded(stock, row, *cause) for cause in own] for row, own in zip(self._rows, causes, strict=True)]


def rank_pages(stock: Catalogue | UnbuiltShelf, model: str | None, requests: Sequence[Request]) -> list[FeedPage]:
    allowed, people = _allowed(stock, requests), None
    if isinstance(stock, Catalogue) and len(stock):
        people = as_people(stock, [request.viewer for request in requests])
        scores = masked_scores(stock.scorer(model), people, allowed)
    else:
        scores = np.where(allowed, stock.likes if isinstance(stock, UnbuiltShelf) else 0, -np.inf)
    # Posts of earlier pages go only now, so that paging gives the same order as one long page.
    for place, request in enumerate(requests):
        if request.served is not None:
            scores[place, np.isin(stock.fingerprints, request.served)] = -np.inf
    best = top_k(scores, max(request.options.first for request in requests) + 1)
    pages = []
    for own, order, request, strategy in zip(scores, best, requests, _strategies(stock, requests, people), strict=True):
        order, count = order[own[order] > -np.inf], request.options.first
        room = np.inf if request.served is None else cursors.MAX_DEPTH - len(request.served)
        count = int(min(count, room))
        rows = order[:count]
        if len(rows) and (request.options.max_per_brand or request.options.diversity):
            rows = _arranged(stock, own, request.options, count)
        has_next = len(rows) < min(len(order), room)
        pages.append(FeedPage(stock, request, strategy, rows.tolist(), own[rows].tolist(), has_next))
    return pages


def _allowed(stock: Catalogue | UnbuiltShelf, requests: Sequence[Request]) -> np.ndarray:
    allowed = np.empty((len(requests), len(stock)), bool)
    last: FeedOptions | None = None
    for own, (viewer, options, _) in zip(allowed, requests, strict=True):
        if options is not last:
            last, matching = options, stock.matching(options)
        own[:] = matching
        own[[*stock.rows([*viewer.liked, *viewer.dismissed]), *stock.written_by.get(viewer.id, ())]] = False
    return allowed


def _arranged(stock: Catalogue | UnbuiltShelf, scores: np.ndarray, options: FeedOptions, count: int) -> np.ndarray:
    pool = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
    size = count * selection.POOL if options.diversity else count
    pool = selection.capped(pool, stock.brand, options.max_per_brand or size, size)
    if not options.diversity or isinstance(stock, UnbuiltShelf):
        return pool[:count]
    likeness = content_likeness(stock.items, pool, pool)
    return selection.varied(pool, scores[pool], likeness, options.diversity, count)


def _strategies(stock: Catalogue | UnbuiltShelf, requests: Sequence[Request], people: People | None) -> list[Strategy]:
    found = []
    for place, request in enumerate(requests):
        if not request.viewer.profiled:
            found.append(Strategy.NON_PERSONAL)
        elif people is None:
            found.append(Strategy.POPULAR)
        elif stock.has_history(request.viewer):
            found.append(Strategy.PERSONALISED)
        else:
            stand_ins = people.liked.indptr[place] < people.liked.indptr[place + 1]
            found.append(Strategy.PROFILE if stand_ins or people.profiles.known[place] else Strategy.POPULAR)
    return found
