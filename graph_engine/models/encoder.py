"""The small sentence encoder that the embedded model runs on this machine."""

import hashlib
import os
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from graph_engine.errors import Location, refuse
from graph_engine.fingerprint import fingerprint

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"

WINDOW = 126
"""Tokens read at once. The model was trained on 128, two of which mark the ends."""
CACHED_TOKENS = 100_000
"""About 150 MB of vectors."""


@dataclass(frozen=True, slots=True)
class Embedding:
    """A text as unit vectors: one for the whole, and one for each word piece."""

    sentence: "Vectors"
    tokens: "Vectors"
    pieces: tuple[str, ...]
    """A piece that continues a word starts with `##`."""


class Encoder:
    """Turns texts into vectors. It is thread-safe, and loads nothing until it is first used."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._network: _Network | None = None
        cache: LRUCache[str, Embedding] = LRUCache(CACHED_TOKENS, lambda found: len(found.pieces) + 1)
        # A thread that wants a text which another is embedding waits for it.
        self._cached = cached(cache, key=str, condition=threading.Condition())(self._embed)

    @cached_property
    def identity(self) -> str:
        """Names the weights and the vocabulary by their content, wherever they are kept."""
        return fingerprint("encoder", [hashlib.sha256(path.read_bytes()).hexdigest() for path in self._files])

    def embed(self, text: str) -> Embedding:
        return self._cached(text)

    def similarity(self, one: str, other: str) -> float:
        """The cosine of two texts' sentence vectors."""
        return float(self.embed(one).sentence @ self.embed(other).sentence)

    def _embed(self, text: str) -> Embedding:
        with self._lock:
            network = self._network = self._network or _Network(*self._files)
        return network.embed(text)

    @cached_property
    def _files(self) -> tuple[Path, Path]:
        if self._folder is None:
            return _from_hub(WEIGHTS), _from_hub(TOKENIZER)
        return _from_folder(self._folder, WEIGHTS), _from_folder(self._folder, TOKENIZER)


class _Network:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        # onnxruntime reports to its makers unless this is set when it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it before us.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # Callers bring a thread per core.
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            editable = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # Neither library has a base class for its errors.
            raise refuse(
                f"the embedded model cannot be loaded: {error}",
                f"download {WEIGHTS} and {TOKENIZER} from {REPOSITORY} again",
                Location(str(tokenizer.parent)),
            ) from error
        editable.truncation = editable.padding = None
        self._tokenizer = editable.compile()
        self._inputs = [node.name for node in self._session.get_inputs()]

    def embed(self, text: str) -> Embedding:
        """A long text is read in windows of equal size, so none of it is dropped."""
        import numpy as np

        first, *ids, last = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        windows = np.array_split(np.array(ids, np.int64), max(1, -(-len(ids) // WINDOW)))
        states = [self._read([first, *window, last]) for window in windows]
        tokens = np.concatenate([state[1:-1] for state in states])
        pieces = tuple(self._tokenizer.decode_tokens(ids, skip_special_tokens=False))
        return Embedding(_unit(np.concatenate(states).mean(axis=0)), _unit(tokens), pieces)

    def _read(self, ids: list[int]) -> "Vectors":
        # Never in a batch: the quantised model scales by the whole batch, so neighbours would move a result.
        import numpy as np

        row = np.array([ids], np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: Vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states


def _unit(vectors: "Vectors") -> "Vectors":
    unit: Vectors = vectors / (vectors**2).sum(axis=-1, keepdims=True) ** 0.5
    return unit


def _from_hub(name: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    if isinstance(cached, str):
        return Path(cached)
    # Or the client reports on the transfer, and on the tools around it. Its variable is read only at import.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
        raise refuse(
            f"the embedded model ({REPOSITORY}, 23 MB) could not be downloaded: {error}",
            f"connect once to the Hugging Face hub, or name a folder that holds {WEIGHTS} and {TOKENIZER}",
        ) from error


def _from_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise refuse(
        f"the embedded model's folder has no {name}",
        f"copy {WEIGHTS} and {TOKENIZER} from {REPOSITORY} into it",
        Location(str(folder)),
    )
