"""The evidence as a PyG heterograph. Edges point the way that messages flow."""

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphsvc.domain.matrices import Sparse, entry_rows, links, one_hot
from graphsvc.ranking.evidence import Evidence

EdgeType = tuple[str, str, str]

LIKED = ("post", "rev_LIKED", "user")
WROTE = ("post", "rev_AUTHORED", "user")
INTERESTED_IN = ("topic", "rev_INTERESTED_IN", "user")
SIMILAR_USER = ("user", "SIMILAR_TO", "user")
AUTHORED = ("user", "AUTHORED", "post")
PUBLISHED = ("brand", "PUBLISHED", "post")
ABOUT = ("topic", "rev_ABOUT", "post")
SIMILAR_TOPIC = ("topic", "SIMILAR_TO", "topic")


def to_heterograph(evidence: Evidence) -> HeteroData:
    """Users and posts carry each feature block under its own name, and their main blocks joined as `x`."""
    people, items, graph = evidence.people, evidence.items, HeteroData()
    brands = items.brand.max(initial=-1) + 1
    for node, table, blocks in (
        ("user", people.profiles, ("lsa", "lexicon", "image", "stated", "pers")),
        ("post", items, ("lsa", "lexicon", "image")),
    ):
        graph[node].x = torch.from_numpy(table.dense)
        for block in blocks:
            graph[node][block] = torch.from_numpy(getattr(table, block))
    graph["brand"].num_nodes, graph["topic"].num_nodes = int(brands), items.topics.shape[1]
    for edge, by_target in {
        LIKED: people.liked,
        WROTE: people.wrote,
        INTERESTED_IN: people.profiles.interests,
        SIMILAR_USER: evidence.similar_users,
        AUTHORED: one_hot(items.author, len(people)),
        PUBLISHED: one_hot(items.brand, brands),
        ABOUT: items.topics,
        SIMILAR_TOPIC: evidence.similar_topics,
    }.items():
        graph[edge].edge_index = edge_index(by_target)
        graph[edge].edge_weight = torch.from_numpy(by_target.data.astype(np.float32))
    return graph


def edge_index(by_target: Sparse) -> torch.Tensor:
    """(2, edges) sources and targets, from a (targets, sources) matrix."""
    return torch.from_numpy(np.stack([by_target.indices, entry_rows(by_target)], dtype=np.int64))


def to_matrix(graph: HeteroData, kind: EdgeType) -> Sparse:
    """The (targets, sources) weights of one edge type."""
    sources, targets = graph[kind].edge_index.cpu().numpy()
    shape = graph[kind[2]].num_nodes, graph[kind[0]].num_nodes
    return links(targets, sources, shape, graph[kind].edge_weight.cpu().numpy())
