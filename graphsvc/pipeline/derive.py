"""Everything that a build derives before it trains a ranker. It needs no database."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.settings import Settings
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.ranking.evidence import Evidence, gather_evidence
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.text_features import add_text_features

log = logging.getLogger(__name__)


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    log.info("%s: %.1f s", name, time.perf_counter() - started)


def derive(data: Dataset, settings: Settings, seed: int = 0, personality_model: Path | None = None) -> Draft:
    draft = Draft(data, settings, seed=seed)
    draft.parts["users/ids"] = data.users.ids
    draft.parts["posts/ids"] = Vocabulary(data.posts.ids.ids[: data.posts.candidates])
    with step("Text features"):
        add_text_features(draft)
    return draft


def evidence_of(draft: Draft) -> Evidence:
    assert draft.replies is not None
    return gather_evidence(draft.data, draft.parts, draft.replies)
