"""The baselines that know a user by id and a post by its content."""

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphsvc.ranking.evidence import Evidence
from graphsvc_gnn.baselines.by_id import ById
from graphsvc_gnn.export import array
from graphsvc_gnn.heterograph import LIKED
from graphsvc_gnn.pairwise import Towers, fit_pairwise
from graphsvc_gnn.persic import DIMENSIONS, DROPOUT, Tower, post_features

PCD_ASSOCIATIONS, PCD_DIMENSIONS = 128, 256
PCD_MARGIN = 0.3
PCD_SPARSITY = 1e-4


class IdTowers(Towers[ById]):
    def __init__(self, graph: HeteroData, width: int) -> None:
        super().__init__()
        # A constant column keeps the layers defined when posts have no content at all.
        self.content = nn.functional.pad(post_features(graph), (0, 1), value=0.1)
        self.table = nn.Embedding(graph["user"].num_nodes, width)
        nn.init.normal_(self.table.weight, std=0.01)
        post, user = graph[LIKED].edge_index
        self.likers, self.likes = user.unique(), array(post.bincount(minlength=len(self.content)))

    @torch.no_grad()
    def export(self) -> ById:
        every_post = torch.arange(len(self.content), device=self.content.device)
        self.eval()
        users, posts = array(self.users(self.likers, every_post[:0])), array(self.posts(every_post))
        self.train()
        return ById(array(self.likers), np.arange(len(posts)), lambda places: users[places] @ posts.T, self.likes)


class OneHotTowers(IdTowers):
    """PersiC with a user's id in place of their features: the first row of its Table 3."""

    def __init__(self, graph: HeteroData) -> None:
        super().__init__(graph, DIMENSIONS)
        self.post_layer = Tower(self.content.shape[1], DIMENSIONS)

    def users(self, user: Tensor, target: Tensor) -> Tensor:
        return nn.functional.dropout(self.table(user), DROPOUT, self.training)

    def posts(self, post: Tensor) -> Tensor:
        return self.post_layer(self.content[post])


class PcdTowers(IdTowers):
    """Gelli et al. 2018 with users for brands: each is a sparse mix of associations, scored by cosine."""

    def __init__(self, graph: HeteroData) -> None:
        super().__init__(graph, PCD_ASSOCIATIONS)
        self.associations = nn.Linear(PCD_ASSOCIATIONS, PCD_DIMENSIONS, bias=False)
        self.post_layers = nn.Sequential(
            nn.Linear(self.content.shape[1], DIMENSIONS),
            nn.LeakyReLU(),
            nn.Linear(DIMENSIONS, PCD_DIMENSIONS),
            nn.LeakyReLU(),
        )

    def users(self, user: Tensor, target: Tensor) -> Tensor:
        return nn.functional.normalize(self.associations(self.table(user)))

    def posts(self, post: Tensor) -> Tensor:
        return nn.functional.normalize(self.post_layers(self.content[post]))

    def loss(self, margin: Tensor, user: Tensor) -> Tensor:
        return (PCD_MARGIN - margin).relu() + PCD_SPARSITY * self.table(user).abs().sum(1, keepdim=True)


def train_one_hot(evidence: Evidence, seed: int = 0) -> ById:
    return fit_pairwise(evidence, OneHotTowers, seed)


def train_pcd(evidence: Evidence, seed: int = 0) -> ById:
    return fit_pairwise(evidence, PcdTowers, seed)
