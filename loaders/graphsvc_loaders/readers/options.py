"""What a user may say about their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class LoadOptions:
    renames: Mapping[str, str] = field(default_factory=dict)  # `theirs` or `table.theirs`: our column
    min_rating: float | None = None
    trait_scale: tuple[float, float] = (0.0, 1.0)
    date_order: str | None = None  # `dmy` or `mdy`
    timezone: str = "UTC"  # of times that name none
    encoding: str = "utf-8-sig"
    table: str | None = None  # of files whose names do not tell it
    brand_accounts: frozenset[str] = frozenset()  # ids or handles, in Bluesky and X files
    all_candidates: bool = False  # in Bluesky and X files
    rejects: Path | None = None  # a CSV to hold every rejection
    dry_run: bool = False


DEFAULTS = LoadOptions()
