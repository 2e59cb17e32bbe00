"""An audience's traits, ages, genders and interests, against a baseline."""

import numpy as np

from graphsvc.insight.census import Facet, Population
from graphsvc.insight.results import AudienceProfile, Segment, TraitGap
from graphsvc.insight.statistics import FALSE_DISCOVERY_RATE, MIN_GROUP, Comparison, correct_together, shown
from graphsvc.personality.scores import SCALES


def profile_audience(people: Population, audience: np.ndarray, baseline: np.ndarray, interests: int) -> AudienceProfile:
    """`audience` and `baseline` mark users, and may overlap. Interests are labelled with their ids."""
    size, baseline_size = shown(audience.sum()), shown(baseline.sum())
    if size is None or baseline_size is None:
        small = "audience" if size is None else "baseline"
        note = f"The {small} has fewer than {MIN_GROUP} people who may be profiled: too few to describe."
        return AudienceProfile(size, baseline_size, notes=[note])
    traits = _Traits(people, audience, baseline)
    facets = [_Segments(facet, audience, baseline) for facet in (people.ages, people.genders, people.interests)]
    parts: list[_Traits | _Segments] = [traits, *facets]
    trait_q, *facet_q = correct_together([part.estimate.p for part in parts], [part.tested for part in parts])
    columns = [facets[0].visible, facets[1].visible, facets[2].most_distinctive(interests)]
    ages, genders, topics = (
        facet.segments(chosen, q) for facet, chosen, q in zip(facets, columns, facet_q, strict=True)
    )
    gaps = traits.gaps(trait_q)
    sections = {"traits": gaps, "ages": ages, "genders": genders, "interests": topics}
    if not interests:
        del sections["interests"]
    missing = ", ".join(name for name, rows in sections.items() if not rows)
    notes = [f"Not shown, as no group of {MIN_GROUP} people or more has them: {missing}."] if missing else []
    if topics and people.interests.caveat:
        notes.append(people.interests.caveat)
    return AudienceProfile(size, baseline_size, gaps, ages, genders, topics, notes)


class _Traits:
    def __init__(self, people: Population, audience: np.ndarray, baseline: np.ndarray) -> None:
        self._groups = Comparison(people.scores, audience, baseline)
        self._inferred = people.is_inferred[audience].sum(axis=0)
        self.estimate = self._groups.difference()
        self.tested = np.minimum(self._groups.first.users, self._groups.second.users) >= MIN_GROUP

    def gaps(self, q: np.ndarray) -> list[TraitGap]:
        first, second = self._groups.first, self._groups.second
        return [
            TraitGap(
                SCALES[column],
                int(first.users[column]),
                int(self._inferred[column]),
                float(first.mean[column]),
                float(second.mean[column]),
                *self.estimate.at(column),
                float(q[column]),
                bool(q[column] < FALSE_DISCOVERY_RATE),
            )
            for column in np.flatnonzero(self.tested).tolist()
        ]


class _Segments:
    def __init__(self, facet: Facet, audience: np.ndarray, baseline: np.ndarray) -> None:
        self._labels = facet.labels
        self._groups = groups = Comparison(facet.members, audience & facet.known, baseline & facet.known)
        self.estimate = groups.lift()
        # Hidden segments count as tests too: hiding them depends on the outcome.
        self.tested = (groups.first.total + groups.second.total >= MIN_GROUP) & (groups.second.users >= MIN_GROUP)
        self.visible = np.flatnonzero(self.tested & (groups.first.total >= MIN_GROUP))

    def most_distinctive(self, count: int) -> np.ndarray:
        """By the low end of the lift's interval, so that a rare interest does not lead by luck."""
        return self.visible[np.argsort(-self.estimate.low[self.visible], kind="stable")[:count]]

    def segments(self, columns: np.ndarray, q: np.ndarray) -> list[Segment]:
        first, second = self._groups.first, self._groups.second
        shares, baseline_shares = first.mean, second.mean
        return [
            Segment(
                self._labels[column],
                round(first.total[column]),
                float(shares[column]),
                in_baseline := shown(second.total[column]),
                float(baseline_shares[column]) if in_baseline else None,
                *self.estimate.at(column),
                float(q[column]),
                bool(q[column] < FALSE_DISCOVERY_RATE),
            )
            for column in columns.tolist()
        ]
