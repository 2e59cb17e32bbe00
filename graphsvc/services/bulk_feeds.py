"""Feeds for one user or all of them, as rows."""

import logging
from collections.abc import Iterator

from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.feed import FeedOptions, Viewer
from graphsvc.domain.workers import chunked
from graphsvc.services.feeds import Feeds
from graphsvc.services.runtime import Runtime
from graphsvc.store.dataset import paged

log = logging.getLogger(__name__)
Row = tuple[str, str, int, str]
USERS_A_QUERY = 1000


def feed_rows(runtime: Runtime, user_id: str | None, options: FeedOptions, version: str | None) -> Iterator[Row]:
    """`version` defaults to the published one, which is then kept to the end."""
    feeds, version = Feeds(runtime), version or runtime.published_version()
    if version is None:
        log.info("Nothing is published yet, so feeds are by popularity: run `graphsvc build`.")
    user_ids = [row[0] for row in paged(runtime.graph, "feed/user_ids")] if user_id is None else [user_id]

    def rows(batch: list[str]) -> list[Row]:
        viewers = [viewer or _stranger(feeds, id_) for id_, viewer in zip(batch, feeds.viewers(batch), strict=True)]
        found: list[Row] = []
        for id_, page in zip(
            batch, feeds.pages([(v._replace(version=version), options) for v in viewers]), strict=True
        ):
            if isinstance(page, GraphsvcError):
                raise page
            found += [(id_, post.id, rank, f"{score:.6g}") for rank, (post, score) in enumerate(page.items, 1)]
        return found

    for batch in chunked(user_ids, USERS_A_QUERY):
        yield from rows(list(batch))


def _stranger(feeds: Feeds, user_id: str) -> Viewer:
    log.info("There is no user %r, so this is the list for someone of whom nothing is known.", user_id)
    return feeds.newcomer()
