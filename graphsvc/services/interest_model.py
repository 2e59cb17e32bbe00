"""A version's topics and people, made ready for answering."""

from functools import cached_property

import numpy as np

from graphsvc.domain.interests import Measure, TopicCard
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.interests.implicit import Expander
from graphsvc.interests.mining import Miner
from graphsvc.interests.sensitive import sensitive_mask
from graphsvc.interests.signals import Audience, Panel
from graphsvc.interests.topic_graph import TopicGraph
from graphsvc.services.runtime import Runtime
from graphsvc.similarity.profiles import Profiles
from graphsvc.similarity.search import Index, by_pattern
from graphsvc.similarity.space import People, Space
from graphsvc.snapshot.versions import Snapshot


class InterestModel:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.topics = snapshot.part("topics/ids", Vocabulary)
        self.graph = snapshot.part("topics/graph", TopicGraph)
        self._sensitive: dict[str | None, np.ndarray] = {}
        self._people: dict[str, tuple[People, Index]] = {}

    def card(self, row: int) -> TopicCard:
        return TopicCard(self.topics[row], self.graph.labels[row], self.graph.cluster_of.get(row))

    def sensitive(self, setting: str | None) -> np.ndarray:
        """Marks the topics that the build's list or this process's list holds."""
        if setting not in self._sensitive:
            at_build = self.snapshot.part("topics/sensitive", np.ndarray)
            self._sensitive[setting] = at_build | sensitive_mask(self.topics, setting)
        return self._sensitive[setting]

    def population(self, measure: Measure) -> tuple[People, Index]:
        """The users of the build as vectors, and an index of them."""
        if measure.name not in self._people:
            people = self.space.people(self.users.profiles, self.users.interests, measure)
            self._people[measure.name] = people, Index.of(people, measure, by_pattern(people, self.present))
        people, index = self._people[measure.name]
        return people, index.weighted(measure)

    @cached_property
    def present(self) -> np.ndarray:
        """Marks the users who had not been erased when the version was opened."""
        return np.array([bool(id_) for id_ in self.snapshot.users], bool)

    @cached_property
    def users(self) -> Audience:
        interests = self.snapshot.part("users/interests", Sparse)
        return Audience(self.snapshot.part("users/profiles", Profiles), interests, np.arange(len(self.present)))

    @cached_property
    def panel(self) -> Panel:
        rows, signals = np.flatnonzero(self.snapshot.part("users/panel", np.ndarray)), self.expander.signals
        return Panel(signals.space, self.users.take(rows), signals.topics)

    @property
    def expander(self) -> Expander:
        return self.snapshot.part("topics/expander", Expander)

    @property
    def miner(self) -> Miner:
        return self.snapshot.part("topics/miner", Miner)

    @property
    def space(self) -> Space:
        return self.snapshot.part("similarity/space", Space)

    @property
    def measure(self) -> Measure:
        return self.snapshot.part("similarity/measure", Measure)


def interest_model(runtime: Runtime, version: str | None) -> InterestModel:
    """Raises NotBuilt if there is no version."""
    return runtime.snapshot(version).derived(InterestModel)


def topic_card(runtime: Runtime, version: str | None, id_: str, label: str) -> TopicCard:
    """A topic of the graph, with its cluster if the version placed it."""
    if version is None:
        return TopicCard(id_, label)
    model = interest_model(runtime, version)
    return TopicCard(id_, label, model.graph.cluster_of.get(model.topics.row(id_)))
