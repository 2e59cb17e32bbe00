"""Writes posts. Rows are merged with what is stored, and only those that change it are written."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from graphsvc_loaders.ingest.deletions import delete_posts
from graphsvc_loaders.ingest.step import ERASED, Step, instants
from graphsvc_loaders.readers import Batch
from graphsvc_loaders.readers.batch import Row
from graphsvc_loaders.readers.rules import is_candidate

WRITTEN = ("text", "url", "image", "image_vector", "candidate", "author_id")


def write_posts(step: Step, batch: Batch) -> None:
    given = _given(step, batch)
    if not given:
        return
    if not step.described:
        step.run("end_references", revision=step.revision)
        step.described = True
    stored = {post["post_id"]: post for post in step.run("stored_posts", ids=list(given))["posts"]}
    new, changed = [], []
    for id_, post in given.items():
        if (old := stored.get(id_)) is None:
            new.append(post)
            continue
        old["tags"].sort()
        if (merged := old | post) != old or is_candidate(merged) != old["labelled"]:
            changed.append(merged)
    posts = new + changed
    step.meet("users", (post.get("author_id") for post in posts))
    step.meet("brands", (post.get("brand_id") for post in posts))
    for query, some in (("create_posts", new), ("rewrite_posts", changed)):
        if some:
            step.run(query, **_columns(some))
    if ids := [post["post_id"] for post in posts if is_candidate(post)]:
        step.run("label_posts", ids=ids, revision=step.revision)
    if ids := [post["post_id"] for post in changed if post["labelled"] and not is_candidate(post)]:
        step.run("unlabel_posts", ids=ids, revision=step.revision)
    step.meet_posts(post.get("about_post_id") for post in posts)
    _link(step, "link_brands", ((post, post.get("brand_id")) for post in posts))
    _link(step, "link_replies", ((post, post.get("about_post_id")) for post in posts))
    _link(step, "link_tags", ((post, tag) for post in posts for tag in post.get("tags", ())))


def _given(step: Step, batch: Batch) -> dict[str, Row]:
    """What the batch says of each post, less anything that was erased; tags as sorted topic ids."""
    if authors := step.gone("user", batch["author_id"]):
        theirs = [author in authors for author in batch["author_id"]]
        delete_posts(step, batch.where(theirs))  # so that no like brings one in by reference
        batch = step.keep(batch, [not mark for mark in theirs], ERASED)
    batch = step.living(batch)
    parents = step.gone("post", batch["about_post_id"])
    topics = step.meet_topics(label for labels in batch["tags"] for label in labels or ())
    given: defaultdict[str, Row] = defaultdict(dict)
    for row in batch.rows():
        del row["file"]
        if row.get("about_post_id") in parents:
            del row["about_post_id"]
        if "tags" in row:
            row["tags"] = sorted({topics[label] for label in row["tags"]})
        given[row["post_id"]].update(row)
    return given


def _columns(posts: list[Row]) -> dict[str, Any]:
    columns = {name: [post.get(name) for post in posts] for name in WRITTEN}
    times = instants([post.get("created_at") for post in posts])
    return {"ids": [post["post_id"] for post in posts], **columns, **times}


def _link(step: Step, query: str, links: Iterable[tuple[Row, str | None]]) -> None:
    if pairs := [(post["post_id"], other) for post, other in links if other is not None]:
        posts, others = zip(*pairs, strict=True)
        step.run(query, posts=posts, others=others)
