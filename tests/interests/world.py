"""A small society with three pastimes, and the steps of a build that concern interests."""

import csv
import random
import time
from dataclasses import replace
from pathlib import Path

from graphsvc.domain.assembly import assemble
from graphsvc.domain.names import TRAITS
from graphsvc.domain.settings import Settings
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.services.interest_graph import sweep_interest_graph, write_interest_graph
from graphsvc.snapshot.versions import Manifest, new_version
from graphsvc.store.dataset import read_dataset
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.ingest import load
from graphsvc_loaders.interests import add_interests
from graphsvc_loaders.similarity import add_similarity

PASTIMES = [
    ["espresso", "grinder", "latte", "crema", "barista", "kettle", "decaf", "mocha"],
    ["neural network", "tensor", "gradient", "dataset", "classifier", "embedding", "perceptron", "optimizer"],
    ["marathon", "sneaker", "treadmill", "sprint", "trail", "stopwatch", "relay", "hurdle"],
]
USERS = 60
OFFLINE = Settings(Path(), sentence_model=None)


def pastime(user):
    return PASTIMES[int(user[1:]) % 3]


def tables():
    rng = random.Random(0)

    def sentence(words):
        return "Thanks, I use the {} with my {}. Any question about the {}?".format(*rng.sample(words, 3))

    users = [
        {"user_id": f"u{n}", "age": 20 + n % 3 * 15 + n % 7, "gender": ["female", "male"][n % 2]}
        | {trait: round(rng.random(), 2) for trait in TRAITS}
        for n in range(USERS)
    ]
    posts = [
        {"post_id": f"t{n}-{copy}", "author_id": f"u{n}", "text": sentence(pastime(f"u{n}"))}
        for n in range(USERS)
        for copy in range(2)
    ]
    posts += [{"post_id": f"p{n}", "brand_id": "b1", "text": sentence(PASTIMES[n % 3])} for n in range(12)]
    posts += [{"post_id": "tagged", "brand_id": "b1", "text": "New in the shop", "tags": "Neural-Networks"}]
    posts += [{"post_id": "offer", "brand_id": "b1", "text": "An espresso for you"}]
    special = {
        "emoji": "🎉",
        "link": "https://example.com/espresso",
        "lines": "My espresso\nand my grinder",
        "patient": "My diabetes and my espresso. Diabetes again.",
        "minor": "My espresso and my latte",
        "private": "My espresso and my latte",
    }
    posts += [{"post_id": f"by-{user}", "author_id": user, "text": text} for user, text in special.items()]
    posts += [{"post_id": "by-u0", "author_id": "u0", "text": "My diabetes"}]
    users += [{"user_id": "minor", "age": 15}, {"user_id": "private", "opted_out": "true"}]
    users += [{"user_id": "flat"} | dict.fromkeys(TRAITS, 0.5)]
    declared = [("flat", "Espresso"), ("bare", "Espresso"), ("minor", "Espresso"), ("bare", "Religion")]
    declared += [("u3", "Religion"), ("u3", "'}) DETACH DELETE n //")]
    return {
        "users": users,
        "posts": posts,
        "likes": [{"user_id": "liker", "post_id": post} for post in ("p2", "p5")],
        "interests": [{"user_id": user, "topic": topic} for user, topic in declared],
    }


def load_tables(runtime, folder, **rows):
    folder.mkdir(parents=True)
    for name, table in rows.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list({column: 0 for row in table for column in row}))
            writer.writeheader()
            writer.writerows(table)
    load(runtime.graph, folder).raise_if_rejected()


def drafted(data, settings=OFFLINE, **similarity):
    draft = Draft(data, settings)
    draft.parts["users/ids"] = data.users.ids
    draft.parts["posts/ids"] = Vocabulary(data.posts.ids.ids[: data.posts.candidates])
    add_interests(draft)
    add_similarity(draft, **similarity)
    return draft


def mined(users, posts, topics=None, settings=OFFLINE):
    """Each user's topic ids, strongest first, from UserRows and PostRows."""
    parts = drafted(assemble(users, posts, topics or {}), settings).parts
    return {
        user: [parts["topics/ids"][column] for column in (-row).argsort() if row[column]]
        for user, row in zip(parts["users/ids"], parts["users/interests"].toarray(), strict=True)
    }


def build(runtime, **similarity):
    draft = drafted(read_dataset(runtime.graph), replace(runtime.settings, sentence_model=None), **similarity)
    snapshot = runtime.versions.save(Manifest(new_version(), time.time(), "popular"), draft.parts)
    publish(runtime, snapshot)
    return snapshot


def publish(runtime, snapshot):
    write_interest_graph(runtime.graph, snapshot)
    runtime.graph.write("meta/publish", version=snapshot.version)
    sweep_interest_graph(runtime.graph, snapshot.version)
