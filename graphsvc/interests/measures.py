"""The paper's measures of predicted labels against known ones (its Eq. 5 and Table 10)."""

import numpy as np

from graphsvc.domain.matrices import Sparse

LABEL_MEASURES = ("Precision", "Recall", "F1", "Jaccard", "Hamming loss")


def label_measures(predicted: Sparse, known: Sparse) -> list[float]:
    """Over all users and the labels that either side uses. The paper calls Jaccard accuracy."""
    predicted, known = predicted > 0, known > 0
    right, either = (predicted * known).nnz, predicted + known
    cells = known.shape[0] * len(np.unique(either.indices))
    return [
        right / max(predicted.nnz, 1),
        right / max(known.nnz, 1),
        2 * right / max(predicted.nnz + known.nnz, 1),
        right / max(either.nnz, 1),
        (either.nnz - right) / max(cells, 1),
    ]
