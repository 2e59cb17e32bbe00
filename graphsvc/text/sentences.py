"""A pretrained sentence encoder, run as ONNX so that serving needs no torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.matrices import unit_rows

MAX_TOKENS = 64
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"


class EncoderUnavailable(GraphsvcError):
    code = "UNAVAILABLE"


class SentenceEncoder:
    def __init__(self, model: str) -> None:
        """`model` is a name on Hugging Face, or a folder laid out the same way."""
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(_file(model, WEIGHTS), options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(_file(model, TOKENIZER))
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width) unit vectors; zero for an empty text."""
        from concurrent.futures import ThreadPoolExecutor
        from os import cpu_count

        distinct = list(dict.fromkeys(texts))
        with ThreadPoolExecutor(cpu_count()) as pool:
            vectors = dict(zip(distinct, pool.map(self._encode_one, distinct), strict=True))
        return unit_rows(np.array([vectors[text] for text in texts], np.float32).reshape(-1, self.width))

    def _encode_one(self, text: str) -> np.ndarray:
        """One text a call: quantisation is per batch, so in one a vector would depend on its company."""
        if not text.strip():
            return np.zeros(self.width, np.float32)
        encoded = self._tokenizer.encode(text[: MAX_TOKENS * 12])
        tokens = [token for token, real in zip(encoded.ids, encoded.attention_mask, strict=True) if real]
        ids = np.array([tokens[:-1][: MAX_TOKENS - 1] + tokens[-1:]], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)


@cache
def sentence_encoder(model: str) -> SentenceEncoder:
    return SentenceEncoder(model)


def _file(model: str, name: str) -> str:
    if (Path(model) / name).exists():
        return str(Path(model) / name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
        return cached if isinstance(cached, str) else hf_hub_download(model, name)
    except Exception as error:  # the hub's client has no common root for its errors
        raise EncoderUnavailable(
            f"Could not fetch {name} of the sentence encoder {model} ({type(error).__name__}). "
            "Check the network, or set GRAPHSVC_SENTENCE_MODEL to a folder, or to none."
        ) from error
