"""The job that finds each user's most similar users."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, links
from graphsvc.similarity.cells import Probes, approximate_index
from graphsvc.similarity.profiles import Profiles, traits_of_letters
from graphsvc.similarity.search import Index, by_pattern, split
from graphsvc.similarity.space import People, Space
from graphsvc_loaders.draft import Draft

log = logging.getLogger(__name__)

DEFAULT = Measure()
EXACT_UP_TO = 60_000  # users
CHUNK = 100_000  # seekers for one worker
THREAD_CHUNK = 25_000


def add_similarity(draft: Draft, measure: Measure = DEFAULT, neighbours: int = 10) -> None:
    if neighbours < 1:
        raise BadInput(f"The number of neighbours is {neighbours}: give 1 or more.")
    profiles, interests = user_profiles(draft), draft.parts["users/interests"]
    space = Space.fit(profiles, interests)
    people = space.people(profiles, interests, measure)
    similar = neighbour_matrix(draft, people, measure, neighbours)
    if not similar.nnz:
        draft.left_out("No similar users: no two users have traits, age, gender or interests in common.")
    draft.parts |= {
        "users/profiles": profiles,
        "users/similar": similar,
        "similarity/space": space,
        "similarity/measure": measure,
        "similarity/neighbours": neighbours,
    }


def user_profiles(draft: Draft) -> Profiles:
    """What users supplied; failing that, the personality inferred for them."""
    users = draft.data.users
    profiles = Profiles.of(users.age, users.gender, users.traits, users.mbti)
    if "users/inferred_traits" in draft.parts:
        profiles = profiles.filled(draft.parts["users/inferred_traits"])
    if "users/inferred_mbti" in draft.parts:
        profiles = profiles.filled(traits_of_letters(draft.parts["users/inferred_mbti"]))
    return profiles


def neighbour_matrix(draft: Draft, people: People, measure: Measure, k: int) -> Sparse:
    """(people, people) scores, at most k a row."""
    seekers, shape = np.flatnonzero(people.pattern), (len(people), len(people))
    if len(seekers) < 2:
        return links([], [], shape)
    probes = None
    if len(seekers) <= EXACT_UP_TO:
        index = Index.of(people, measure, split(by_pattern(people)))
    else:
        index, probes, recall = approximate_index(people, measure, k, np.random.default_rng(draft.seed))
        log.info(
            f"Similar users: searching {probes.count} of {len(index.tiles)} groups for each user; "
            f"recall at {k} is {recall:.3f} on a sample."
        )
    chunks = np.array_split(seekers, -(-len(seekers) // CHUNK))
    found = list(draft.workers.map(_search, chunks, people, index, probes, k))
    rows, scores = (np.concatenate(columns).ravel() for columns in zip(*found, strict=True))
    return links(np.repeat(seekers, k), rows, shape, scores.clip(max=1))


def _search(
    seekers: np.ndarray, people: People, index: Index, probes: Probes | None, k: int
) -> tuple[np.ndarray, np.ndarray]:
    def nearest(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        asking = people.take(rows)
        return index.nearest(asking, rows, k, probes.choose(asking, index) if probes else None)

    shares = np.array_split(seekers, max(2, -(-len(seekers) // THREAD_CHUNK)))
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        rows, scores = zip(*pool.map(nearest, shares), strict=True)
    return np.concatenate(rows), np.concatenate(scores)
