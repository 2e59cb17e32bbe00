"""Text into term counts: the first step of tf-idf, LSA and the lexicon."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.domain.workers import IN_PROCESS, Workers, chunked

LINK = re.compile(r"https?://\S+|www\.\S+")
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(r"\w+")
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
CHUNK = 20_000


def tokens(text: str) -> list[str]:
    """Lower-case words without links. Scripts that use no spaces give overlapping pairs of characters."""
    text = text.lower()
    if "://" in text or "www." in text:
        text = LINK.sub(" ", text)
    if not text.isascii():
        text = UNSPACED_RUN.sub(_pairs, text)
    return WORD.findall(text)


def count_known(texts: Sequence[str], terms: Vocabulary) -> Sparse:
    """(texts, terms) counts, ignoring other words."""
    words = [tokens(text) for text in texts]
    return _counts(words, terms.rows(chain.from_iterable(words)), len(terms))


def count_terms(texts: Sequence[str], workers: Workers = IN_PROCESS) -> tuple[Vocabulary, Sparse]:
    """Every term, sorted, and the (texts, terms) counts."""
    import scipy.sparse as sp

    parts = list(workers.map(_count_chunk, chunked(texts, CHUNK) or [[]]))
    terms = Vocabulary(sorted(set(chain.from_iterable(own for own, _ in parts))))
    blocks = [
        Sparse((counts.data, terms.rows(own)[counts.indices], counts.indptr), (counts.shape[0], len(terms)))
        for own, counts in parts
    ]
    return terms, sp.vstack(blocks, format="csr")


def _count_chunk(texts: Sequence[str]) -> tuple[list[str], Sparse]:
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    words = [tokens(text) for text in texts]
    found = np.fromiter(map(columns.__getitem__, chain.from_iterable(words)), np.int32)
    return list(columns), _counts(words, found, len(columns))


def _counts(words: list[list[str]], columns: np.ndarray, width: int) -> Sparse:
    rows = np.repeat(np.arange(len(words)), [len(text) for text in words])
    return links(rows, columns, (len(words), width))


def _pairs(run: re.Match[str]) -> str:
    text = run.group()
    return f" {' '.join(text[start : start + 2] for start in range(max(len(text) - 1, 1)))} "
