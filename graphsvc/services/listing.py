"""The candidate posts as the graph had them at one revision."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphsvc.domain.feed import BrandCard
from graphsvc.store.graph import Graph


class Entry(NamedTuple):
    id: str
    revision: int
    text: str | None
    created_at: float | None
    url: str | None
    brand: str | None
    author: str | None
    tags: list[str]


@dataclass(frozen=True)
class Listing:
    revision: int = -1
    entries: dict[str, Entry] = field(default_factory=dict)
    brands: dict[str, BrandCard] = field(default_factory=dict)

    def refreshed(self, graph: Graph) -> "Listing":
        """Reads in full only the posts that changed."""
        found = graph.read("feed/catalogue", since=self.revision)[0]
        known = self.entries | {row[0]: Entry(*row) for row in found["changed"]}
        return Listing(
            found["revision"],
            {id_: known[id_] for id_ in found["ids"] if id_ in known},
            {row[0]: BrandCard(*row) for row in found["brands"]},
        )
