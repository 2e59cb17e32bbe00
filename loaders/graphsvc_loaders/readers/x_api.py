"""X API v2 JSON Lines: pages, stream lines and flat posts, under the old field names and the new."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from graphsvc_loaders.readers import formats
from graphsvc_loaders.readers.batch import Batch
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.social import Event, SocialSource

LIKING_USERS = re.compile(r"/2/(?:tweets|posts)/([^/?]+)/(?:liking_users|retweeted_by|reposted_by)")
LIKED_POSTS = re.compile(r"/2/users/([^/?]+)/liked_(?:tweets|posts)")
FLAT_POST_KEYS = {"referenced_tweets", "referenced_posts", "note_tweet", "note_post", "conversation_id"}
FLAT_POST_KEYS |= {"edit_history_tweet_ids", "edit_history_post_ids", "public_metrics", "__twarc"}


def is_x_api(line: dict) -> bool:
    if "post_id" in line or "user_id" in line:
        return False
    is_flat = "id" in line and (isinstance(line.get("author"), dict) or not FLAT_POST_KEYS.isdisjoint(line))
    return is_flat or isinstance(line.get("data"), list | dict)


class XApi(SocialSource):
    def batches(self, report: FileReport) -> Iterator[Batch]:
        if not all(map(str.isdecimal, self.brands)):
            self._learn_brand_ids()
        return super().batches(report)

    def events(self, line: dict) -> Iterator[Event]:
        accounts, posts, main = _contents(line)
        for account in accounts:
            table, id_ = ("brands", "brand_id") if self.is_brand(account["id"]) else ("users", "user_id")
            yield table, {id_: account["id"], "name": account.get("name") or account.get("username")}
        for post in posts:
            yield from self._post(post)
        url = (line.get("__twarc") or {}).get("url", "")
        if match := LIKING_USERS.search(url):
            yield from (("likes", {"user_id": account["id"], "post_id": match[1]}) for account in main)
        elif match := LIKED_POSTS.search(url):
            yield from (("likes", {"user_id": match[1], "post_id": post["id"]}) for post in main)

    def _post(self, post: dict) -> Iterator[Event]:
        references = {reference["type"]: reference["id"] for reference in _references(post)}
        author = post.get("author_id") or (post.get("author") or {}).get("id")
        if original := references.get("retweeted") or references.get("reposted"):
            yield "likes", {"user_id": author, "post_id": original, "created_at": post.get("created_at")}
            return
        whole = post.get("note_tweet") or post.get("note_post") or post
        hashtags = (whole.get("entities") or {}).get("hashtags") or ()
        yield self.post_by(
            author,
            post_id=post["id"],
            text=unescape(whole["text"]),
            created_at=post.get("created_at"),
            about_post_id=references.get("replied_to"),
            tags=[hashtag["tag"] for hashtag in hashtags],
            url=f"https://x.com/i/status/{post['id']}",
        )

    def _learn_brand_ids(self) -> None:
        """A post may come before the line that ties its author's id to a handle."""
        for _, line in formats.json_lines(self.path, self.options.encoding, formats.ignore):
            with suppress(KeyError, TypeError, AttributeError):  # the real pass reports the line
                accounts = _contents(line)[0]
                self.brands.update([str(one["id"]) for one in accounts if self.is_brand(one.get("username", ""))])


def _contents(line: dict) -> tuple[list[dict], list[dict], list[dict]]:
    """A line's accounts, its posts, and those of either that were asked for rather than included."""
    data = line.get("data") or ([line] if "id" in line else [])
    main = data if isinstance(data, list) else [data]
    includes = line.get("includes") or {}
    posts = [*includes.get("tweets", ()), *includes.get("posts", ())]
    posts += [item for item in main if "username" not in item or "text" in item]
    posts += [reference for post in posts for reference in _references(post) if "text" in reference]
    accounts = [
        *includes.get("users", ()),
        *(item for item in main if "username" in item and "text" not in item),
    ]
    accounts += [post["author"] for post in posts if post.get("author")]
    return accounts, posts, main


def _references(post: dict) -> list[dict]:
    return post.get("referenced_tweets") or post.get("referenced_posts") or []
