"""The `graph` model: messages flow from topics, brands and authors to posts, and from posts to users.

No user has an embedding of their own, so new users are served; post ids drop out in training, so new posts are.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.data import HeteroData
from torch_geometric.nn import SimpleConv

from graphsvc.ranking.towers import GraphTowers
from graphsvc_gnn import heterograph as edge
from graphsvc_gnn.export import array, dense
from graphsvc_gnn.heterograph import EdgeType
from graphsvc_gnn.sampling import Edges

WIDTH = 64
DROPOUT = 0.15
ID_DROPOUT = 0.3
TO_POSTS = (edge.AUTHORED, edge.PUBLISHED, edge.ABOUT)
TO_USERS = (edge.LIKED, edge.WROTE, edge.INTERESTED_IN, edge.SIMILAR_USER)


class GraphModel(nn.Module):
    def __init__(self, graph: HeteroData) -> None:
        super().__init__()
        posts = graph["post"].num_nodes
        likes = torch.bincount(graph[edge.LIKED].edge_index[0], minlength=posts).float()
        self.graph = graph
        self.likes: Tensor
        self.register_buffer("likes", likes)
        self.post_ids = _embedding(posts)
        self.post_bias = nn.Parameter(torch.log((likes + 0.5) / (likes[likes > 0].mean() + 0.5)))
        self.brands = _embedding(graph["brand"].num_nodes)
        self.topics = _embedding(graph["topic"].num_nodes)
        self.profile = nn.Linear(graph["user"].x.shape[1], WIDTH)
        self.content = nn.Linear(graph["post"].x.shape[1], WIDTH)
        self.between_topics = SimpleConv("mean")
        self.gather = SimpleConv("sum")
        self.post_mix = nn.Linear(len(TO_POSTS) * WIDTH, WIDTH)
        self.user_mix = nn.Linear(len(TO_USERS) * WIDTH, WIDTH)
        self.user_hidden = nn.Linear(WIDTH, 2 * WIDTH)
        self.user_out = nn.Linear(2 * WIDTH, WIDTH)
        with torch.no_grad():
            self.user_mix.weight[:, :WIDTH] += torch.eye(WIDTH)  # a user starts out as the posts that they like
            # An input that no training user has must not be noise for the first newcomer who has it.
            self.user_mix.weight[:, WIDTH:] = 0
            self.profile.weight.zero_()

    def forward(self, users: Tensor, posts: Tensor, edges: dict[EdgeType, Edges]) -> Tensor:
        """(users, posts) scores. Edges come from `Sampler.subgraph`."""
        topics, features = self.topic_vectors(), self.graph["user"].x
        authors = self.profile(features[edges[edge.AUTHORED].sources])
        messages = self._convolve(TO_POSTS, edges, len(posts), user=authors, brand=self.brands, topic=topics)
        has_id = (self.likes[posts] > 0).float()
        if self.training:
            has_id = has_id * (torch.rand_like(has_id) > ID_DROPOUT)
        post_vectors = self.content(self.graph["post"].x[posts]) + self.post_mix(messages)
        post_vectors = post_vectors + self.post_ids[posts] * has_id[:, None]

        similar = features[edges[edge.SIMILAR_USER].sources] @ self.profile.weight.T
        messages = self._convolve(TO_USERS, edges, len(users), post=post_vectors, topic=topics, user=similar)
        mixed = self.profile(self._drop(features[users])) + self.user_mix(self._drop(messages))
        user_vectors = mixed + self.user_out(self._drop(functional.relu(self.user_hidden(mixed))))
        bias = self.post_bias[posts] * has_id if self.training else self.post_bias[posts]
        return torch.addmm(bias, user_vectors, post_vectors.T)

    def topic_vectors(self) -> Tensor:
        return self.topics + self.between_topics(self.topics, self.graph[edge.SIMILAR_TOPIC].edge_index)

    def export(self) -> GraphTowers:
        layers = self.profile, self.content, self.post_mix, self.user_mix, self.user_hidden, self.user_out
        return GraphTowers(
            array(self.post_ids * (self.likes > 0)[:, None]),
            array(self.post_bias),
            array(self.brands),
            array(self.topic_vectors()),
            *map(dense, layers),
        )

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, DROPOUT, self.training)

    def _convolve(
        self, kinds: tuple[EdgeType, ...], edges: dict[EdgeType, Edges], targets: int, **nodes: Tensor
    ) -> Tensor:
        """Each edge type's weighted sum, side by side."""
        sums = []
        for kind in kinds:
            sources, (index, weight, _) = nodes[kind[0]], edges[kind]
            sums.append(self.gather((sources, None), index, weight, (len(sources), targets)))
        return torch.cat(sums, dim=1)


def _embedding(rows: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, WIDTH) * 0.01)
