"""From the graph's source data to a published version."""

import logging
import time
from pathlib import Path

import numpy as np

from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.interests import Measure
from graphsvc.pipeline.derive import DEFAULT_MEASURE, derive, evidence_of, step
from graphsvc.services.publishing import BUILD_LOCK, drop_departed, prune, publish
from graphsvc.services.runtime import Runtime
from graphsvc.services.text_properties import write_text_properties
from graphsvc.snapshot.versions import Manifest, new_version
from graphsvc.store.dataset import read_dataset
from graphsvc_gnn.training import train
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.insight_inputs import add_insight_inputs
from graphsvc_loaders.personality.model_file import load_model

log = logging.getLogger(__name__)


def build(
    runtime: Runtime,
    model: str = "blend",
    seed: int = 0,
    personality_model: Path | None = None,
    measure: Measure = DEFAULT_MEASURE,
    serve: bool = True,
) -> Manifest:
    """Without `serve`, the version is saved and the published one stays. A second build waits for the first."""
    if personality_model:
        load_model(personality_model)  # a bad file fails before the slow steps
    with runtime.graph.exclusive(BUILD_LOCK):
        with step("Reading the graph"):
            data = read_dataset(runtime.graph)
        if not len(data.users.ids) and not len(data.posts.ids):
            raise GraphsvcError("The graph is empty: run `graphsvc load DIR` first.")
        draft = derive(data, runtime.settings, seed, personality_model, measure)
        add_insight_inputs(draft)
        with step("Ranker"):
            manifest = _add_rankers(draft, model)
        with step("Publishing" if serve else "Saving"):
            try:
                runtime.versions.save(manifest, draft.parts)
            except OSError as error:
                raise GraphsvcError(
                    f"Could not save the new version: {error}. "
                    "The published one still serves. Free some space, then build again."
                ) from error
            drop_departed(runtime, data.users.ids, data.users.profiled, draft.parts["posts/ids"])
            if serve:
                publish(runtime, manifest.version)
                _write_text(runtime, draft)
            prune(runtime)
    return runtime.versions.open(manifest.version).manifest


def _add_rankers(draft: Draft, model: str) -> Manifest:
    data, evidence = draft.data, evidence_of(draft)
    trained = train(model, evidence, draft.seed)
    if trained.note:
        draft.left_out(trained.note)
    draft.parts |= {f"models/{name}": ranker for name, ranker in trained.rankers.items()}
    draft.parts |= {"users/ranking": evidence.people.profiles, "users/liked": evidence.people.liked}
    counts = {
        "users": len(data.users.ids),
        "profiled users": int(np.sum(data.users.profiled)),
        "brands": len(data.brands),
        "candidates": data.posts.candidates,
        "timeline posts": len(data.posts.ids) - data.posts.candidates,
        "likes": len(data.likes),
    }
    return Manifest(new_version(), time.time(), trained.name, [], trained.scores, counts, draft.notes)


def _write_text(runtime: Runtime, draft: Draft) -> None:
    assert draft.timelines is not None
    terms = draft.parts["text/encoder"].terms
    for kind, text in (("posts", draft.parts["posts/text"]), ("users", draft.timelines)):
        write_text_properties(runtime.graph, kind, draft.parts[f"{kind}/ids"], text, terms)
