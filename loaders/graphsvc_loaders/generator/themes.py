"""The themes of generated posts, and the trait that draws people to each."""

from pathlib import Path
from typing import NamedTuple

from graphsvc.domain.names import TRAITS


class Theme(NamedTuple):
    name: str
    family: str
    trait: int  # its place in TRAITS
    lean: int  # 1 if high scorers prefer the theme, -1 if low scorers do
    words: list[str]  # the commonest first


def _read() -> list[Theme]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [
        Theme(name, family, TRAITS.index(trait), int(lean), words.split(","))
        for name, family, trait, lean, words in (line.split("\t") for line in lines)
    ]


THEMES = _read()
FAMILIES = list(dict.fromkeys(theme.family for theme in THEMES))
