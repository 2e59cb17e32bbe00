"""Where a build's per-post and per-user steps run: in this process, on this machine's cores, or on Ray."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from graphsvc.domain.errors import GraphsvcError, MissingExtra
from graphsvc.domain.settings import Settings
from graphsvc.domain.workers import IN_PROCESS, Workers

T = TypeVar("T")
POSTS_WORTH_A_POOL = 100_000


def choose_workers(settings: Settings, posts: int) -> Workers:
    if settings.ray_address:
        return RayWorkers(settings.ray_address)
    return LocalPool() if posts >= POSTS_WORTH_A_POOL else IN_PROCESS


class LocalPool:
    def map(self, work: Callable[..., T], chunks: Sequence[Any], *shared: Any) -> Iterator[T]:
        from joblib import Parallel, delayed

        # Between chunks, joblib replaces a worker that has grown. No work is lost.
        warnings.filterwarnings("ignore", "A worker stopped while")
        pool = Parallel(-1 if len(chunks) > 1 else 1, return_as="generator", mmap_mode="c")
        return pool(delayed(work)(chunk, *shared) for chunk in chunks)


class RayWorkers:
    def __init__(self, address: str) -> None:
        try:
            import ray
        except ImportError as error:
            raise MissingExtra("cluster", "GRAPHSVC_RAY_ADDRESS") from error
        try:
            ray.init(address, ignore_reinit_error=True, logging_level=logging.WARNING)
        except ConnectionError as error:
            raise GraphsvcError(f"No Ray cluster answers at {address}: check GRAPHSVC_RAY_ADDRESS.") from error

    def map(self, work: Callable[..., T], chunks: Sequence[Any], *shared: Any) -> Iterator[T]:
        """Only a few chunks are in flight for each core, so results never pile up in Ray's store."""
        import ray

        task: Any = ray.remote(work)
        stored = [ray.put(value) for value in shared]
        window, running = 2 * int(ray.cluster_resources().get("CPU", 1)), deque[Any]()
        for chunk in chunks:
            running.append(task.remote(chunk, *stored))
            if len(running) > window:
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
