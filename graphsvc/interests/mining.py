"""From the topics that someone's posts mention to the few that they are about."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, row_blocks, scale_rows, with_values
from graphsvc.interests.matcher import Matcher

USER_TOPICS, POST_TOPICS = 10, 5
TAG_EVIDENCE = 2.0  # a tag says as much as a few mentions
SHORTLIST = 30  # topics of a document that are weighed against its themes
DOMINANT_THEMES = 5
ROUNDS = 5
LEAST_WEIGHT = 0.1  # of a document's strongest topic


@dataclass(frozen=True)
class Miner:
    matcher: Matcher
    themes: np.ndarray  # (topics, LDA themes): the chance of each topic in each theme
    quality: np.ndarray  # how much a mention of each topic says

    def weigh(self, evidence: Sparse, k: int) -> Sparse:
        """(documents, topics): the k strongest of each row, weighted on 0 to 1.

        A topic counts in full if the document's dominant LDA themes explain it, and less if it is a stray.
        """
        strength = with_values(evidence, np.log1p(evidence.data) * self.quality[evidence.indices])
        strength = keep_top(entries(strength, strength.data > 0), SHORTLIST)
        blocks = row_blocks(strength.shape[0], SHORTLIST * self.themes.shape[1])
        fits = [np.zeros(0), *(self._fit(strength[block]) for block in blocks)]
        weights = relative(keep_top(with_values(strength, strength.data * np.concatenate(fits)), k))
        return entries(weights, weights.data >= LEAST_WEIGHT)

    def _fit(self, documents: Sparse) -> np.ndarray:
        """For each entry, how well its document's dominant themes explain it, on 1/3 to 1."""
        rows, chances = entry_rows(documents), self.themes[documents.indices]
        by_row = Sparse(
            (documents.data, np.arange(documents.nnz), documents.indptr), (documents.shape[0], documents.nnz)
        )
        affinity = shares = _shares(chances)
        for _ in range(ROUNDS):  # LDA's inference by EM, for all the documents at once
            mixture = _shares(by_row @ shares)
            shares = _shares(chances * mixture[rows])
        cut = np.sort(mixture, axis=1)[:, -DOMINANT_THEMES:][:, :1]
        dominant = mixture * (mixture >= cut) / np.maximum(mixture.max(axis=1, keepdims=True), 1e-12)
        return (1 + 2 * np.einsum("ij,ij->i", affinity, dominant[rows])) / 3


def entries(matrix: Sparse, keep: np.ndarray) -> Sparse:
    """Only the marked stored entries."""
    return links(entry_rows(matrix)[keep], matrix.indices[keep], matrix.shape, matrix.data[keep])


def relative(weights: Sparse) -> Sparse:
    """Each row's positive entries, over the largest of them."""
    weights = entries(weights, weights.data > 0)
    largest = np.full(weights.shape[0], 1e-30, np.float32)
    np.maximum.at(largest, entry_rows(weights), weights.data)
    return scale_rows(weights, 1 / largest)


def joined(stated: Sparse, mined: Sparse) -> Sparse:
    """Declared interests or tags, and the mined topics that add to them."""
    return sp.csr_array(relative(stated) + without(mined, stated), dtype=np.float32)


def without(matrix: Sparse, other: Sparse) -> Sparse:
    """`matrix`, less the entries that `other` has too."""
    width = np.int64(matrix.shape[1])
    own, others = (entry_rows(each) * width + each.indices for each in (matrix, other))
    return entries(matrix, ~np.isin(own, others))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / np.maximum(values.sum(axis=1, keepdims=True), 1e-20)
