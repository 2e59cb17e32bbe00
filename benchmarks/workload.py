"""The generated data of each size, and the requests that are made of it."""

import csv
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from traffic import Body

from graphsvc_loaders.generator import generate
from graphsvc_loaders.generator.themes import THEMES


@dataclass(frozen=True)
class Size:
    users: int
    posts: int
    likes: int
    timeline: int
    brands: int


SIZES = {
    "small": Size(600, 400, 8_000, 5_000, 12),
    "paper": Size(42_000, 4_800, 330_000, 650_000, 48),
    "ten-times": Size(420_000, 4_800, 3_300_000, 6_500_000, 48),
    "ten-times-candidates": Size(42_000, 48_000, 330_000, 650_000, 48),
}
TYPES = {"user": "ID!", "other": "ID!", "post": "ID!", "brand": "ID!", "topic": "ID!", "new": "ID!"}
TYPES |= {"label": "String!", "age": "Float!"}

POSTS = "edges { score node { id text brand { id name } } }"
PROFILE = "profile: {age: $age, interests: [$label]}"
ONE_BRAND, DIVERSE = "filter: {brandIds: [$brand]}", "maxPerBrand: 2, diversity: 0.5"
BASELINE_C = "query { recommendations(id: $user) { id text score brand { id name } } }"
TOP_TEN = f"query {{ user(id: $user) {{ recommendations(first: 10) {{ {POSTS} }} }} }}"
LIKE = "mutation { like(userId: $user, postId: $post) { changed } }"
LOOKUPS = {
    "interests": "query { user(id: $user) { interests { topic { id label } weight } } }",
    "similar users": "query { user(id: $user) { similarUsers { user { id } score personality topics } } }",
    "newcomer": f"query {{ newcomer({PROFILE}) {{ recommendations {{ {POSTS} }} }} }}",
    "a topic's users": "query { topic(id: $topic) { interestedUsers { edges { node { user { id } weight } } } } }",
}
FEATURES = {
    "top ten with reasons": "query { recommendations(userId: $user) { edges { reasons { text share } } } }",
    "top ten of a brand": f"query {{ recommendations(userId: $user, {ONE_BRAND}) {{ {POSTS} }} }}",
    "diverse top ten": f"query {{ recommendations(userId: $user, {DIVERSE}) {{ {POSTS} }} }}",
    "similar posts": "query { similarPosts(postId: $post) { post { id text } score } }",
    "implicit interests": "query { user(id: $user) { implicitInterests { topic { id } because { id } } } }",
    "newcomer's interests": f"query {{ newcomer({PROFILE}) {{ implicitInterests {{ topic {{ id }} }} }} }}",
    "compare two users": "query { compareUsers(userId: $user, otherId: $other) { score } }",
    "similar topics": "query { topic(id: $topic) { similarTopics { topic { label } score } } }",
    "clusters": "query { clusters { edges { node { label size } } } }",
    "neighbourhood": "query { neighbourhood(userId: $user, depth: 2) { nodes { key } edges { weight } } }",
    "search posts": "query { posts(search: $label) { edges { node { id text } } } }",
    "personality": "query { user(id: $user) { personality { mbti traits { name value } } } }",
    "a brand's audience": "query { brand(id: $brand) { audience { size interests { label lift } } } }",
    "trait responses": "query { brand(id: $brand) { traitResponses { tests findings { trait lift } } } }",
    "a post's likely audience": "query { post(id: $post) { likelyAudience { profile { size } } } }",
    "a draft's audience": "query { draftAudience(text: $label) { profile { size } } }",
    "compare drafts": 'query { compareDrafts(firstText: $label, secondText: "A guide") { preferFirst } }',
    "personal data": "query { user(id: $user) { personalData } }",
}
# Each row is one request that makes a change and takes it back, so the data stays as it was generated.
CHANGES = {
    "addPost, then deletePost": "mutation { addPost(post: {id: $new, text: $label, brandId: $brand}) { id } "
    "deletePost(id: $new) { id } }",
    "a new user's like, dismiss, unlike, opt-out and erasure": "mutation { "
    "like(userId: $new, postId: $post) { changed } dismiss(userId: $new, postId: $post) { changed } "
    "unlike(userId: $new, postId: $post) { changed } setOptOut(userId: $new, optedOut: true) { id } "
    "eraseUser(id: $new) { id } }",
}


class Requests:
    """Draws each request's variables evenly from all users, posts, brands and themes."""

    def __init__(self, size: Size) -> None:
        self._size, self._rng = size, np.random.default_rng()  # unseeded: a rerun must not repeat its likes

    def variables(self) -> dict[str, object]:
        size = self._size
        user, other, post, brand, theme, age, new = self._rng.integers(
            [size.users, size.users, size.posts, size.brands, len(THEMES), 50, 2**62]
        ).tolist()
        ids = {
            "user": f"u{user + 1}",
            "other": f"u{other + 1}",
            "post": f"p{post + 1}",
            "brand": f"b{brand + 1}",
        }
        return ids | {
            "topic": THEMES[theme].name,
            "label": THEMES[theme].name,
            "age": 18 + age,
            "new": f"n{new}",
        }

    def bodies(self, operation: str, count: int) -> list[Body]:
        """`operation` uses any of TYPES without declaring them."""
        used = [name for name in TYPES if f"${name}" in operation]
        declared = f"({', '.join(f'${name}: {TYPES[name]}' for name in used)})" if used else ""
        query = operation.replace(" {", f"{declared} {{", 1)
        draws = (self.variables() for _ in range(count))
        return [{"query": query, "variables": {name: drawn[name] for name in used}} for drawn in draws]


@dataclass(frozen=True)
class Data:
    everything: Path
    likes_and_candidates: Path
    like_pairs: Path  # a file with no more than baseline L stores


def prepare(folder: Path, size: Size) -> Data:
    """Generates the files, unless an earlier run left them."""
    data = Data(folder / "everything", folder / "likes-and-candidates", folder / "likes.csv")
    if data.like_pairs.exists():
        return data
    generate(data.everything, **asdict(size))
    generate(data.likes_and_candidates, **asdict(size) | {"timeline": 0})
    for table in ("users.csv", "interests.csv"):
        (data.likes_and_candidates / table).unlink()
    with (data.everything / "likes.csv").open() as likes, (folder / "unfinished").open("w") as pairs:
        csv.writer(pairs, lineterminator="\n").writerows(row[:2] for row in csv.reader(likes))
    shutil.move(pairs.name, data.like_pairs)
    return data
