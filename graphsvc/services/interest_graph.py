"""Writes a version's topics, clusters, mined interests and similar users into the graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.services.interest_model import InterestModel
from graphsvc.similarity.scores import combine, pair_parts, plain
from graphsvc.snapshot.versions import Snapshot
from graphsvc.store.graph import Graph

BATCH_EDGES = 20_000


def write_interest_graph(graph: Graph, snapshot: Snapshot) -> None:
    """Adds the version beside the published one. Safe to repeat: a node that has its edges is passed over."""
    model, version = InterestModel(snapshot), snapshot.version
    _write_topics(graph, model)
    for query, part, sources in (
        ("topics/write_similar", "topics/similar", model.topics),
        ("topics/write_about", "posts/mined_topics", snapshot.posts),
        ("interests/write", "users/mined_interests", snapshot.users),
    ):
        for _, edges, columns in _batches(snapshot.part(part, Sparse), sources, model.topics):
            graph.write(query, version=version, weights=edges.data.tolist(), **columns)

    people = model.space.people(model.users.profiles, model.users.interests, model.measure)
    for rows, edges, columns in _batches(snapshot.part("users/similar", Sparse), snapshot.users, snapshot.users):
        parts = pair_parts(people.take(rows[entry_rows(edges)]), people.take(edges.indices))
        named = dict(zip(("personality", "demographics", "topics"), map(plain, parts.T), strict=True))
        graph.write("similar/write", version=version, weights=plain(combine(parts, model.measure)), **named, **columns)


def sweep_interest_graph(graph: Graph, version: str) -> None:
    """Deletes what other versions derived."""
    for query in ("interests/sweep", "topics/sweep_about", "topics/sweep"):
        graph.read(query, version=version)  # auto-committed, since the first two commit in batches


def _write_topics(graph: Graph, model: InterestModel) -> None:
    """Declared topics and tags are source data, so one that has gone since the build is not brought back."""
    topics, placed = model.graph, model.graph.placed
    mined = placed[placed >= model.snapshot.part("topics/stated", int)]
    graph.write(
        "topics/write_mined",
        ids=[model.topics[row] for row in mined],
        labels=[topics.labels[row] for row in mined],
    )
    for number, cluster in enumerate(topics.clusters):
        inside = topics.cluster == number
        graph.write(
            "topics/write_cluster",
            version=model.snapshot.version,
            id=cluster.id,
            label=cluster.label,
            ids=[model.topics[row] for row in placed[inside]],
            vectors=topics.vectors[inside].tolist(),
        )


def _batches(
    matrix: Sparse, sources: Vocabulary, targets: Vocabulary
) -> Iterator[tuple[np.ndarray, Sparse, dict[str, Any]]]:
    """Whole rows, about BATCH_EDGES entries at a time, with the columns that name their ends.

    A blanked id is "", which matches no node.
    """
    filled = np.flatnonzero(np.diff(matrix.indptr))
    for rows in np.array_split(filled, matrix.nnz // BATCH_EDGES + 1):
        if len(rows):
            edges = matrix[rows]
            ends = {
                "ids": [sources[row] for row in rows],
                "targets": [targets[row] for row in edges.indices.tolist()],
            }
            yield rows, edges, {"starts": edges.indptr.tolist(), **ends}
