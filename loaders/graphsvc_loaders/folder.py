"""A data folder straight into a Dataset, as a load into an empty graph would give it."""

import logging
from collections import defaultdict
from pathlib import Path

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.dataset import Dataset
from graphsvc.domain.names import TRAITS, erased_hash, topic_id
from graphsvc_loaders.readers import DEFAULTS, Batch, LoadOptions, LoadReport, read_batches, seldom_collecting
from graphsvc_loaders.readers.batch import Row
from graphsvc_loaders.readers.rules import is_candidate, latest, outlives, record_hash
from graphsvc_loaders.readers.times import MICROS

log = logging.getLogger(__name__)
Times = defaultdict[str, dict[str, int | None]]  # by user, then post


def read_folder(
    path: str | Path, min_age: int = 18, options: LoadOptions = DEFAULTS, report: LoadReport | None = None
) -> Dataset:
    """Rejected rows raise BadInput, unless the caller passes a `report` to take them."""
    contents, own_report = _Contents(), report or LoadReport()
    with seldom_collecting():
        for batch in read_batches(path, options, own_report):
            contents.add(batch)
    for message in own_report.messages():
        log.warning("%s", message)
    if report is None:
        own_report.raise_if_rejected()
    return contents.dataset(min_age)


class _Contents:
    def __init__(self) -> None:
        self.users: defaultdict[str, Row] = defaultdict(dict)
        self.posts: defaultdict[str, Row] = defaultdict(dict)  # a row is empty if known only by reference
        self.topics: dict[str, str] = {}
        self.interests: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self.unlikes: Times = defaultdict(dict)
        self.likes: list[Batch] = []
        self.erased: set[str] = set()

    def add(self, batch: Batch) -> None:
        if batch.table == "likes":
            self.likes.append(batch)  # they wait for every deletion
            return
        for row in batch.rows():
            match batch.table:
                case "erased":
                    self.erased.add(row["hash"])
                case "deleted_users":
                    self.erased.add(erased_hash("user", row["user_id"]))
                case "deleted_posts":
                    self.erased.add(erased_hash("post", row["post_id"]))
                case "deleted_likes":
                    self.erased.add(record_hash(row["user_id"], row["record"]))
                case "users":
                    user = self.users[row["user_id"]]
                    user.update(row, opted_out=user.get("opted_out") or row.get("opted_out"))
                case "posts":
                    self._add_post(row)
                case "interests" if self._meet(row["user_id"]):
                    own, topic = self.interests[row["user_id"]], self._topic(row["topic"])
                    own[topic] = row.get("weight", own.get(topic, 1.0))
                case "dismissals":
                    self._meet(row["user_id"], row["post_id"])
                case "unlikes" if self._meet(row["user_id"], row["post_id"]):
                    unliked = self.unlikes[row["user_id"]]
                    unliked[row["post_id"]] = latest(unliked.get(row["post_id"]), row.get("created_at"))

    def dataset(self, min_age: int) -> Dataset:
        for id_, post in self.posts.items():
            if self._gone("user", post.get("author_id")):
                self.erased.add(erased_hash("post", id_))
        likes, described = self._standing_likes(), any(self.posts.values())
        users = [
            _user_row(id_, user, likes[id_], self.interests[id_], min_age)
            for id_, user in self.users.items()
            if not self._gone("user", id_)
        ]
        posts = (
            _post_row(id_, post, is_candidate(post) if post else not described)
            for id_, post in self.posts.items()
            if not self._gone("post", id_)
        )
        return assemble(users, posts, self.topics)

    def _add_post(self, row: Row) -> None:
        if not self._gone("post", row["post_id"]) and not self._gone("user", row.get("author_id")):
            self._meet(row.get("author_id"))
            self._meet(None, row.get("about_post_id"))
            if "tags" in row:
                row["tags"] = list(dict.fromkeys(map(self._topic, row["tags"])))
        self.posts[row["post_id"]].update(row)

    def _standing_likes(self) -> Times:
        likes: Times = defaultdict(dict)
        for batch in self.likes:
            columns = (batch[name] for name in ("user_id", "post_id", "created_at", "records"))
            for user, post, at, records in zip(*columns, strict=True):
                deleted = records and all(record_hash(user, record) in self.erased for record in records)
                unliked = self.unlikes.get(user, {})
                if not deleted and self._meet(user, post) and (post not in unliked or outlives(at, unliked[post])):
                    likes[user][post] = latest(likes[user].get(post), at)
        return likes

    def _meet(self, user: str | None, post: str | None = None) -> bool:
        """Creates what a row names, unless either was erased."""
        if self.erased and (self._gone("user", user) or self._gone("post", post)):
            return False
        if user is not None and user not in self.users:
            self.users[user] = {}
        if post is not None and post not in self.posts:
            self.posts[post] = {}
        return True

    def _gone(self, kind: str, id_: str | None) -> bool:
        return bool(self.erased) and id_ is not None and erased_hash(kind, id_) in self.erased

    def _topic(self, label: str) -> str:
        self.topics.setdefault(id_ := topic_id(label), label)
        return id_


def _seconds(micros: int | None) -> int | None:
    return None if micros is None else int(micros / MICROS)  # toward zero, as Neo4j rounds


def _user_row(id_: str, user: Row, likes: dict[str, int | None], interests: dict[str, float], min_age: int) -> UserRow:
    age = user.get("age")
    if user.get("opted_out") or (age and age.low < min_age):
        return UserRow(id_, profiled=False)
    return UserRow(
        id_,
        True,
        age.age if age else None,
        user.get("gender"),
        user.get("mbti"),
        [user.get(trait) for trait in TRAITS],
        [(post, _seconds(at)) for post, at in likes.items()],
        list(interests.items()),
    )


def _post_row(id_: str, post: Row, candidate: bool) -> PostRow:
    return PostRow(
        id_,
        candidate,
        post.get("text", ""),
        _seconds(post.get("created_at")),
        post.get("image", ""),
        post.get("author_id"),
        post.get("brand_id"),
        post.get("about_post_id"),
        post.get("tags", ()),
        post.get("image_vector"),
    )
