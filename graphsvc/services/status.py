"""What is being served, whether it can be, and what the data holds and lacks."""

from typing import NamedTuple

from graphsvc.services.runtime import Runtime
from graphsvc.snapshot.versions import Manifest, Snapshot

# A count of the holdings, and what is out of reach while it is zero.
NEEDS = {
    "candidates": "There are no posts to recommend: load a posts table.",
    "likes": "There are no likes: they are what feeds learn from.",
    "candidates_with_text": "No candidate has text: with it, a new post is matched to readers at once.",
    "candidates_with_image": "No candidate has an image: with an image column, feeds and insight use visual concepts.",
    "candidates_with_time": "No candidate has a time: with created_at, feeds weigh freshness.",
    "brands": "There are no brands: with brand_id on posts, each brand gets an audience profile.",
    "authored_posts": "No post has an author: users' own writing gives interests and inferred traits.",
    "users_with_traits": "No user has supplied traits: load some, or offer the questionnaire.",
    "users_with_age": "No user has an age: ages help newcomers' feeds, and keep minors from being profiled.",
    "users_with_gender": "No user has a gender: it helps similar users and audience profiles.",
}


class Holdings(NamedTuple):
    counts: dict[str, int]
    lacks: list[str]


def holdings(runtime: Runtime) -> Holdings:
    [counts] = runtime.graph.read("status/holdings")
    return Holdings(counts, [advice for name, advice in NEEDS.items() if not counts[name]])


def served(runtime: Runtime) -> Manifest | None:
    """None before the first build."""
    version = runtime.published_version()
    return runtime.snapshot(version).manifest if version else None


def check_ready(runtime: Runtime) -> Manifest | None:
    """As `served`, but raises unless Neo4j answers and the published version is whole."""
    manifest = served(runtime)
    if manifest:
        runtime.snapshot(manifest.version).derived(Snapshot.verify)  # once for each version
    return manifest
