"""Who is like whom, and in which parts."""

from collections.abc import Sequence

import numpy as np

from graphsvc.domain.interests import Comparison, Measure, SimilarUser
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.interests.signals import Audience
from graphsvc.services.interest_model import InterestModel, interest_model
from graphsvc.services.runtime import Runtime
from graphsvc.services.subjects import Subject, Who, audience_of, for_each, read_subjects
from graphsvc.similarity.scores import combine, pair_parts, plain

SPARE = 5  # further neighbours sought, in case some have left since the build


def similar_users(
    runtime: Runtime, people: Sequence[Who], first: int = 10, measure: Measure | None = None
) -> list[list[SimilarUser] | None]:
    """The users of the build who are most like each person, best first. None for an unknown user.

    Stored edges answer where they can. Another measure, a longer list or a new profile needs a search.
    """
    version, subjects = read_subjects(runtime, people, neighbours=True)
    model = interest_model(runtime, version)
    measure = measure or model.measure
    asking = [subject for subject in subjects if subject and subject.profiled]
    found = [list(subject.neighbours[:first]) for subject in asking]
    if asking and first > 0:
        audience = audience_of(model, asking)
        stored = _stored_will_do(model, audience, asking, first) & (measure == model.measure)
        if len(rest := np.flatnonzero(~stored)):
            for n, others in zip(rest, _search(runtime, model, audience.take(rest), first, measure), strict=True):
                found[n] = others
    return for_each(subjects, iter(found))


def compare_users(runtime: Runtime, user_id: str, other_id: str, measure: Measure | None = None) -> Comparison | None:
    """None if either is unknown; empty if either may not be profiled."""
    version, (one, other) = read_subjects(runtime, [user_id, other_id])
    if one is None or other is None:
        return None
    if not (one.profiled and other.profiled):
        return Comparison([], None, None, None, None)
    model = interest_model(runtime, version)
    measure, audience = measure or model.measure, audience_of(model, [one, other])
    pair = model.space.people(audience.profiles, audience.interests, measure)
    parts = pair_parts(pair.take(slice(1)), pair.take(slice(1, 2)))
    theirs = {interest.topic.id for interest in other.interests}
    shared = [interest.topic for interest in one.interests if interest.topic.id in theirs]
    return Comparison(shared, *plain(combine(parts, measure)), *plain(parts[0]))


def built_measure(runtime: Runtime) -> Measure:
    return interest_model(runtime, runtime.published_version()).measure


def _stored_will_do(model: InterestModel, now: Audience, subjects: list[Subject], first: int) -> np.ndarray:
    """Marks those who are as they were at the build, and whose stored list is long enough or was complete."""
    rows, snapshot = now.rows, model.snapshot
    if (rows == UNKNOWN).all():
        return np.zeros(len(rows), bool)
    then = model.users.take(rows)
    before, after = (np.column_stack([each.profiles.age, each.profiles.traits]) for each in (then, now))
    same = np.isclose(before, after, equal_nan=True).all(axis=1) & np.equal(then.profiles.gender, now.profiles.gender)
    same &= abs(then.interests - now.interests).sum(axis=1) < 1e-4
    starts = snapshot.part("users/similar", Sparse).indptr
    built, left = starts[rows + 1] - starts[rows], np.array([len(subject.neighbours) for subject in subjects])
    complete = (left == built) & (built < snapshot.part("similarity/neighbours", int))
    return (rows != UNKNOWN) & same & ((left >= first) | complete)


def _search(
    runtime: Runtime, model: InterestModel, audience: Audience, first: int, measure: Measure
) -> list[list[SimilarUser]]:
    population, index = model.population(measure)
    seekers, ids = model.space.people(audience.profiles, audience.interests, measure), model.snapshot.users
    wanted = min(first, len(ids)) + SPARE
    while True:
        rows, _ = index.nearest(seekers, audience.rows, wanted)
        named = {ids[row]: row for row in np.unique(rows[rows != UNKNOWN]).tolist()}
        here = [named[id_] for id_ in runtime.graph.read("similar/profiled", ids=list(named))[0]["ids"]]
        usable = np.isin(rows, here)
        if ((usable.sum(axis=1) >= first) | (rows[:, -1] == UNKNOWN)).all():
            break
        wanted *= 4
    owners, others = np.nonzero(usable)[0], rows[usable]
    parts = pair_parts(seekers.take(owners), population.take(others))
    found: list[list[SimilarUser]] = [[] for _ in rows]
    for owner, other, *values in zip(owners, others, plain(combine(parts, measure)), *map(plain, parts.T), strict=True):
        found[owner].append(SimilarUser(ids[other], *values))
    return [sorted(each, key=lambda other: (-other.score, other.user_id))[:first] for each in found]
