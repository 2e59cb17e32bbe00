"""Makes a saved version the one that serves. A build and a rollback take the same path."""

import numpy as np

from graphsvc.domain.errors import NotFound
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.services.inferred_traits import write_inferred_traits
from graphsvc.services.interest_graph import sweep_interest_graph, write_interest_graph
from graphsvc.services.people_forgetting import forget
from graphsvc.services.runtime import Runtime
from graphsvc.store.dataset import paged

BUILD_LOCK = "build"
KEPT_VERSIONS = 5
BLANKED = {""}  # the id of a row that is forgotten already


def publish(runtime: Runtime, version: str) -> None:
    """Until the pointer flips, readers see only the version before. The caller holds BUILD_LOCK."""
    graph, snapshot = runtime.graph, runtime.versions.open(version)
    snapshot.verify()
    write_interest_graph(graph, snapshot)
    if (outgoing := runtime.published_version()) and outgoing < version:
        runtime.versions.note_predecessor(version, outgoing)
    graph.write("meta/publish", version=version)
    write_inferred_traits(graph, snapshot)
    sweep_interest_graph(graph, version)


def roll_back(runtime: Runtime, version: str) -> str:
    """`version` may be `previous`. Returns the one that now serves."""
    with runtime.graph.exclusive(BUILD_LOCK):
        if version == "previous":
            version = _previous(runtime) or ""
            if version not in (kept.version for kept in runtime.versions.manifests()):
                raise NotFound("No version is kept that served before the published one: see `graphsvc models`.")
        # It may come from a backup, or from a build that was killed before it looked who had left.
        snapshot = runtime.versions.open(version)
        drop_departed(runtime, snapshot.users, snapshot.part("users/profiled", np.ndarray), snapshot.posts)
        publish(runtime, version)
    return version


def _previous(runtime: Runtime) -> str | None:
    """Not simply the next older one, which may never have served, or may have been rolled back itself."""
    current = runtime.published_version()
    return current and runtime.versions.predecessor(current)


def drop_departed(runtime: Runtime, users: Vocabulary, profiled: np.ndarray, posts: Vocabulary) -> None:
    """Whoever was erased or opted out while a build ran must not live on in what it saved."""
    now = dict(paged(runtime.graph, "feed/user_ids"))
    gone = {id_ for id_, was in zip(users, profiled, strict=True) if id_ not in now or (was and not now[id_])} - BLANKED
    deleted = set(posts) - set(runtime.graph.read("feed/like_counts")[0]["ids"]) - BLANKED
    if gone or deleted:
        forget(runtime, gone, deleted)


def prune(runtime: Runtime) -> None:
    newest = [manifest.version for manifest in runtime.versions.manifests()[-KEPT_VERSIONS:]]
    runtime.versions.keep_only([*newest, runtime.published_version() or "", _previous(runtime) or ""])
