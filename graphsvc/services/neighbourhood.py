"""A bounded piece of the graph of users and topics, for drawing."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import Edge, GraphKind, Neighbourhood, Node
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.names import topic_id as normalised
from graphsvc.interests.sensitive import is_sensitive
from graphsvc.services.interest_model import interest_model, topic_card
from graphsvc.services.runtime import Runtime
from graphsvc.services.topics import search_topics

T = TypeVar("T")
MAX_DEPTH, MAX_NODES = 3, 500
NODES_PER_SEED = 10  # of an overview
Key = tuple[str, str]  # "user" or "topic", and the id


def neighbourhood(
    runtime: Runtime,
    user_id: str | None = None,
    topic_id: str | None = None,
    kind: GraphKind = GraphKind.ALL,
    depth: int = 1,
    limit: int = 100,
) -> Neighbourhood | None:
    """What lies within `depth` steps of the user and the topic, strongest links first, and its edges.

    With neither, an overview around the best connected nodes. None if a start is unknown or may not be shown.
    """
    if not (1 <= depth <= MAX_DEPTH and 1 <= limit <= MAX_NODES):
        raise BadInput(f"Give a depth of 1 to {MAX_DEPTH} and a limit of 1 to {MAX_NODES}, not {depth} and {limit}.")
    starts = [("user", user_id)] if user_id is not None else []
    starts += [("topic", normalised(topic_id))] if topic_id is not None else []
    walk = _Walk(runtime, kind)
    depths = dict.fromkeys(starts or _seeds(runtime, kind, limit), 0)
    for step in range(1, depth + 1):
        frontier = [key for key, at in depths.items() if at == step - 1]
        if frontier and len(depths) <= limit:
            depths |= {key: step for key in walk.step(frontier, limit) if key not in depths}
    nodes, edges = walk.among(dict(list(depths.items())[: max(limit, len(starts))]))
    if not set(starts) <= {(node.kind, node.id) for node in nodes}:
        return None
    return Neighbourhood(nodes[:limit], edges if len(nodes) <= limit else [], len(depths) > limit)


class _Walk:
    def __init__(self, runtime: Runtime, kind: GraphKind) -> None:
        self._runtime = runtime
        self._follow = {
            "userUser": kind in (GraphKind.ALL, GraphKind.USER_USER),
            "topicTopic": kind in (GraphKind.ALL, GraphKind.TOPIC_TOPIC),
            "userTopic": kind in (GraphKind.ALL, GraphKind.USER_TOPIC),
        }

    def step(self, frontier: list[Key], limit: int) -> list[Key]:
        """The frontier's links, taken in turns so that a hub does not crowd out the rest."""
        linked = {
            (row["kind"], row["id"]): [
                (kind, id_)
                for kind, id_, origin in row["links"]
                if self._shown(id_ if kind == "topic" else row["id"], origin)
            ]
            for row in self._read("interests/graph_step", frontier, fanOut=limit)
        }
        return _in_turns(linked.get(key, []) for key in frontier)

    def among(self, depths: dict[Key, int]) -> tuple[list[Node], list[Edge]]:
        answer = self._read("interests/graph_among", list(depths))[0]
        rows = {(kind, id_): (label, links) for kind, id_, label, links in answer["nodes"]}
        nodes = {key: self._node(answer["version"], key, rows[key][0], at) for key, at in depths.items() if key in rows}
        edges = {}
        for key, node in nodes.items():
            for kind, id_, type_, weight, origin in sorted(rows[key][1], key=lambda link: link[4] == "declared"):
                if (other := nodes.get((kind, id_))) and self._shown(id_, origin):
                    edges[frozenset((key, (kind, id_)))] = Edge(node.key, other.key, type_, weight)
        return list(nodes.values()), list(edges.values())

    def _node(self, version: str | None, key: Key, label: str, depth: int) -> Node:
        cluster = topic_card(self._runtime, version, key[1], label).cluster if key[0] == "topic" else None
        return Node(*key, label, depth, cluster)

    def _shown(self, topic: str, origin: str | None) -> bool:
        return origin != "mined" or not is_sensitive(topic, self._runtime.settings.sensitive_topics)

    def _read(self, query: str, keys: list[Key], **parameters: int) -> list[dict]:
        ids = {f"{wanted}s": [id_ for kind, id_ in keys if kind == wanted] for wanted in ("user", "topic")}
        return self._runtime.graph.read(query, **ids, **self._follow, **parameters)


def _seeds(runtime: Runtime, kind: GraphKind, limit: int) -> list[Key]:
    """The users who are most often someone's neighbour, and the commonest topics of each cluster."""
    count, version = -(-limit // NODES_PER_SEED), runtime.published_version()
    if version is None:
        return [] if kind is GraphKind.USER_USER else [("topic", card.id) for card in search_topics(runtime, "", count)]
    model = interest_model(runtime, version)
    chosen = np.bincount(model.snapshot.part("users/similar", Sparse).indices)
    hubs = np.argsort(-chosen, kind="stable")[: min(count, np.count_nonzero(chosen))]
    users = [("user", model.snapshot.users[row]) for row in hubs]
    members = [model.graph.placed[model.graph.cluster == n][:count] for n in range(len(model.graph.clusters))]
    topics = [("topic", model.topics[row]) for row in _in_turns(members)]
    seeds = {GraphKind.USER_USER: users, GraphKind.ALL: _in_turns([topics, users])}.get(kind, topics)
    return seeds[:count]


def _in_turns(lists: Iterable[Iterable[T]]) -> list[T]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]
