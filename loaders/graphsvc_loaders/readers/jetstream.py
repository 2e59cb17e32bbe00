"""Bluesky's Jetstream, versions 1 and 2. Likes and reposts both count as likes."""

from collections.abc import Iterator

from graphsvc_loaders.readers.social import Event, SocialSource

POST = "app.bsky.feed.post"
ENGAGEMENTS = ("app.bsky.feed.like", "app.bsky.feed.repost")
PROFILE = "app.bsky.actor.profile"
TAG = "app.bsky.richtext.facet#tag"


def is_jetstream(line: dict) -> bool:
    return ("did" in line and "kind" in line) or ("$type" in line and "payload" in line)


class Jetstream(SocialSource):
    def events(self, line: dict) -> Iterator[Event]:
        event = line.get("payload", line)
        kind = event.get("kind") or event["$type"].rpartition("#")[2]
        body = event.get(kind, event)  # version 2 is flat
        if kind == "account" and not body["active"] and body.get("status") == "deleted":
            yield "deleted_users", {"user_id": event["did"]}
        elif kind == "commit":
            yield from self._commit(event["did"], body, event.get("time_us") or event.get("time"))

    def _commit(self, did: str, commit: dict, delivered: object) -> Iterator[Event]:
        collection, deleted = commit["collection"], commit["operation"] == "delete"
        key = collection + "/" + commit["rkey"]
        uri = "at://" + did + "/" + key
        if collection == POST and deleted:
            yield "deleted_posts", {"post_id": uri}
        elif collection in ENGAGEMENTS and deleted:
            yield "deleted_likes", {"user_id": did, "record": key}
        elif collection == POST:
            record = commit["record"]
            features = [feature for facet in record.get("facets") or () for feature in facet["features"]]
            yield self.post_by(
                did,
                post_id=uri,
                text=record.get("text"),
                created_at=record.get("createdAt") or delivered,
                about_post_id=record["reply"]["parent"]["uri"] if record.get("reply") else None,
                tags=[feature["tag"] for feature in features if feature.get("$type") == TAG],
                url=f"https://bsky.app/profile/{did}/post/{commit['rkey']}",
            )
        elif collection in ENGAGEMENTS:
            record = commit["record"]
            subject, at = record["subject"]["uri"], record.get("createdAt") or delivered
            if not subject.startswith("at://") or f"/{POST}/" in subject:  # feeds and lists get likes too
                yield "likes", {"user_id": did, "post_id": subject, "created_at": at, "records": [key]}
        elif collection == PROFILE and not deleted:
            table, id_ = ("brands", "brand_id") if self.is_brand(did) else ("users", "user_id")
            yield table, {id_: did, "name": commit["record"].get("displayName")}
