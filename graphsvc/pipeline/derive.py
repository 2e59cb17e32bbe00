"""Everything that a build derives before it trains a ranker. It needs no database."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.interests import Measure
from graphsvc.domain.settings import Settings
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.ranking.evidence import Evidence, gather_evidence
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.images import add_image_features
from graphsvc_loaders.interests import add_interests
from graphsvc_loaders.personality import add_personality
from graphsvc_loaders.similarity import add_similarity
from graphsvc_loaders.text_features import add_text_features
from graphsvc_loaders.workers import choose_workers

log = logging.getLogger(__name__)
DEFAULT_MEASURE = Measure()


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    log.info("%s: %.1f s", name, time.perf_counter() - started)


def derive(
    data: Dataset,
    settings: Settings,
    seed: int = 0,
    personality_model: Path | None = None,
    measure: Measure = DEFAULT_MEASURE,
) -> Draft:
    draft = Draft(data, settings, choose_workers(settings, len(data.posts.ids)), seed)
    draft.parts["users/ids"] = data.users.ids
    draft.parts["users/profiled"] = data.users.profiled
    draft.parts["posts/ids"] = Vocabulary(data.posts.ids.ids[: data.posts.candidates])
    draft.parts["brands"] = data.brands
    with step("Text features"):
        add_text_features(draft)
    with step("Images"):
        add_image_features(draft)
    with step("Personality"):
        add_personality(draft, personality_model)
    with step("Interests"):
        add_interests(draft)
    with step("Similar users"):
        add_similarity(draft, measure)
    return draft


def evidence_of(draft: Draft) -> Evidence:
    assert draft.replies is not None
    return gather_evidence(draft.data, draft.parts, draft.replies)
