"""SigLIP, which puts images and phrases into one space. Importing this module needs the `images` extra."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers

from graphsvc.domain.matrices import unit_rows
from graphsvc.domain.workers import IN_PROCESS, Workers
from graphsvc.services.pictures import open_picture
from graphsvc.text.sentences import EncoderUnavailable

SIDE = 224
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def embed_images(batches: Sequence[Sequence[str]], model: str, workers: Workers) -> Iterator[list[np.ndarray | str]]:
    """For each file of each batch a unit vector, or why there is none."""
    # Workers would each put a copy of the model on the GPU, and so fill it.
    return (workers if DEVICE == "cpu" else IN_PROCESS).map(_embed_batch, batches, model, DEVICE)


def _embed_batch(paths: Sequence[str], model: str, device: str) -> list[np.ndarray | str]:
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:  # on a GPU, opening the files is most of the work
        pictures = list(pool.map(_pixels, paths))
    readable = [picture for picture in pictures if not isinstance(picture, str)]
    if not readable:
        return pictures
    batch = torch.from_numpy(np.stack(readable)).to(device).permute(0, 3, 1, 2) / 127.5 - 1
    vectors = iter(_run(_load(model, device)[0].vision_model, pixel_values=batch))
    return [picture if isinstance(picture, str) else next(vectors) for picture in pictures]


def embed_phrases(phrases: Sequence[str], model: str) -> np.ndarray:
    network, tokenizer = _load(model, DEVICE)
    # SigLIP reads its last position, and was trained with every text padded to 64.
    ids = tokenizer(list(phrases), padding="max_length", max_length=64, truncation=True, return_tensors="pt")
    return np.vstack([_run(network.text_model, input_ids=batch) for batch in ids["input_ids"].to(DEVICE).split(64)])


def _run(tower: torch.nn.Module, **inputs: torch.Tensor) -> np.ndarray:
    with torch.inference_mode():
        output = tower(**inputs)
    return unit_rows(output.pooler_output.cpu().numpy())


def _pixels(path: str) -> np.ndarray | str:
    """Squeezed to a square, as in SigLIP's training."""
    picture = open_picture(path, SIDE)
    return picture if isinstance(picture, str) else np.asarray(picture.resize((SIDE, SIDE)))


@cache
def _load(model: str, device: str) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network: Any = transformers.SiglipModel.from_pretrained(model, use_safetensors=True)
        return network.to(device).eval(), transformers.AutoTokenizer.from_pretrained(model)
    except OSError as error:
        raise EncoderUnavailable(
            f"Could not fetch the image model {model}: check the network, or load precomputed vectors."
        ) from error
