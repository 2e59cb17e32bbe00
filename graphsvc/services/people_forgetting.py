"""Takes people and posts out of the snapshots on disk."""

from collections.abc import Collection
from contextlib import closing

from graphsvc.services.runtime import Runtime
from graphsvc.store.graph import Graph, Transaction


def forget(runtime: Runtime, users: Collection[str] = (), posts: Collection[str] = ()) -> None:
    """Call it after the graph has changed: a build that saves later then sees that change for itself."""

    def blank(transaction: Transaction) -> None:
        transaction.run("people/lock_snapshots")
        if users:
            runtime.versions.forget("users", users)
        if posts:
            runtime.versions.forget("posts", posts)

    # A graph of its own: a server's time limit would end the lock before large files were rewritten.
    with closing(Graph(runtime.graph.connection)) as graph:
        graph.transaction(blank)
