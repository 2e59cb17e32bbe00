"""The baselines that see likes alone, from the Cornac library."""

from importlib import import_module
from typing import Any

import numpy as np

from graphsvc.domain.errors import MissingExtra
from graphsvc.ranking.evidence import Evidence
from graphsvc_gnn.baselines.by_id import ById

BIVAE_MIN_EPOCHS, BIVAE_MAX_EPOCHS = 20, 100
BIVAE_CELLS = 5 * 10**9  # an epoch visits every (user, post) pair, so a large matrix gets fewer epochs


def require_cornac() -> Any:
    try:
        return import_module("cornac")
    except ModuleNotFoundError as error:
        raise MissingExtra("baselines", "Comparing with mf, neucf or bivae") from error


def train_mf(evidence: Evidence, seed: int = 0) -> ById:
    """A factorisation machine over one-hot users and posts, which is biased MF, with the BPR loss."""
    return _fit(require_cornac().models.BPR(k=64, max_iter=100, learning_rate=0.05, seed=seed), evidence, seed)


def train_neucf(evidence: Evidence, seed: int = 0) -> ById:
    """He et al. 2017, at Cornac's defaults. Few likes get smaller batches, or it would take too few steps."""
    batch = int(np.clip(len(evidence.likes) // 64, 16, 256))
    model = require_cornac().models.NeuMF(batch_size=batch, backend="pytorch", verbose=False, seed=seed)
    return _fit(model, evidence, seed)


def train_bivae(evidence: Evidence, seed: int = 0) -> ById:
    """Truong et al. 2021, with the Bernoulli likelihood that the PersiC paper chose."""
    cells = len(np.unique(evidence.likes.user)) * len(np.unique(evidence.likes.post))
    epochs = int(np.clip(BIVAE_CELLS // max(cells, 1), BIVAE_MIN_EPOCHS, BIVAE_MAX_EPOCHS))
    model = require_cornac().models.BiVAECF(
        k=50, encoder_structure=[100], likelihood="bern", n_epochs=epochs, batch_size=128, seed=seed
    )
    return _fit(model, evidence, seed)


def _fit(model: Any, evidence: Evidence, seed: int) -> ById:
    likes = evidence.likes
    posts, post, counts = np.unique(likes.post, return_inverse=True, return_counts=True)
    # Cornac would search for ever for a negative of someone who liked every post.
    choosy = np.bincount(likes.user)[likes.user] < len(posts)
    users, user = np.unique(likes.user[choosy], return_inverse=True)
    if len(users):
        ids = [{row: row for row in range(len(rows))} for rows in (users, posts)]
        triples = user.astype(np.int64), post[choosy].astype(np.int64), np.ones(len(user))
        model.fit(require_cornac().data.Dataset(len(users), len(posts), *ids, triples, seed=seed))
    return ById(users, posts, lambda places: np.vstack([model.score(int(place)) for place in places]), counts)
