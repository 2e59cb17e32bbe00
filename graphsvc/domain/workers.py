"""How a build spreads its per-post and per-user steps."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Workers(Protocol):
    def map(self, work: Callable[..., T], chunks: Sequence[Any], *shared: Any) -> Iterator[T]:
        """`work(chunk, *shared)` for each chunk, in order. `work` is a module-level function."""


class InProcess:
    def map(self, work: Callable[..., T], chunks: Sequence[Any], *shared: Any) -> Iterator[T]:
        return (work(chunk, *shared) for chunk in chunks)


IN_PROCESS = InProcess()


def chunked(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
