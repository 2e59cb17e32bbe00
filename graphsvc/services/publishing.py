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


def publish(runtime: Runtime, version: str) -> None:
    """Until the pointer flips, readers see only the version before. The caller holds BUILD_LOCK."""
    graph, snapshot = runtime.graph, runtime.versions.open(version)
    snapshot.verify()
    write_interest_graph(graph, snapshot)
    graph.write("meta/publish", version=version)
    write_inferred_traits(graph, snapshot)
    sweep_interest_graph(graph, version)


def roll_back(runtime: Runtime, version: str) -> str:
    """`version` may be `previous`. Returns the one that now serves."""
    with runtime.graph.exclusive(BUILD_LOCK):
        if version == "previous":
            current = runtime.published_version() or ""
            earlier = [kept.version for kept in runtime.versions.manifests() if kept.version < current]
            if not earlier:
                raise NotFound("No version is kept from before the published one: see `graphsvc models`.")
            version = earlier[-1]
        publish(runtime, version)
    return version


def drop_departed(runtime: Runtime, users: Vocabulary, profiled: np.ndarray, posts: Vocabulary) -> None:
    """Whoever was erased or opted out while a build ran must not live on in what it saved."""
    now = dict(paged(runtime.graph, "feed/user_ids"))
    gone = [id_ for id_, was in zip(users, profiled, strict=True) if id_ not in now or (was and not now[id_])]
    deleted = set(posts) - set(runtime.graph.read("feed/like_counts")[0]["ids"])
    if gone or deleted:
        forget(runtime, gone, deleted)


def prune(runtime: Runtime) -> None:
    newest = [manifest.version for manifest in runtime.versions.manifests()[-KEPT_VERSIONS:]]
    runtime.versions.keep_only([*newest, runtime.published_version() or ""])
