"""What resolvers work with: one worker's services, and one request's caller."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import strawberry

from graphsvc.api.batching import Batcher, Lane
from graphsvc.api.errors import Refused
from graphsvc.api.tokens import Credentials
from graphsvc.domain.errors import DatabaseUnavailable, GraphsvcError
from graphsvc.domain.feed import FeedOptions
from graphsvc.services.feeds import Feeds
from graphsvc.services.insight import Insight
from graphsvc.services.runtime import Runtime
from graphsvc.services.status import check_ready
from graphsvc.snapshot.versions import Manifest

log = logging.getLogger(__name__)
READY_SECONDS = 3
THREADS = 16
ANALYSIS_THREADS = 2  # a queue of audience analyses must not hold up likes


class Services:
    def __init__(self, runtime: Runtime, credentials: Credentials) -> None:
        self.runtime, self.credentials, self.feeds = runtime, credentials, Feeds(runtime)
        self.insight = Insight(runtime, self.feeds)
        self.threads = ThreadPoolExecutor(THREADS, "service")
        self.analysis_threads = ThreadPoolExecutor(ANALYSIS_THREADS, "analysis")
        feed_lane = Lane()
        self.viewers = Batcher(self.feeds.viewers, feed_lane)
        self.pages = Batcher(self.feeds.pages, feed_lane, self.feeds.are_quick)
        self.reasons: Batcher[Any, Any] = Batcher(lambda asked: [page.reasons(i) for page, i in asked], Lane())
        self._checks: Batcher[None, Any] = Batcher(lambda asked: [check_ready(runtime)] * len(asked), Lane())
        self._lookups: dict[Callable[..., Any], Batcher[Any, Any]] = {}

    def lookup(self, service: Callable[..., Sequence[Any]]) -> Batcher[Any, Any]:
        """A batcher of `(key, options)` for `service(runtime, keys, *options)`."""
        if service not in self._lookups:
            self._lookups[service] = Batcher(partial(self._look_up, service), Lane())
        return self._lookups[service]

    def _look_up(self, service: Callable[..., Sequence[Any]], asked: list[tuple[Any, Any]]) -> list[Any]:
        keys: dict[Any, list[Any]] = {}
        for key, options in asked:
            keys.setdefault(options, []).append(key)
        answers = {options: iter(service(self.runtime, group, *options)) for options, group in keys.items()}
        return [next(answers[options]) for _, options in asked]

    async def ready(self) -> Manifest | None:
        """The served version. Raises, without waiting on a database that hangs, if requests would fail."""
        try:
            return await asyncio.wait_for(self._checks.ask(None), READY_SECONDS)
        except TimeoutError:
            raise DatabaseUnavailable(f"Neo4j did not answer within {READY_SECONDS} seconds.") from None

    async def warm_up(self) -> None:
        """Reads the model and the catalogue, so that the first request does not wait for them."""
        try:
            await self._checks.ask(None)
            await self.pages.ask((await asyncio.to_thread(self.feeds.newcomer), FeedOptions()))
        except GraphsvcError as error:
            log.warning("not ready", extra={"facts": {"errors": [error.code]}})

    def close(self) -> None:
        for threads in (self.threads, self.analysis_threads):
            threads.shutdown(cancel_futures=True)
        self.runtime.close()


class Context:
    def __init__(self, services: Services, user_id: str | None) -> None:
        self.services, self.user_id, self.trusted = services, user_id, user_id is None

    def require_self(self, user_id: str) -> None:
        if not self.trusted and user_id != self.user_id:
            raise Refused("FORBIDDEN", "A user token reaches only its own user.")

    def call(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self.services.threads, work, *arguments)

    def run(self, service: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        """`service(runtime, *arguments)`, off the event loop."""
        return self.call(service, self.services.runtime, *arguments)

    def analyse(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self.services.analysis_threads, work, *arguments)

    def load(self, service: Callable[..., Any], key: Hashable, *options: Hashable) -> asyncio.Future[Any]:
        """`service(runtime, [key], *options)[0]`, in a call shared with all who ask at the same moment."""
        return self.services.lookup(service).ask((key, options))


Info = strawberry.Info[Context, None]
