"""What became of each row: read = loaded + skipped + rejected."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from graphsvc.domain.errors import BadInput

KEPT_REJECTIONS = 100  # for each file, so that memory does not grow with a bad one


class Rejection(NamedTuple):
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


@dataclass
class FileReport:
    name: str
    read: int = 0
    rejected: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # good rows that are rightly left out, by reason
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    on_reject: Callable[[Rejection], object] | None = None

    @property
    def loaded(self) -> int:
        return self.read - self.rejected - self.skipped.total()

    def reject(self, line: int, cause: str) -> None:
        self.rejected += 1
        rejection = Rejection(self.name, line, cause)
        if len(self.rejections) < KEPT_REJECTIONS:
            self.rejections.append(rejection)
        if self.on_reject:
            self.on_reject(rejection)

    def unreadable(self, line: int, cause: str) -> None:
        """Counts and rejects a line that never became a row."""
        self.read += 1
        self.reject(line, cause)

    def skip(self, reason: str, rows: int = 1) -> None:
        if rows:
            self.skipped[reason] += rows

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < KEPT_REJECTIONS:
            self.notes.append(text)

    def summary(self, verb: str) -> str:
        skipped = "".join(f", {rows:,} skipped ({reason})" for reason, rows in self.skipped.items())
        return f"{self.name}: {self.read:,} read, {self.loaded:,} {verb}, {self.rejected:,} rejected{skipped}"


@dataclass
class LoadReport:
    files: list[FileReport] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    dry_run: bool = False

    @property
    def read(self) -> int:
        return sum(file.read for file in self.files)

    @property
    def loaded(self) -> int:
        return sum(file.loaded for file in self.files)

    @property
    def rejected(self) -> int:
        return sum(file.rejected for file in self.files)

    @property
    def rejections(self) -> list[Rejection]:
        return [rejection for file in self.files for rejection in sorted(file.rejections)]

    def summary(self) -> list[str]:
        return [file.summary("valid" if self.dry_run else "loaded") for file in self.files]

    def messages(self) -> Iterator[str]:
        yield from self.notes
        for file in self.files:
            yield from (f"{file.name}: {note}" for note in file.notes)
            yield from map(str, sorted(file.rejections))
            if more := file.rejected - len(file.rejections):
                yield f"{file.name}: {more:,} more rejected; --rejects FILE lists them all"

    def raise_if_rejected(self) -> None:
        if self.rejected:
            first = self.rejections[0]
            raise BadInput(
                f"{self.rejected:,} of {self.read:,} rows were rejected, the first at {first.file}, "
                f"line {first.line}. Mend them and run the command again."
            )
