"""People's live state, read from the graph and turned into a ranker's input."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphsvc.domain.feed import Viewer
from graphsvc.domain.matrices import Sparse, from_lists, top_k, unit_rows, with_values
from graphsvc.domain.profile import Profile
from graphsvc.ranking.inputs import People, Profiles, recency, stack, stated_block, take
from graphsvc.ranking.sparse_ops import spread
from graphsvc.services.catalogue import Catalogue
from graphsvc.store.graph import Graph
from graphsvc.text.encoder import TextEncoder

STAND_INS = 5


def read_viewers(graph: Graph, user_ids: Sequence[str]) -> tuple[Viewer, dict[str, Viewer]]:
    """A stranger, and those of these users that exist."""
    found = graph.read("feed/viewers", ids=user_ids)[0]
    version, revision, viewers = found["version"], found["revision"], {}
    for id_, profiled, (age, gender, mbti, *traits), reactions, interests in found["rows"]:
        likes = [reaction for reaction in reactions if len(reaction) == 2]
        dismissed = [reaction[0] for reaction in reactions if len(reaction) == 1]
        liked, liked_at = zip(*likes, strict=True) if likes else ((), ())
        profile = Profile(age, gender, tuple(traits), mbti, tuple(interests)) if profiled else Profile()
        viewers[id_] = Viewer(id_, version, revision, profiled, profile, liked, liked_at, dismissed)
    return Viewer(None, version, revision), viewers


def as_people(catalogue: Catalogue, viewers: Sequence[Viewer]) -> People:
    """Whoever may not be profiled is ranked for as a stranger."""
    viewers = [viewer if viewer.profiled else Viewer(None, None, 0) for viewer in viewers]
    rows, row = catalogue.snapshot.users.rows(viewer.id for viewer in viewers), catalogue.row
    likes = [
        sorted((row[id_], at) for id_, at in zip(viewer.liked, viewer.liked_at, strict=True) if id_ in row)
        for viewer in viewers
    ]
    wrote = [catalogue.written_by.get(viewer.id, ()) for viewer in viewers]
    profiles = _profiles(catalogue, rows, [viewer.profile for viewer in viewers])
    for place, viewer in enumerate(viewers):
        if (viewer.profile.interests or viewer.profile.text) and not catalogue.has_history(viewer):
            likes[place] = [
                (post, None)
                for post in _stand_ins(catalogue, viewer.profile, take(profiles.interests, np.array([place])))
            ]
    liked = from_lists([[post for post, _ in own] for own in likes], len(catalogue))
    at = np.array([at for own in likes for _, at in own], float)
    recent = with_values(liked, recency(liked, at))
    return People(rows, profiles, liked, recent, from_lists(wrote, len(catalogue)), np.full(len(viewers), np.inf))


def _stand_ins(catalogue: Catalogue, profile: Profile, interests: Sparse) -> list[int]:
    """The posts that best match what someone with no history says that they like. They serve as likes."""
    words = catalogue.snapshot.part("text/encoder", TextEncoder).words([_said(profile)])
    match = spread(words, catalogue.items.by_term)[0]
    if interests.nnz:
        match += catalogue.items.topics @ unit_rows(interests.toarray())[0]
    match *= catalogue.live
    return sorted(post for post in top_k(match[None], STAND_INS)[0].tolist() if match[post] > 0)


def _said(profile: Profile) -> str:
    return " ".join([profile.text, *profile.interests])


def _profiles(catalogue: Catalogue, rows: np.ndarray, live: list[Profile]) -> Profiles:
    """From the build, except what people state of themselves, and everything for those who came later."""
    unbuilt = np.flatnonzero(rows < 0)
    profiles = take(catalogue.profiles, rows[rows >= 0])
    if len(unbuilt):
        profiles = stack(profiles, _encoded(catalogue, [live[place] for place in unbuilt]))
        profiles = take(profiles, np.argsort(np.argsort(rows < 0, kind="stable")))
    stated = stated_block(
        np.array([profile.age for profile in live], np.float32),
        [profile.gender for profile in live],
        np.array([profile.traits for profile in live], np.float32),
        [profile.mbti for profile in live],
    )
    return replace(profiles, stated=stated)


def _encoded(catalogue: Catalogue, live: list[Profile]) -> Profiles:
    snapshot, like = catalogue.snapshot, catalogue.profiles
    text = snapshot.part("text/encoder", TextEncoder).encode(list(map(_said, live)))
    interests = Sparse((len(live), like.interests.shape[1]), dtype=np.float32)
    if interests.shape[1] and any(profile.interests or profile.text for profile in live):
        from graphsvc.services.topics import profile_topics

        interests = stack(*(profile_topics(snapshot, profile) for profile in live))
    blank = {
        name: np.zeros((len(live), block.shape[1]), block.dtype)
        for name, block in vars(like).items()
        if isinstance(block, np.ndarray)
    }
    blank |= {name: getattr(text, name) for name in ("lsa", "lexicon") if blank[name].shape[1]}
    return Profiles(words=text.words, interests=interests, **blank)
