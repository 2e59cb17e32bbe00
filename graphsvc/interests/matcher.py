"""Finds known topics in text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.interests.words import read, words

LEAD_WORDS = 15  # a post tends to name its subject first


@dataclass(frozen=True)
class Matcher:
    lemmas: dict[str, str]  # of the inflected words
    terms: dict[str, int]  # lemmas joined by spaces: the topic's row
    width: int  # topics

    @cached_property
    def _longest(self) -> dict[str, int]:
        """The length of the longest term that starts with each lemma."""
        return {term[0]: len(term) for term in sorted(map(str.split, self.terms), key=len)}

    def evidence(self, texts: Sequence[str]) -> Sparse:
        """(texts, topics): grows slowly with repeats, and is higher for a topic named early."""
        rows, columns, values = [], [], []
        for row, text in enumerate(texts):
            for topic, places in self._mentions(text).items():
                rows.append(row)
                columns.append(topic)
                values.append((1 + math.log(len(places))) * (1 + LEAD_WORDS / (LEAD_WORDS + places[0])) / 2)
        return links(rows, columns, (len(texts), self.width), values)

    def row(self, name: str) -> int:
        """The topic that a name spells, in any inflection, or UNKNOWN."""
        return self.terms.get(" ".join(self.lemmas.get(word, word) for word in words(name)), UNKNOWN)

    def _mentions(self, text: str) -> dict[int, list[int]]:
        """Where each topic is named. The longest term wins, so `neural network` does not name `network`."""
        found = read(text)[1]
        lemmas, longest = list(map(self.lemmas.get, found, found)), self._longest
        mentions: dict[int, list[int]] = {}
        taken = 0
        for place in [place for place, lemma in enumerate(lemmas) if lemma in longest]:
            if place < taken:
                continue
            for end in range(min(place + longest[lemmas[place]], len(lemmas)), place, -1):
                if (topic := self.terms.get(" ".join(lemmas[place:end]))) is not None:
                    mentions.setdefault(topic, []).append(place)
                    taken = end
                    break
        return mentions
