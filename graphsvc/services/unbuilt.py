"""What a feed is ranked from before the first build: live counts of likes."""

import numpy as np

from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.services.catalogue import Shelf
from graphsvc.services.listing import Listing
from graphsvc.store.graph import Graph


class UnbuiltShelf(Shelf):
    def __init__(self, listing: Listing, graph: Graph) -> None:
        super().__init__(listing, [listing.entries[id_] for id_ in sorted(listing.entries)], Vocabulary([]))
        found = graph.read("feed/like_counts")[0]
        counts = dict(zip(found["ids"], found["likes"], strict=True))
        self.likes = np.array([counts.get(id_, 0) for id_ in self.row], np.float32)
