"""Everything held about one person, for their own eyes."""

from contextlib import suppress
from typing import Any

import orjson

from graphsvc.domain.errors import NotBuilt
from graphsvc.services.interests import implicit_interests
from graphsvc.services.runtime import Runtime

IMPLICIT_INTERESTS = 50


def personal_data(runtime: Runtime, user_id: str) -> dict[str, Any] | None:
    """Plain JSON values. The profile is every property of the user, derived ones included."""
    found = runtime.graph.read("people/export", id=user_id)
    if not found:
        return None
    held = found[0] | {"implicitInterests": [], "modelVersions": _versions_holding(runtime, user_id)}
    with suppress(NotBuilt):
        held["implicitInterests"] = [
            {"topic": item.topic.label, "score": item.score, "because": [own.label for own in item.because]}
            for item in implicit_interests(runtime, [user_id], IMPLICIT_INTERESTS)[0] or ()
        ]
    return orjson.loads(orjson.dumps(held, default=str, option=orjson.OPT_SERIALIZE_NUMPY))


def _versions_holding(runtime: Runtime, user_id: str) -> list[dict[str, Any]]:
    return [
        {"version": manifest.version, "rows": [part for part in manifest.parts if part.startswith("users/")]}
        for manifest in runtime.versions.manifests()
        if user_id in runtime.versions.open(manifest.version).users
    ]
