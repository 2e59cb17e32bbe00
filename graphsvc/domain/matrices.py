"""Small array routines that all the models share."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp

Sparse: TypeAlias = sp.csr_array
BLOCK_CELLS = 2**22


def links(rows: Any, columns: Any, shape: tuple[int, int], weights: Any = 1.0) -> Sparse:
    """A float32 matrix from (row, column) pairs. Pairs with a negative end are dropped; repeats add up."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    known = (rows >= 0) & (columns >= 0)
    values = np.broadcast_to(np.asarray(weights, np.float32), rows.shape)
    return Sparse((values[known], (rows[known], columns[known])), shape=shape)


def one_hot(codes: np.ndarray, width: int) -> Sparse:
    """A row for each code; a negative code gives an empty row."""
    return links(np.arange(len(codes)), codes, (len(codes), width))


def from_lists(lists: Sequence[Sequence[int]], width: int) -> Sparse:
    """A row of ones for each list of distinct columns."""
    indptr = np.array([0, *accumulate(map(len, lists))], np.int32)
    columns = np.fromiter(chain.from_iterable(lists), np.int32)
    return Sparse((np.ones(len(columns), np.float32), columns, indptr), shape=(len(lists), width))


def entry_rows(matrix: Sparse) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def row_lists(matrix: Sparse) -> list[np.ndarray]:
    """The columns stored in each row."""
    return np.split(matrix.indices, matrix.indptr[1:-1])


def with_values(matrix: Sparse, values: np.ndarray) -> Sparse:
    return Sparse((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows(matrix: Sparse, factors: np.ndarray) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def unit_rows(matrix: Any) -> Any:
    """Each row of a dense or sparse matrix at length one. Empty rows stay empty."""
    if isinstance(matrix, np.ndarray):
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    squares = np.bincount(entry_rows(matrix), matrix.data**2, matrix.shape[0])
    return scale_rows(matrix, 1 / np.maximum(np.sqrt(squares), 1e-12))


def mean_rows(matrix: Sparse) -> Sparse:
    """Each row summing to one, so that a product with it is a weighted mean."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-12))


def top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's k highest scores, best first."""
    width = scores.shape[1]
    if k >= width:
        return np.argsort(-scores, axis=1, kind="stable")
    best = np.sort(np.argpartition(scores, width - k, axis=1)[:, width - k :], axis=1)
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1)


def keep_top(matrix: Sparse, k: int) -> Sparse:
    """Only the k largest stored entries of each row."""
    keep = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(np.diff(matrix.indptr) > k):
        start, end = matrix.indptr[row : row + 2]
        keep[start + np.argpartition(matrix.data[start:end], -k)[:-k]] = False
    return links(entry_rows(matrix)[keep], matrix.indices[keep], matrix.shape, matrix.data[keep])


def row_blocks(rows: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of rows, each small enough that a dense (rows, width) block stays within `cells`."""
    step = max(1, cells // max(width, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))
