"""Trains the `graph` model with a softmax loss: each step hides some of a user's likes, then asks for them."""

import copy
from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np
import torch

from graphsvc.domain.matrices import Sparse, entry_rows, links
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.towers import GraphTowers
from graphsvc_gnn import heterograph as edge
from graphsvc_gnn.device import device, repeatable
from graphsvc_gnn.graph_model import GraphModel
from graphsvc_gnn.sampling import Sampler

BATCH_USERS = 256
NEGATIVES = 1024
TARGET_SHARE = 0.2
AS_NEWCOMER = 0.08  # how often a user is shown with no likes at all
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.3
ROUND = 40  # steps between looks at validation
PATIENCE = 2
AVERAGED_STEPS = 100


@repeatable()
def train_graph(evidence: Evidence, rounds: int, seed: int) -> GraphModel:
    return next(islice(_rounds(evidence, seed), rounds - 1, None))


@repeatable()
def stop_early(evidence: Evidence, judge: Callable[[GraphTowers], float], seed: int) -> tuple[GraphTowers, int]:
    """The model that `judge` likes best, and how many rounds it took."""
    most = int(np.clip(len(evidence.likes) // 50_000, 12, 60))
    best: tuple[float, GraphTowers, int] | None = None
    for done, model in enumerate(islice(_rounds(evidence, seed), most), 1):
        towers = model.export()
        score = judge(towers)
        if best is None or score > best[0]:
            best = score, towers, done
        elif done - best[2] >= PATIENCE:
            break
    assert best is not None
    return best[1:]


def _rounds(evidence: Evidence, seed: int) -> Iterator[GraphModel]:
    """After each round, the running average of the weights, which is steadier than the last step."""
    torch.manual_seed(seed)
    rng, where = np.random.default_rng(seed), device()
    graph = edge.to_heterograph(evidence)
    sampler = Sampler(graph)
    model = GraphModel(graph.to(where)).to(where)
    average = copy.deepcopy(model, {id(graph): graph}).eval().requires_grad_(False)
    decayed = [weight for weight in model.parameters() if weight.dim() > 1]
    others = [weight for weight in model.parameters() if weight.dim() == 1]
    groups = [{"params": decayed, "weight_decay": WEIGHT_DECAY}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    batches = _Batches(sampler, rng)
    pairs = list(zip(average.parameters(), model.parameters(), strict=True))
    for step in count(1):
        optimiser.zero_grad()
        batches.loss(model, where).backward()
        optimiser.step()
        for mean, latest in pairs:
            mean.lerp_(latest.detach(), max(1 / AVERAGED_STEPS, 2 / (step + 1)))
        if step % ROUND == 0:
            yield average


class _Batches:
    def __init__(self, sampler: Sampler, rng: np.random.Generator) -> None:
        self.sampler, self.rng = sampler, rng
        self.liked, self.wrote = sampler.by_target[edge.LIKED], sampler.by_target[edge.WROTE]
        weight = np.sqrt(np.diff(self.liked.indptr))
        self.user_odds = np.cumsum(weight) / weight.sum()
        # A post that nobody liked may simply be new, so it teaches nothing as a negative.
        self.negatives = np.unique(self.liked.indices)
        drawn_by_user = (self.liked + self.wrote).T @ (weight / weight.sum())
        missed = (1 - min(NEGATIVES / len(self.negatives), 1)) * np.exp(-BATCH_USERS * drawn_by_user)
        # The log-Q correction: popular posts are in more subgraphs than their share.
        self.log_odds = np.log(np.maximum(1 - missed, 1e-6)).astype(np.float32)
        self.log_odds[self.liked.sum(axis=0) == 0] = 1e4

    def loss(self, model: GraphModel, device: torch.device) -> torch.Tensor:
        rng = self.rng
        users = np.searchsorted(self.user_odds, rng.random(BATCH_USERS), side="right")
        liked = self.liked[users]
        owner, is_target = entry_rows(liked), self._targets(liked)
        negatives = rng.choice(self.negatives, min(NEGATIVES, len(self.negatives)), replace=False)
        posts = np.unique(np.concatenate([liked.indices, self.wrote[users].indices, negatives]))
        shown = links(owner[~is_target], liked.indices[~is_target], liked.shape)

        def tensor(values: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(values).to(device)

        scores = model(tensor(users), tensor(posts), self.sampler.subgraph(users, posts, shown, device))
        column = np.searchsorted(posts, liked.indices)
        offsets = np.tile(-self.log_odds[posts], (len(users), 1))
        offsets[owner[~is_target], column[~is_target]] = -1e4
        chances = torch.log_softmax(scores + tensor(offsets), dim=1)
        owner, column = owner[is_target], column[is_target]
        share = (1 / np.bincount(owner)[owner]).astype(np.float32)
        return -(chances[tensor(owner), tensor(column)] * tensor(share)).sum() / len(users)

    def _targets(self, liked: Sparse) -> np.ndarray:
        counts = np.diff(liked.indptr)
        share = np.where(self.rng.random(len(counts)) < AS_NEWCOMER, 1, TARGET_SHARE)
        is_target = self.rng.random(liked.nnz) < np.repeat(share, counts)
        is_target[liked.indptr[:-1] + self.rng.integers(counts)] = True
        return is_target
