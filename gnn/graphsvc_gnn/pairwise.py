"""Trains two towers on (user, liked post, other post) triples, as in the PersiC paper's section 4.3."""

import logging
import math
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphsvc.domain.matrices import links
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker
from graphsvc.ranking.splits import Task
from graphsvc.ranking.validation import task_ndcg
from graphsvc_gnn.device import device, repeatable
from graphsvc_gnn.heterograph import LIKED, to_heterograph

log = logging.getLogger(__name__)
R = TypeVar("R", bound=Ranker, covariant=True)
EPOCHS = 30
NEGATIVES = 20
# A batch draws its negatives from one uniform pool, so the post tower need not run for each triple.
POOL = 256
MIN_BATCH, MAX_BATCH, BATCHES_PER_EPOCH = 64, 1024, 32
HELD_SHARE, MIN_HELD, MAX_HELD = 0.08, 20, 3000
CHECK_DEPTH = 100  # nDCG this deep is steadier than at 10
CHECK_STEPS, PATIENCE = 64, 3


class Towers(nn.Module, Generic[R]):
    """A user's score for a post is the dot product of their vectors."""

    learning_rate = 3e-3
    penalty = 1e-5

    def users(self, user: Tensor, target: Tensor) -> Tensor:
        """Vectors that owe nothing to each user's like of `target`."""
        raise NotImplementedError

    def posts(self, post: Tensor) -> Tensor:
        raise NotImplementedError

    def export(self) -> R:
        """A torch-free copy of the present weights."""
        raise NotImplementedError

    def loss(self, margin: Tensor, user: Tensor) -> Tensor:
        """BPR, for each liked post's lead over a negative. The paper prints it with the wrong sign."""
        return nn.functional.softplus(-margin)


@repeatable()
def fit_pairwise(evidence: Evidence, build: Callable[[HeteroData], Towers[R]], seed: int) -> R:
    """Returns the weights that did best on likes held out of `evidence`; the last, if it has too few."""
    rng = np.random.default_rng(seed)
    inner, task = _hold_out(evidence, rng)
    graph = to_heterograph(inner).to(device())
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        towers = build(graph).to(device())
        best, best_score, waited = towers.export(), -math.inf, 0
        for ranker in _checkpoints(towers, graph):
            if task is None:
                best = ranker
                continue
            score = task_ndcg(ranker.scorer(inner.items), inner, task, CHECK_DEPTH).mean()
            log.debug("%s: nDCG@%d %.4f on held-out likes", type(towers).__name__, CHECK_DEPTH, score)
            if score > best_score:
                best, best_score, waited = ranker, score, 0
            elif (waited := waited + 1) == PATIENCE:
                break
    return best


def _hold_out(evidence: Evidence, rng: np.random.Generator) -> tuple[Evidence, Task | None]:
    likes, posts = evidence.likes, evidence.shape[1]
    count = min(int(len(likes) * HELD_SHARE), MAX_HELD)
    if count < MIN_HELD:
        return evidence, None
    hidden = rng.permutation(len(likes)) < count
    users, rows = np.unique(likes.user[hidden], return_inverse=True)
    wanted = links(rows, likes.post[hidden], (len(users), posts))
    task = Task("held-out", users, wanted, np.ones(posts, bool), np.full(len(users), np.inf))
    return evidence.without_likes(hidden), task


def _checkpoints(towers: Towers[R], graph: HeteroData) -> Iterator[R]:
    post, user = graph[LIKED].edge_index
    if not len(user):
        return
    posts = graph["post"].num_nodes
    liked = (user * posts + post).sort().values
    size = min(max(len(user) // BATCHES_PER_EPOCH, MIN_BATCH), MAX_BATCH)
    per_epoch = math.ceil(len(user) / size)
    interval = max(min(CHECK_STEPS, 2 * per_epoch), per_epoch // 2)
    optimiser = torch.optim.Adam(towers.parameters(), towers.learning_rate, weight_decay=towers.penalty, fused=True)
    batches = (batch for _ in range(EPOCHS) for batch in torch.randperm(len(user)).split(size))
    for step, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        _batch_loss(towers, user[batch], post[batch], liked, posts).backward()
        optimiser.step()
        if step % interval == 0 or step == EPOCHS * per_epoch:
            yield towers.export()


def _batch_loss(towers: Towers, user: Tensor, post: Tensor, liked: Tensor, posts: int) -> Tensor:
    """`liked` holds every like as `user * posts + post`, sorted; a negative that is among them is dropped."""
    pool = torch.randint(posts, (POOL,), device=user.device)
    drawn = torch.randint(POOL, (len(user), NEGATIVES), device=user.device)
    pairs = user[:, None] * posts + pool[drawn]
    negative = liked[torch.searchsorted(liked, pairs).clamp(max=len(liked) - 1)] != pairs
    vectors = towers.users(user, post)
    margin = (vectors * towers.posts(post)).sum(1, keepdim=True)
    margin = margin - (vectors @ towers.posts(pool).T).gather(1, drawn)
    return (towers.loss(margin, user) * negative).mean()
