"""The one bridge between outside ids (text) and matrix rows (numbers)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

UNKNOWN = -1


@dataclass(frozen=True)
class Vocabulary:
    ids: list[str]

    @cached_property
    def index(self) -> dict[str, int]:
        return {id_: row for row, id_ in enumerate(self.ids)}

    def row(self, id_: str | None) -> int:
        return UNKNOWN if id_ is None else self.index.get(id_, UNKNOWN)

    def rows(self, ids: Iterable[str | None]) -> np.ndarray:
        get = self.index.get
        return np.array([get(id_, UNKNOWN) for id_ in ids], dtype=np.int32)  # type: ignore[arg-type]

    def __getitem__(self, row: int) -> str:
        return self.ids[row]

    def __contains__(self, id_: object) -> bool:
        return id_ in self.index

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)
