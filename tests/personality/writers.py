"""Generated people whose openness and E/I letter show in their words. Their other traits do not."""

import csv

import numpy as np

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.names import TRAITS

ENGLISH = [f"{start}{end}" for start in ("ba", "lo", "mu", "ko", "dra", "pli") for end in "bcdghklmruvwz"]
JAPANESE = [first + second for first in "山川花猫空海" for second in "がのをにはでともへやかねよ"]


def people(count, seed=0, words=ENGLISH, space=" ", length=80):
    """Rows of (id, five traits, type, posts)."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        traits, letters = rng.random(5).round(3), rng.integers(2, size=4)
        weights = np.ones(len(words))
        weights[:6], weights[6:12] = 4 * traits[0], 0.8 + 0.8 * letters[0]
        posts = rng.choice(words, (4, length // 4), p=weights / weights.sum())
        type_ = "".join(pair[letter] for pair, letter in zip(("IE", "SN", "FT", "PJ"), letters, strict=True))
        yield f"u{seed}-{number:05}", traits.tolist(), type_, [space.join(post) for post in posts]


def dataset(rows, labelled=True):
    rows = list(rows)
    users = [UserRow(id_, traits=traits, mbti=type_) if labelled else UserRow(id_) for id_, traits, type_, _ in rows]
    posts = [
        PostRow(f"{id_}-{number}", False, text, author=id_)
        for id_, _, _, texts in rows
        for number, text in enumerate(texts)
    ]
    return assemble(users, posts, {})


def write_folder(folder, rows):
    folder.mkdir()
    tables = {
        "users": [("user_id", *TRAITS, "mbti"), *((id_, *traits, type_) for id_, traits, type_, _ in rows)],
        "posts": [
            ("post_id", "author_id", "text"),
            *((f"{id_}-{number}", id_, text) for id_, _, _, texts in rows for number, text in enumerate(texts)),
        ],
    }
    for name, table in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return folder
