"""A feed's cursor lists the posts already served, so pages neither repeat nor skip when the ranking moves."""

import base64
import hashlib
from collections.abc import Iterable

import numpy as np

from graphsvc.domain.errors import BadInput

MAX_DEPTH = 1000
WIDTH = 6  # bytes a post
PREFIX = "f."


def fingerprints(post_ids: Iterable[str]) -> np.ndarray:
    digests = (hashlib.blake2b(id_.encode(), digest_size=WIDTH).digest() for id_ in post_ids)
    return np.frombuffer(b"".join(digests), f"S{WIDTH}")


def extended(cursor: str | None, served: np.ndarray) -> str:
    return (cursor or PREFIX) + base64.urlsafe_b64encode(served.tobytes()).decode()


def served_by(cursor: str) -> np.ndarray:
    try:
        if cursor.startswith(PREFIX):
            raw = base64.b64decode(cursor.removeprefix(PREFIX), b"-_", validate=True)
            if 0 < len(raw) <= MAX_DEPTH * WIDTH:
                return np.frombuffer(raw, f"S{WIDTH}")
    except ValueError:
        pass
    raise BadInput("`after` is not a cursor of a feed: pass the `endCursor` of the last page.")
