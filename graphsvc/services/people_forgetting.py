"""Takes people and posts out of the snapshots on disk."""

from collections.abc import Collection

from graphsvc.services.runtime import Runtime

REWRITE_LOCK = "snapshots"  # or one rewrite of a part would undo another


def forget(runtime: Runtime, users: Collection[str] = (), posts: Collection[str] = ()) -> None:
    """Call it after the graph has changed: a build that saves later then sees that change for itself."""
    with runtime.graph.exclusive(REWRITE_LOCK):
        if users:
            runtime.versions.forget("users", users)
        if posts:
            runtime.versions.forget("posts", posts)
