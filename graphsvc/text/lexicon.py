"""An open stand-in for LIWC: Empath's 194 categories, plus the function words that carry personality."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.vocabulary import Vocabulary

FUNCTION_WORDS = {
    "first_person_singular": "i me my mine myself",
    "first_person_plural": "we us our ours ourselves",
    "second_person": "you your yours yourself",
    "third_person": "he she him her his hers they them their theirs",
    "article": "a an the",
    "preposition": "in on at by for with about from to of into over under between through",
    "negation": "no not never none nothing nobody cannot t",
    "conjunction": "and or but because although so while",
    "tentative": "maybe perhaps guess might probably seems possibly somewhat",
    "certain": "always definitely certainly absolutely surely totally",
    "question": "who what when where why how which",
    "quantifier": "all any few many more most much some several",
}


def package_text(package: str, path: str) -> str:
    """A data file of a package that is slow to import."""
    return Path(str(distribution(package).locate_file(path))).read_text(encoding="utf-8")


@cache
def categories() -> dict[str, list[str]]:
    table = package_text("empath", "empath/data/categories.tsv")
    empath = {name: words for name, *words in (line.split("\t") for line in table.splitlines())}
    return empath | {name: words.split() for name, words in FUNCTION_WORDS.items()}


def category_matrix(terms: Vocabulary) -> Sparse:
    """(terms, categories): term counts times this are category counts."""
    pairs = [(word, column) for column, words in enumerate(categories().values()) for word in set(words)]
    words, columns = zip(*pairs, strict=True)
    return links(terms.rows(words), columns, (len(terms), len(categories())))
