"""Sparse products for small batches, where SciPy's general ones spend most of their time on bookkeeping."""

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows

FEW_ENTRIES = 8000  # past this, SciPy's faster loops repay its bookkeeping


def entries_of(matrix: Sparse, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the entries of these rows are stored, one row after another, and how many each row has."""
    starts = matrix.indptr[rows]
    counts = matrix.indptr[rows + 1] - starts
    shifts = np.repeat(starts - np.cumsum(counts) + counts, counts)
    return shifts + np.arange(len(shifts)), counts


def rows_of(matrix: Sparse, rows: np.ndarray) -> Sparse:
    """`matrix[rows]`"""
    places, counts = entries_of(matrix, rows)
    starts = np.zeros(len(rows) + 1, matrix.indptr.dtype)
    np.cumsum(counts, out=starts[1:])
    return Sparse((matrix.data[places], matrix.indices[places], starts), shape=(len(rows), matrix.shape[1]))


def spread(weights: Sparse, matrix: Sparse) -> np.ndarray:
    """`weights @ matrix`, dense."""
    shape = weights.shape[0], matrix.shape[1]
    if weights.nnz * matrix.nnz > FEW_ENTRIES * matrix.shape[0]:
        rows = matrix[weights.indices]
        rows.data *= np.repeat(weights.data, np.diff(rows.indptr))
        return Sparse((rows.data, rows.indices, rows.indptr[weights.indptr]), shape=shape).toarray()
    places, counts = entries_of(matrix, weights.indices)
    cells = matrix.indices[places] + np.repeat(entry_rows(weights) * shape[1], counts)
    out = np.zeros(shape, np.float32)
    np.add.at(out.reshape(-1), cells, matrix.data[places] * np.repeat(weights.data, counts))
    return out


class Picked:
    """Some rows of a sparse matrix for each person: `rows` is (people, picks)."""

    def __init__(self, matrix: Sparse, rows: np.ndarray) -> None:
        places, counts = entries_of(matrix, rows.ravel())
        self._shape, self._values = rows.shape, matrix.data[places]
        self._pick = np.repeat(np.arange(rows.size), counts)
        first_cell = np.arange(len(rows)) * matrix.shape[1]
        self._cells = np.repeat(first_cell, counts.reshape(rows.shape).sum(axis=1)) + matrix.indices[places]

    def dot(self, vectors: np.ndarray) -> np.ndarray:
        """(people, picks): each picked row times its person's dense vector."""
        products = vectors.ravel()[self._cells] * self._values
        return np.bincount(self._pick, products, self._shape[0] * self._shape[1]).reshape(self._shape)
