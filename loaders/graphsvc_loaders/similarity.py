"""The job that finds each user's most similar users."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, links
from graphsvc.similarity.plan import Search, nearest, plan
from graphsvc.similarity.profiles import Profiles, traits_of_letters
from graphsvc.similarity.space import People, Space
from graphsvc_loaders.draft import Draft

log = logging.getLogger(__name__)

DEFAULT = Measure()
CHUNK = 500_000  # seekers for one worker, which needs a copy of the whole index
THREAD_CHUNK = 100_000  # many, as each visit to a tile has a fixed cost
Found = tuple[np.ndarray, np.ndarray, np.ndarray]  # seekers, and the rows and scores of their neighbours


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
    shape = len(people), len(people)
    found: list[Found] = []
    for leg in plan(people, measure, k, np.random.default_rng(draft.seed)):
        if leg.recall is not None:
            log.info(
                f"Similar users: approximate for {len(leg.seekers):,}; recall at {k} is {leg.recall:.3f} on a sample."
            )
        chunks = np.array_split(leg.seekers, -(-len(leg.seekers) // CHUNK))
        found += draft.workers.map(_search, chunks, people, leg.search, k)
    if not found:
        return links([], [], shape)
    seekers, rows, scores = (np.concatenate(columns).ravel() for columns in zip(*found, strict=True))
    return links(np.repeat(seekers, k), rows, shape, scores.clip(max=1))


def _search(seekers: np.ndarray, people: People, search: Search, k: int) -> Found:
    shares = np.array_split(seekers, 2 * -(-len(seekers) // (2 * THREAD_CHUNK)))
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        rows, scores = zip(*pool.map(lambda share: nearest(people, search, share, k), shares), strict=True)
    return seekers, np.concatenate(rows), np.concatenate(scores)
