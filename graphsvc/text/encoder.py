"""The fitted text features of the PersiC paper's section 3.2: tf-idf, LSA and lexicon."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.domain.matrices import Sparse, unit_rows, with_values
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.text.sentences import sentence_encoder
from graphsvc.text.terms import count_known


@dataclass(frozen=True)
class TextFeatures:
    """A row for each text. Rows have length one, or zero where there is nothing to go on."""

    words: Sparse
    lsa: np.ndarray
    lexicon: np.ndarray


@dataclass(frozen=True)
class TextEncoder:
    terms: Vocabulary
    idf: np.ndarray  # zero for stop words, which only the lexicon counts
    projection: np.ndarray  # (terms, LSA dimensions)
    categories: Sparse  # (terms, lexicon categories)
    sentence_model: str | None
    meaning_mean: np.ndarray
    meaning_axes: np.ndarray  # the catalogue's principal axes in the sentence encoder's space

    def encode(self, texts: Sequence[str]) -> TextFeatures:
        counts = count_known(texts, self.terms)
        return self.features(tf_idf(counts, self.idf), counts)

    def words(self, texts: Sequence[str]) -> Sparse:
        return tf_idf(count_known(texts, self.terms), self.idf)

    def features(self, words: Sparse, counts: Sparse) -> TextFeatures:
        """Rows may be sums over several posts."""
        lexicon = np.sqrt((counts @ self.categories).toarray())
        return TextFeatures(unit_rows(words), self.lsa(words), unit_rows(lexicon).astype(np.float16))

    def lsa(self, words: Sparse) -> np.ndarray:
        return unit_rows(words @ self.projection)

    def meaning(self, texts: Sequence[str]) -> np.ndarray:
        if self.sentence_model is None or not texts:
            return np.zeros((len(texts), self.meaning_axes.shape[1]), np.float32)
        return self.reduce(sentence_encoder(self.sentence_model).encode(texts))

    def reduce(self, sentences: np.ndarray) -> np.ndarray:
        present = sentences.any(axis=1, keepdims=True)
        return unit_rows((sentences - self.meaning_mean) @ self.meaning_axes) * present


def tf_idf(counts: Sparse, idf: np.ndarray) -> Sparse:
    words = with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]).copy()
    words.eliminate_zeros()
    return unit_rows(words)
