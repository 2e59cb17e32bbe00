"""Writes likes, unlikes and dismissals. A user's old likes are read once, and the rest simply created."""

from collections import Counter
from collections.abc import Callable, Collection
from itertools import accumulate, chain
from typing import Any

from graphsvc_loaders.ingest.step import ERASED, Step, distinct, instants
from graphsvc_loaders.readers import Batch
from graphsvc_loaders.readers.rules import latest, outlives, record_hash

Pair = tuple[str, str]  # user, post
Like = tuple[int | None, list[str] | None]  # its time, and the keys of the records that made it


def likes_writer(batch: Batch) -> Callable[[Step], None]:
    """The batch must be grouped by user. The usual case, all new, is worked out before the lock is taken."""
    all_likes = _each_once(batch)
    all_new = _creation(all_likes)

    def write(step: Step) -> None:
        standing = _with_living_records(step, step.living(batch))
        liked, unliked = _stored(step, standing)
        if unliked:
            rows = zip(_pairs(standing), standing["created_at"], strict=True)
            marks = [pair not in unliked or outlives(at, unliked[pair]) for pair, at in rows]
            standing = step.keep(standing, marks, "unliked since")
        likes = all_likes if standing is batch else _each_once(standing)
        if known := [pair for pair in chain(liked, unliked) if pair in likes]:
            likes = likes | {pair: _joined(liked[pair], likes[pair]) for pair in known if pair in liked}
            likes = {pair: like for pair, like in likes.items() if like != liked.get(pair)}
            _drop(step, [pair for pair in known if pair in likes])
        if likes:
            step.run("create_likes", **(all_new if likes is all_likes else _creation(likes)))

    return write


def rehearse_likes(step: Step) -> None:
    """A new server takes seconds to plan its first queries. It may as well do so while files are read."""
    for query in ("known_posts", "stored_likes"):
        step.run(query, ids=[])
    step.run("create_references", ids=[], revision=0)
    step.run("create_likes", **_creation({}))


def write_unlikes(step: Step, batch: Batch) -> None:
    batch = step.living(batch)
    liked, unliked = _stored(step, batch)
    times: dict[Pair, int | None] = {}
    for pair, at in zip(_pairs(batch), batch["created_at"], strict=True):
        at = latest(at, times.get(pair, unliked.get(pair)))
        if not (pair in liked and outlives(liked[pair][0], at)) and (pair not in unliked or unliked[pair] != at):
            times[pair] = at
    _drop(step, times)
    step.run("create_unlikes", **_ends(times), **instants(list(times.values())))


def write_dismissals(step: Step, batch: Batch) -> None:
    batch = step.living(batch)
    step.meet("users", batch["user_id"])
    step.meet_posts(batch["post_id"])
    step.run("dismissals", **_ends(_pairs(batch)), **instants(batch["created_at"]))


def _pairs(batch: Batch) -> list[Pair]:
    return list(zip(batch["user_id"], batch["post_id"], strict=True))


def _ends(pairs: Collection[Pair]) -> dict[str, list[str]]:
    return {"users": [pair[0] for pair in pairs], "posts": [pair[1] for pair in pairs]}


def _stored(step: Step, batch: Batch) -> tuple[dict[Pair, Like], dict[Pair, int | None]]:
    """Creates the batch's users and posts, and gives all of those users' likes and unlikes."""
    step.meet_posts(batch["post_id"])
    liked, unliked = {}, {}
    for user, post, is_like, at, records in step.run("stored_likes", ids=distinct(batch["user_id"]))["rows"]:
        if is_like:
            liked[user, post] = (at, records)
        else:
            unliked[user, post] = at
    return liked, unliked


def _with_living_records(step: Step, batch: Batch) -> Batch:
    if not step.any_erased or not any(batch["records"]):
        return batch
    hashed = [
        {record_hash(user, record): record for record in records or ()}
        for user, records in zip(batch["user_id"], batch["records"], strict=True)
    ]
    deleted = step.erased_among({hash_ for own in hashed for hash_ in own})
    living = [[record for hash_, record in own.items() if hash_ not in deleted] or None for own in hashed]
    batch = Batch(batch.table, batch.lines, batch.columns | {"records": living})
    return step.keep(batch, [bool(left or not own) for own, left in zip(hashed, living, strict=True)], ERASED)


def _joined(one: Like, other: Like) -> Like:
    return latest(one[0], other[0]), sorted({*(one[1] or ()), *(other[1] or ())}) or None


def _drop(step: Step, pairs: Collection[Pair]) -> None:
    if pairs:
        step.run("drop_likes", **_ends(pairs))


def _each_once(batch: Batch) -> dict[Pair, Like]:
    pairs, given = _pairs(batch), list(zip(batch["created_at"], batch["records"], strict=True))
    likes = dict(zip(pairs, given, strict=True))
    if len(likes) < len(batch):
        for pair, like in zip(pairs, given, strict=True):
            if like is not likes[pair]:
                likes[pair] = _joined(likes[pair], like)
    return likes


def _creation(likes: dict[Pair, Like]) -> dict[str, Any]:
    """The parameters of `create_likes`."""
    ends = _ends(likes)
    counts, posts = Counter(ends["users"]), distinct(ends["posts"])
    places = {id_: place for place, id_ in enumerate(posts)}
    records = [like[1] for like in likes.values()]
    return {
        "users": list(counts),
        "starts": [0, *accumulate(counts.values())],
        "posts": posts,
        "post": [places[id_] for id_ in ends["posts"]],
        "records": records if any(records) else [],
        **instants([like[0] for like in likes.values()]),
    }
