"""A seeded data folder of any size. It proves plumbing and speed, never quality."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import TRAITS
from graphsvc_loaders.generator.draws import numbered, strings
from graphsvc_loaders.generator.people import People, draw_likes
from graphsvc_loaders.generator.prose import Prose
from graphsvc_loaders.generator.themes import THEMES

BLOCK = 100_000
START, END = np.array(["2026-01-01", "2026-12-31"], "datetime64[s]").astype(np.int64)
DAYS_TO_LIKE = 150
SHARE_WITH = {"age": 0.85, "gender": 0.9, "traits": 0.5, "mbti": 0.35, "interests": 0.3}
POST_COLUMNS = ("post_id", "brand_id", "author_id", "text", "tags", "created_at")
README = """Generated data (graphsvc, seed {seed}). No real person, brand or post is in it.
Its preferences and trait effects were planted, so it says nothing about quality on real data.
"""
Block = Iterable[np.ndarray]  # columns of text


def generate(
    folder: str | Path,
    users: int = 600,
    posts: int = 400,
    likes: int = 8000,
    timeline: int = 5000,
    brands: int = 12,
    seed: int = 0,
) -> Path:
    """Writes exactly these numbers of rows. Candidates are p1 to p`posts`; timeline posts follow them."""
    if min(users, brands) < 1 or min(posts, likes, timeline) < 0 or likes > users * posts // 2:
        raise BadInput("Ask for at least one user and one brand, and likes for at most half of all pairs.")
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # A stream for each table, so that the size of the timeline changes nothing else.
    for_people, for_posts, for_timeline, for_likes = np.random.default_rng(seed).spawn(4)
    people, prose = People.draw(for_people, users), Prose()
    theme, lively = for_posts.permutation(posts) % len(THEMES), for_posts.integers(2, size=posts)
    published = np.sort(for_posts.integers(START, END, posts))

    (folder / "README.txt").write_text(README.format(seed=seed), encoding="utf-8")
    user_columns = ("user_id", "name", "age", "gender", *TRAITS, "mbti")
    _write(folder / "users.csv", user_columns, (_users(for_people, people, rows) for rows in _blocks(users)))
    _write(folder / "interests.csv", ("user_id", "topic", "weight"), _interests(for_people, people))
    _write(folder / "brands.csv", ("brand_id", "name", "industry"), [_brands(brands)])

    def all_posts() -> Iterator[Block]:
        for rows in _blocks(posts):
            text, tags = prose.offers(for_posts, theme[rows], lively[rows])
            brand = numbered("b", _brand_of(for_posts, theme[rows], brands))
            yield numbered("p", rows), brand, _blank(rows), '"' + text + '"', tags, _times(published[rows])
        for rows in _blocks(timeline):
            authors = people.active(for_timeline, len(rows))
            text = prose.timeline(for_timeline, people.themes(for_timeline, authors), people.traits[authors])
            at, blank = _times(for_timeline.integers(START, END, len(rows))), _blank(rows)
            yield numbered("p", posts + rows), blank, numbered("u", authors), '"' + text + '"', blank, at

    _write(folder / "posts.csv", POST_COLUMNS, all_posts())
    user, post = draw_likes(for_likes, people, theme, lively, likes)
    wait = for_likes.exponential(DAYS_TO_LIKE * 86400, likes).astype(np.int64)
    liked = published[post] + wait % (END - published[post])
    like_blocks = ((numbered("u", user[r]), numbered("p", post[r]), _times(liked[r])) for r in _blocks(likes))
    _write(folder / "likes.csv", ("user_id", "post_id", "created_at"), like_blocks)
    return folder


def _users(rng: np.random.Generator, people: People, rows: np.ndarray) -> Block:
    size, traits = len(rows), people.traits[rows]
    has = {name: rng.random(size) < share for name, share in SHARE_WITH.items()}
    age = strings(np.minimum(18 + rng.gamma(2.2, 8, size), 85).astype(int).tolist())
    gender = rng.choice(strings(["female", "male", "non-binary"]), size, p=[0.49, 0.48, 0.03])
    scores = strings(np.arange(101) / 100)[np.clip(50 + 16 * traits, 0, 100).round().astype(int)]
    high = (traits + 0.6 * rng.standard_normal(traits.shape) > 0).astype(int)
    letters = {"extraversion": "IE", "openness": "SN", "agreeableness": "TF", "conscientiousness": "PJ"}
    mbti = np.add.reduce([strings(pair)[high[:, TRAITS.index(trait)]] for trait, pair in letters.items()])
    return (
        numbered("u", rows),
        numbered("Generated user ", rows),
        np.where(has["age"], age, ""),
        np.where(has["gender"], gender, ""),
        *np.where(has["traits"], scores.T, ""),
        np.where(has["mbti"], mbti, ""),
    )


def _interests(rng: np.random.Generator, people: People) -> Iterator[Block]:
    """Some users declare their two favourite themes; the third is left to be inferred."""
    names = strings(theme.name for theme in THEMES)
    for rows in _blocks(len(people.traits)):
        rows = rows[rng.random(len(rows)) < SHARE_WITH["interests"]]
        weights = np.tile(strings([1, 0.7]), len(rows))
        yield numbered("u", rows.repeat(2)), names[people.favourites[rows, :2].ravel()], weights


def _brands(count: int) -> Block:
    rows = np.arange(count)
    themes = rows * len(THEMES) // count
    return numbered("b", rows), numbered("Generated brand ", rows), strings(THEMES[t].family for t in themes)


def _brand_of(rng: np.random.Generator, theme: np.ndarray, brands: int) -> np.ndarray:
    """Each brand covers a stretch of neighbouring themes."""
    return ((theme + rng.random(len(theme))) * brands / len(THEMES)).astype(int)


def _blocks(count: int) -> Iterator[np.ndarray]:
    return (np.arange(start, min(start + BLOCK, count)) for start in range(0, count, BLOCK))


def _blank(rows: np.ndarray) -> np.ndarray:
    return np.full(len(rows), "", object)


def _times(seconds: np.ndarray) -> np.ndarray:
    return np.datetime_as_string(seconds.astype("datetime64[s]"), timezone="UTC")


def _write(path: Path, header: Iterable[str], blocks: Iterable[Block]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\n")
        for block in blocks:
            if lines := "\n".join(map(",".join, zip(*(column.tolist() for column in block), strict=True))):
                file.write(lines + "\n")
