"""Rules for ids and profile values that every writer of the graph shares."""

import hashlib
import re
import unicodedata

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
MODEL_NAMES = ("blend", "graph", "persic", "ease", "content", "popular")
MBTI_LETTERS = "ENTJ"
MAX_ID_BYTES = 1000  # Neo4j fails a whole transaction on an index key of about 8 kB
MAX_TEXT_CHARS = 100_000


def topic_id(label: str) -> str:
    """`Neural-Networks` and `neural networks` are one topic."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", label).casefold()).strip(" #")


def erased_hash(kind: str, id_: str) -> str:
    """What stays of an erased `user` or deleted `post`: enough to refuse it in a later load."""
    return hashlib.sha256(f"{kind}:{id_}".encode()).hexdigest()
