"""What the readers of social networks share: accounts that are brands, and lines of an unexpected shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graphsvc_loaders.readers import formats
from graphsvc_loaders.readers.batch import Batch, Row
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.source import Record, Source, batched

Event = tuple[str, Row]  # a table and cells
BRAND_LIKE = "likes by a brand"


@dataclass
class SocialSource(Source):
    """A subclass turns each line into events; a line with none counts as skipped."""

    def events(self, line: dict) -> Iterator[Event]:
        raise NotImplementedError

    def batches(self, report: FileReport) -> Iterator[Batch]:
        if not self.options.brand_accounts and not self.options.all_candidates:
            report.note("these are all timeline posts; --brand-account or --all-candidates makes candidates")
        return batched(self._records(report))

    @cached_property
    def brands(self) -> set[str]:
        """Ids and handles, in lower case. A reader adds an id when it meets that of a listed handle."""
        return {account.lower().removeprefix("@") for account in self.options.brand_accounts}

    def is_brand(self, account: Any) -> bool:
        return str(account).lower() in self.brands

    def post_by(self, account: Any, **cells: Any) -> Event:
        owner = "brand_id" if self.is_brand(account) else "author_id"
        return "posts", {**cells, owner: account, "candidate": self.options.all_candidates or None}

    def _records(self, report: FileReport) -> Iterator[Record]:
        for line, value in formats.json_lines(self.path, self.options.encoding, report.unreadable):
            try:
                events = list(self.events(value))
            except (KeyError, TypeError, AttributeError) as error:
                fault = f"lacks {error}" if isinstance(error, KeyError) else "has a field of the wrong type"
                report.unreadable(line, f"the line {fault}; it must be as the network delivered it")
                continue
            kept = [event for event in events if event[0] != "likes" or not self.is_brand(event[1]["user_id"])]
            report.read += len(events) - len(kept) + (not events)
            report.skip(BRAND_LIKE, len(events) - len(kept))
            report.skip("other kinds of event", not events)
            yield from ((line, table, cells) for table, cells in kept)
