"""Topics' labels, vectors and clusters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphsvc.domain.interests import ClusterCard
from graphsvc.domain.matrices import one_hot, unit_rows


@dataclass(frozen=True)
class TopicGraph:
    """Only the commonest topics are placed: they have a vector and a cluster."""

    labels: list[str]  # of every topic
    placed: np.ndarray  # topic rows, commonest first
    vectors: np.ndarray  # (placed, width), of length one
    cluster: np.ndarray  # of each placed topic; the most popular cluster is 0
    cluster_labels: list[str]

    @cached_property
    def clusters(self) -> list[ClusterCard]:
        sizes = np.bincount(self.cluster, minlength=len(self.cluster_labels))
        return [ClusterCard(f"c{n + 1}", label, int(sizes[n])) for n, label in enumerate(self.cluster_labels)]

    @cached_property
    def cluster_of(self) -> dict[int, ClusterCard]:
        """By topic row."""
        return {row: self.clusters[n] for row, n in zip(self.placed.tolist(), self.cluster, strict=True)}

    @cached_property
    def centres(self) -> np.ndarray:
        return unit_rows(one_hot(self.cluster, len(self.cluster_labels)).T @ self.vectors)
