"""Fetches the makers' Neo4j jars, and trusts only those that match the committed sums."""

import hashlib
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from graphsvc.domain.errors import DatabaseUnavailable
from graphsvc.domain.settings import cache_dir

log = logging.getLogger(__name__)
SUMS = Path(__file__).with_name("jars.sha256")


def ensure_jars(sums: Path = SUMS, cache: Path | None = None) -> list[Path]:
    """The class path. A jar gets its final name only once verified, so a broken download is never used."""
    folder = (cache or cache_dir()) / "neo4j-jars"
    folder.mkdir(parents=True, exist_ok=True)
    pinned = [line.split() for line in sums.read_text().splitlines()]
    jars = {folder / f"{name.replace(':', '-')}.jar": (name, digest) for digest, name in pinned}
    with FileLock(folder / ".lock"):
        missing = [jar for jar, (_, digest) in jars.items() if not jar.exists() or _sha256(jar) != digest]
        if missing:
            log.info("Downloading Neo4j (%d files) to %s", len(missing), folder)
            scratch = folder / "downloading"
            shutil.rmtree(scratch, ignore_errors=True)  # jgo would trust the half files of a killed command
            try:
                with ThreadPoolExecutor(8) as pool:
                    list(pool.map(lambda jar: _fetch(*jars[jar], scratch).replace(jar), missing))
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return list(jars)


def _fetch(coordinates: str, digest: str, scratch: Path) -> Path:
    from jgo.maven import MavenContext

    group, artifact, version, *classifier = coordinates.split(":")
    component = MavenContext(repo_cache=scratch, timeout=60).project(group, artifact).at_version(version)
    try:
        path = component.artifact(classifier="".join(classifier)).resolve()
    except (OSError, RuntimeError) as error:
        raise DatabaseUnavailable(
            f"Could not download {coordinates}: {error}. Run the command again, or set NEO4J_URI."
        ) from error
    if _sha256(path) != digest:
        raise DatabaseUnavailable(f"{coordinates} does not match its SHA-256 sum. Run the command again.")
    return path


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
