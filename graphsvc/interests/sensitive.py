"""Topics that are never inferred about a person: health, politics, religion, sexuality and ethnicity."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import topic_id

BUILT_IN = Path(__file__).with_name("sensitive.txt")


def sensitive_mask(topic_ids: Iterable[str], setting: str | None) -> np.ndarray:
    """Marks the topics that hold a listed word. `setting` is the value of GRAPHSVC_SENSITIVE_TOPICS."""
    pattern = _pattern(setting)
    return np.array([bool(pattern and pattern.search(topic)) for topic in topic_ids], bool)


@lru_cache(maxsize=2**14)
def is_sensitive(topic: str, setting: str | None) -> bool:
    return bool(sensitive_mask([topic], setting)[0])


@cache
def _pattern(setting: str | None) -> re.Pattern[str] | None:
    if setting and setting.strip().lower() == "none":
        return None
    text = BUILT_IN.read_text(encoding="utf-8") + "\n" + _own_list(setting or "")
    listed = {topic_id(entry) for line in text.splitlines() for entry in line.partition("#")[0].split(",")}
    whole = "|".join(re.escape(entry) for entry in sorted(listed) if entry and "*" not in entry)
    starts = "|".join(re.escape(entry[:-1]) for entry in sorted(listed) if re.fullmatch(r"[^*]+\*", entry))
    parts = "|".join(re.escape(entry[1:].rstrip("*")) for entry in sorted(listed) if re.match(r"\*[^*]", entry))
    return re.compile(rf"(?<!\w)(?:(?:{whole})(?:e?s)?(?!\w)|{starts})|{parts}")


def _own_list(setting: str) -> str:
    """The text of a file, or the setting itself if it is plainly words."""
    if "," in setting and not re.search(r"[/\\]", setting):
        return setting
    path = Path(setting).expanduser()
    if not (path.is_file() or re.search(r"[/\\.]", setting)):
        return setting
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise BadInput(
            f"GRAPHSVC_SENSITIVE_TOPICS names {setting}, which cannot be read as UTF-8 text. "
            "Set it to a file with a word on each line, to words separated by commas, or to none."
        ) from error
