"""Subgraphs for training steps. PyG's own loaders need a compiled extra that is not on every platform."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import HeteroData

from graphsvc.domain.matrices import Sparse, entry_rows, mean_rows, scale_rows
from graphsvc_gnn import heterograph as edge
from graphsvc_gnn.heterograph import EdgeType


class Edges(NamedTuple):
    pairs: Tensor  # (2, edges). Targets count within the subgraph, and so do sources that are posts or users
    weight: Tensor
    sources: Tensor  # the nodes that those sources stand for


class Sampler:
    def __init__(self, graph: HeteroData) -> None:
        self.by_target = {kind: edge.to_matrix(graph, kind) for kind in graph.edge_types}
        self.by_target[edge.ABOUT] = mean_rows(self.by_target[edge.ABOUT])

    def subgraph(
        self, users: np.ndarray, posts: np.ndarray, liked: Sparse, device: torch.device
    ) -> dict[EdgeType, Edges]:
        """`liked` stands in for these users' likes, without the targets. `posts` is sorted and covers them."""
        edges = {}
        for kind, whole in self.by_target.items():
            if kind == edge.SIMILAR_TOPIC:
                continue
            rows = liked if kind == edge.LIKED else whole[users if kind[2] == "user" else posts]
            if kind in (edge.LIKED, edge.WROTE, edge.INTERESTED_IN):
                rows = scale_rows(rows, np.maximum(np.diff(rows.indptr), 1) ** -0.5)
            sources, local = posts, rows.indices
            if kind[0] == "post":
                local = np.searchsorted(posts, rows.indices)
            elif kind[0] == "user":
                sources, local = np.unique(rows.indices, return_inverse=True)
            index = np.stack([local, entry_rows(rows)], dtype=np.int64)
            parts = index, rows.data, sources.astype(np.int64)
            edges[kind] = Edges(*(torch.from_numpy(part).to(device) for part in parts))
        return edges
