"""Versions under one fsspec URL. Each is a folder of parts, and exists once its manifest does.

Parts named `users/...` and `posts/...` hold one row for each entry of `users/ids` and `posts/ids`
and nothing else, so that erasure can blank a row in any of them. Other parts hold nothing personal.
"""

import io
import logging
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import IO, Any, Literal, TypeVar

import fsspec
import orjson

from graphsvc.domain.errors import DamagedSnapshot, NotFound
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.snapshot import codec

log = logging.getLogger(__name__)
T = TypeVar("T")
FORMAT = 1
PREDECESSOR = "predecessor.txt"  # names the older version that this one replaced
CURE = "Run `graphsvc build`, or roll back with `graphsvc models --rollback VERSION`."


class NewerSnapshot(DamagedSnapshot):
    """Whole, but in a format that this release cannot read."""


@dataclass(frozen=True)
class Manifest:
    version: str
    created_at: float
    model: str  # the ranker that serves
    parts: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)  # each model's nDCG@10 on validation
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what the build left out, and why
    format: int = FORMAT


def new_version() -> str:
    """Names sort by time; builds take turns, so no two share one."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-2]


class Versions:
    def __init__(self, url: str) -> None:
        self._url, self._root = url, fsspec.url_to_fs(url)[1]

    @property
    def _files(self) -> fsspec.AbstractFileSystem:
        """Asked for anew each time: fsspec shares the filesystems that threads may share, and reconnects the rest.

        Listings are never cached, since other machines change them.
        """
        return fsspec.url_to_fs(self._url, use_listings_cache=False)[0]

    def manifests(self) -> list[Manifest]:
        """Oldest first; damaged versions are left out."""
        found = []
        for version in self._folders():
            try:
                found.append(self.open(version).manifest)
            except (NotFound, DamagedSnapshot):
                continue
        return sorted(found, key=lambda manifest: manifest.created_at)

    def open(self, version: str) -> "Snapshot":
        if version not in self._folders() or not self._files.exists(self._path(version, "manifest.json")):
            raise NotFound(f"There is no version {version} in {self._root}. {CURE}")
        with self.reading(version, "manifest.json") as file:
            stored = orjson.loads(file.read())
            if stored["format"] > FORMAT:
                raise NewerSnapshot(f"Version {version} is from a newer graphsvc. Upgrade graphsvc.")
            return Snapshot(self, Manifest(**stored))

    def save(self, manifest: Manifest, parts: Mapping[str, Any]) -> "Snapshot":
        try:
            for name, part in parts.items():
                with self._writing(manifest.version, f"{name}.npz") as file:
                    codec.dump(part, file)
            with self._writing(manifest.version, "manifest.json") as file:
                file.write(orjson.dumps(asdict(manifest) | {"parts": sorted(parts)}, option=orjson.OPT_INDENT_2))
        except BaseException:
            self.remove(manifest.version)
            raise
        return self.open(manifest.version)

    def note_predecessor(self, version: str, predecessor: str) -> None:
        with self._writing(version, PREDECESSOR) as file:
            file.write(predecessor.encode())

    def predecessor(self, version: str) -> str | None:
        path = self._path(version, PREDECESSOR)
        return self._files.cat_file(path).decode(errors="replace") if self._files.exists(path) else None

    def remove(self, version: str) -> None:
        if version in self._folders():
            self._files.rm(self._path(version), recursive=True)

    def keep_only(self, versions: Collection[str]) -> None:
        """Also clears what killed builds left behind."""
        for version in set(self._folders()) - set(versions):
            self.remove(version)

    def forget(self, kind: Literal["users", "posts"], ids: Collection[str]) -> None:
        """Blanks these rows in every version. One that is too damaged to rewrite is removed."""
        for version in self._folders():
            try:
                self._blank(self.open(version), kind, ids)
            except NotFound:
                continue  # a build is still saving it, and then looks for itself who has left
            except NewerSnapshot:
                raise
            except DamagedSnapshot as error:
                log.warning("Removing a version that cannot be rewritten: %s", error)
                self.remove(version)

    def _blank(self, snapshot: "Snapshot", kind: str, ids: Collection[str]) -> None:
        """The ids go last, so an interrupted call can be repeated."""
        rows = snapshot.part(f"{kind}/ids", Vocabulary).rows(ids)
        rows = rows[rows >= 0]
        names = [name for name in snapshot.manifest.parts if name.startswith(f"{kind}/")] if len(rows) else []
        for name in sorted(names, key=lambda name: name == f"{kind}/ids"):
            blanked = io.BytesIO()
            with self.reading(snapshot.version, f"{name}.npz") as source:
                codec.blank_rows(source, rows, blanked)
            with self._writing(snapshot.version, f"{name}.npz") as target:
                target.write(blanked.getbuffer())

    @contextmanager
    def reading(self, version: str, name: str) -> Iterator[IO[bytes]]:
        """Read in one piece, since an erasure may replace the file. A store that fails to answer is not damage."""
        try:
            content = self._files.cat_file(self._path(version, name))
        except FileNotFoundError as error:
            raise DamagedSnapshot(f"{name} of version {version} is missing. {CURE}") from error
        try:
            yield io.BytesIO(content)
        except codec.UNREADABLE as error:
            raise DamagedSnapshot(f"{name} of version {version} is damaged. {CURE}") from error

    @contextmanager
    def _writing(self, version: str, name: str) -> Iterator[IO[bytes]]:
        """Written aside, then renamed, so that a reader never sees half a file."""
        files, path = self._files, self._path(version, name)
        files.makedirs(path.rpartition("/")[0], exist_ok=True)
        with files.open(f"{path}.new", "wb") as file:
            yield file
        files.mv(f"{path}.new", path)

    def _path(self, *names: str) -> str:
        return "/".join((self._root, *names))

    def _folders(self) -> list[str]:
        paths = self._files.glob(self._path("????????-??????-????"))
        return [path.rstrip("/").rpartition("/")[2] for path in paths]


class Snapshot:
    """One version. Parts are read when first asked for, then kept."""

    def __init__(self, versions: Versions, manifest: Manifest) -> None:
        self._versions, self.manifest, self.version = versions, manifest, manifest.version
        self._kept: dict[Any, Any] = {}
        self._lock = threading.RLock()

    def has(self, name: str) -> bool:
        return name in self.manifest.parts

    def part(self, name: str, kind: type[T]) -> T:
        def read(_: Snapshot) -> T:
            with self._versions.reading(self.version, f"{name}.npz") as file:
                return codec.load(kind, file)

        return self._keep(name, read)

    def verify(self) -> None:
        """Raises DamagedSnapshot unless every part is whole."""
        for name in self.manifest.parts:
            with self._versions.reading(self.version, f"{name}.npz") as file:
                codec.verify(file)

    def derived(self, make: Callable[["Snapshot"], T]) -> T:
        """`make(self)`, computed once. `make` is a class or a module-level function."""
        return self._keep(make, make)

    def _keep(self, key: Any, make: Callable[["Snapshot"], T]) -> T:
        if key not in self._kept:
            with self._lock:
                if key not in self._kept:
                    self._kept[key] = make(self)
        return self._kept[key]

    @property
    def users(self) -> Vocabulary:
        return self.part("users/ids", Vocabulary)

    @property
    def posts(self) -> Vocabulary:
        """The candidates at the time of the build."""
        return self.part("posts/ids", Vocabulary)
