"""A version in the making. Each job of a build reads the data and earlier parts, and adds its own."""

import logging
from dataclasses import dataclass, field
from typing import Any

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.settings import Settings
from graphsvc.domain.workers import IN_PROCESS, Workers
from graphsvc.ranking.evidence import Replies
from graphsvc.text.encoder import TextFeatures

log = logging.getLogger(__name__)


@dataclass
class Draft:
    data: Dataset
    settings: Settings
    workers: Workers = IN_PROCESS
    seed: int = 0
    parts: dict[str, Any] = field(default_factory=dict)  # saved as the snapshot; see snapshot.versions
    notes: list[str] = field(default_factory=list)
    # Serving needs neither of these, so they are not parts.
    replies: Replies | None = None
    timelines: TextFeatures | None = None  # of each user's own posts

    def left_out(self, note: str) -> None:
        """Tells the user, now and in the manifest, what the data did not allow and why."""
        log.info(note)
        self.notes.append(note)
