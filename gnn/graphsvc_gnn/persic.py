"""PersiC (Yang et al. 2022, section 4): a user tower and a post tower over content and personality."""

import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphsvc.domain.errors import BadInput
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.layers import Dense
from graphsvc.ranking.persic import POST_BLOCKS, STATED_PERSONALITY, USER_BLOCKS, Persic, Views
from graphsvc_gnn.export import array
from graphsvc_gnn.heterograph import LIKED, to_matrix
from graphsvc_gnn.pairwise import Towers, fit_pairwise

DIMENSIONS = 512
DROPOUT = 0.3
EVERY_VIEW = Views()


class Tower(nn.Module):
    """A linear layer with ReLU and dropout. Its input may have no columns, which nn.Linear warns about."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * 0.05)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, features: Tensor) -> Tensor:
        active = torch.addmm(self.bias, features, self.weight).relu()
        if not self.training:
            return active
        # Several times faster on a CPU than nn.Dropout's Bernoulli draws.
        return active * (torch.rand_like(active).ge_(DROPOUT) / (1 - DROPOUT))

    def export(self) -> Dense:
        return Dense(array(self.weight), array(self.bias))


def post_features(graph: HeteroData) -> Tensor:
    return torch.cat([graph["post"][block] for block in POST_BLOCKS], 1)


class PersicTowers(Towers[Persic]):
    def __init__(self, graph: HeteroData, views: Views = EVERY_VIEW) -> None:
        super().__init__()
        users, posts = graph["user"], graph["post"]
        liked = to_matrix(graph, LIKED)  # SciPy's, as torch's sparse product on a GPU differs from run to run
        personality = torch.cat([users.stated[:, STATED_PERSONALITY], users.pers], 1)
        self.views, self.content = views, post_features(graph)
        self.own = [users[block] for block in USER_BLOCKS if views.posts]
        self.likeable = [posts[block].float() for block in USER_BLOCKS if views.likes]
        self.liked_sums = [block.new_tensor(liked @ array(block)) for block in self.likeable]
        self.personality = personality if views.personality else personality[:, :0]
        inputs = sum(block.shape[1] for block in self.own + self.likeable)
        self.user_layer = Tower(inputs, DIMENSIONS - self.personality.shape[1])
        self.post_layer = Tower(self.content.shape[1], DIMENSIONS)

    def users(self, user: Tensor, target: Tensor) -> Tensor:
        others = [
            nn.functional.normalize(sums[user] - block[target])
            for sums, block in zip(self.liked_sums, self.likeable, strict=True)
        ]
        fused = self.user_layer(torch.cat([block[user].float() for block in self.own] + others, 1))
        return torch.cat([fused, self.personality[user]], 1)

    def posts(self, post: Tensor) -> Tensor:
        return self.post_layer(self.content[post])

    def export(self) -> Persic:
        return Persic(self.views, self.user_layer.export(), self.post_layer.export())


def train_persic(evidence: Evidence, seed: int = 0, views: Views = EVERY_VIEW) -> Persic:
    if not (views.posts or views.likes):
        raise BadInput("PersiC needs a user's posts or their likes: turn one of the two views on.")
    return fit_pairwise(evidence, lambda graph: PersicTowers(graph, views), seed)
