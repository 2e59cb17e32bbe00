"""Copies a version's inferred traits and image features onto the graph's nodes, for analysts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.domain.workers import chunked
from graphsvc.personality.scores import BIG_FIVE, MBTI, mbti_type
from graphsvc.services.traits import InferredScores
from graphsvc.snapshot.versions import Snapshot
from graphsvc.store.graph import Graph

BATCH_VALUES = 200_000


def write_inferred_traits(graph: Graph, snapshot: Snapshot) -> None:
    """Values that this version lacks are removed."""
    holders = graph.read("traits/holders")[0]
    inferred = snapshot.derived(InferredScores)
    features = _optional(snapshot, "users/pers", snapshot.users)

    def traits(row: int) -> list[Any]:
        scores = inferred.scores[row]
        return [
            *(None if np.isnan(score) else score for score in _rounded(scores[BIG_FIVE])),
            mbti_type(scores[MBTI]),
            _rounded(np.nan_to_num(inferred.confidence[row])),
            _rounded(features[row]) if features[row].any() else None,
        ]

    scored = ~np.isnan(inferred.scores).all(axis=1)
    _replace(graph, "traits/write_inferred", snapshot.users, scored, traits, holders["inferred"], width=30)
    _write_images(graph, snapshot, "users", "traits/write_user_images", holders["pictured"])
    _write_images(graph, snapshot, "posts", "traits/write_post_images", holders["posts"])


def _write_images(graph: Graph, snapshot: Snapshot, kind: str, query: str, holders: list[str]) -> None:
    ids = snapshot.part(f"{kind}/ids", Vocabulary)
    vectors = _optional(snapshot, f"{kind}/image", ids)
    _replace(
        graph,
        query,
        ids,
        np.count_nonzero(vectors, axis=1) > 0,
        lambda row: vectors[row].tolist(),
        holders,
        vectors.shape[1],
    )


def _replace(
    graph: Graph,
    query: str,
    ids: Vocabulary,
    has_value: np.ndarray,
    value: Callable[[int], Any],
    holders: list[str],
    width: int,
) -> None:
    rows = {ids[row]: row for row in np.flatnonzero(has_value).tolist() if ids[row]}
    for batch in chunked(sorted({*rows, *holders}), max(1, BATCH_VALUES // max(width, 30))):
        graph.write(query, ids=batch, rows=[value(rows[id_]) if id_ in rows else None for id_ in batch])


def _optional(snapshot: Snapshot, name: str, ids: Vocabulary) -> np.ndarray:
    return snapshot.part(name, np.ndarray) if snapshot.has(name) else np.zeros((len(ids), 0))


def _rounded(values: np.ndarray) -> list[float]:
    return values.astype(float).round(4).tolist()
