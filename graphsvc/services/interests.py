"""What people are interested in, and what else they are likely to be."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from graphsvc.domain.interests import ImplicitInterest, Interest
from graphsvc.domain.workers import chunked
from graphsvc.services.interest_model import InterestModel, interest_model
from graphsvc.services.runtime import Runtime
from graphsvc.services.subjects import Subject, Who, audience_of, for_each, read_subjects
from graphsvc.store.dataset import paged

BATCH, SCORED_TOGETHER = 2000, 125


def interests(runtime: Runtime, people: Sequence[Who], first: int = 10) -> list[list[Interest] | None]:
    """Declared and mined interests, strongest first. None for an unknown user."""
    return [list(subject.interests[:first]) if subject else None for subject in read_subjects(runtime, people)[1]]


def implicit_interests(
    runtime: Runtime, people: Sequence[Who], first: int = 10, explain: bool = True
) -> list[list[ImplicitInterest] | None]:
    """Topics that each person has not shown, likeliest first. None for an unknown user."""
    version, subjects = read_subjects(runtime, people)
    model = interest_model(runtime, version)
    asking = [subject for subject in subjects if subject and subject.profiled]
    found: Iterator[list[ImplicitInterest]] = iter(())
    if asking and first > 0 and model.snapshot.has("topics/expander"):
        found = _expand(model, asking, model.sensitive(runtime.settings.sensitive_topics), first, explain)
    return for_each(subjects, found)


def user_batches(runtime: Runtime) -> Iterator[list[str]]:
    """Every user's id, in order."""
    rows = paged(runtime.graph, "interests/user_ids")
    while batch := [row[0] for row in islice(rows, BATCH)]:
        yield batch


def _expand(
    model: InterestModel, subjects: list[Subject], sensitive: np.ndarray, first: int, explain: bool
) -> Iterator[list[ImplicitInterest]]:
    expander = model.expander
    topics = expander.signals.topics
    for batch in chunked(subjects, SCORED_TOGETHER):
        audience = audience_of(model, batch)
        barred = np.tile(sensitive[topics], (len(batch), 1))
        for n, subject in enumerate(batch):  # a topic declared with no weight is still not news to them
            if shown := [model.topics.row(each.topic.id) for each in subject.interests if each.weight <= 0]:
                barred[n] |= np.isin(topics, shown)
        best, scores = expander.suggest(audience, model.panel, barred, first)
        own = audience.interests[:, topics]
        for n, kept in enumerate(np.isfinite(scores)):
            found, held = best[n, kept], slice(*own.indptr[n : n + 2])
            reasons: list[list[int]] = [[] for _ in found]
            if explain:
                reasons = expander.signals.reasons(own.indices[held], own.data[held], found)
            yield [
                ImplicitInterest(model.card(row), score, [model.card(int(topics[each])) for each in because])
                for row, score, because in zip(topics[found].tolist(), scores[n, kept].tolist(), reasons, strict=True)
            ]
