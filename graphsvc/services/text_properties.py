"""Writes text features onto the graph's nodes, for analysts."""

import numpy as np

from graphsvc.domain.matrices import keep_top, row_lists
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.domain.workers import chunked
from graphsvc.store.graph import Graph
from graphsvc.text.encoder import TextFeatures

BATCH = 1000
TERMS = 20


def write_text_properties(graph: Graph, kind: str, ids: Vocabulary, text: TextFeatures, terms: Vocabulary) -> None:
    """`kind` is `users` or `posts`. Of tf-idf, a node gets its strongest terms and their weights."""
    rows = np.flatnonzero(np.diff(text.words.indptr)).tolist()
    if kind == "users":
        stale = set(graph.read("features/featured_users")[0]["ids"]) - {ids[row] for row in rows}
        for batch in chunked(sorted(stale), BATCH):
            graph.write("features/clear_users", ids=batch)
    for batch in chunked(rows, BATCH):
        words = keep_top(text.words[batch], TERMS)
        graph.write(
            f"features/{kind}",
            ids=[ids[row] for row in batch],
            lsa=text.lsa[batch].tolist(),
            lexicon=text.lexicon[batch].tolist() if kind == "users" else None,
            terms=[[terms[term] for term in own] for own in row_lists(words)],
            weights=[own.tolist() for own in np.split(words.data, words.indptr[1:-1])],
        )
