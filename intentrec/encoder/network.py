"""A loaded encoder, and the features that it gives for a text."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from intentrec.encoder.session import Session, open_gpu_session, open_session
from intentrec.storage.sealed import Sealed
from intentrec.text import encodable, normalise

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"

_NO_VIEWS = np.zeros(0, np.float16)


class Features(NamedTuple):
    """What the frozen encoder makes of one text."""

    offsets: NDArray[np.uint16]  # (tokens, 2): start and end in the text; a special token has (0, 0)
    layers: NDArray[np.float16]  # (tokens, 4, width): three inner layers, then the last
    extra: NDArray[np.float16]  # (networks, width): the mean of each further network's last layer
    views: NDArray[np.float16]  # as `views` lays them out; empty without an adapter

    def pack(self) -> bytes:
        sizes = np.array([*self.layers.shape, len(self.extra)], np.uint16)
        return b"".join(part.tobytes() for part in (sizes, *self))

    @classmethod
    def unpack(cls, data: bytes) -> "Features":
        words = np.frombuffer(data, np.uint16)
        tokens, depth, width, others = words[:4].tolist()
        floats = words[4 + 2 * tokens :].view(np.float16)
        start = tokens * depth * width
        end = start + others * width
        layers, extra = floats[:start].reshape(tokens, depth, width), floats[start:end].reshape(others, width)
        return cls(words[4 : 4 + 2 * tokens].reshape(tokens, 2), layers, extra, floats[end:])


@dataclass
class Held:
    features: Features


class Network:
    """One converted model. Safe to use from any thread, and after a fork."""

    def __init__(self, digest: str, tokenizer: Tokenizer, session: Session) -> None:
        self.digest, self.tokenizer = digest, tokenizer
        self._run = session.run

    @staticmethod
    def load(sealed: Sealed, prefix: str = "", device: str = "cpu") -> "Network":
        """Check the files, and give the one copy that this process has of their content."""
        graph, vocabulary = sealed.path(prefix + GRAPH), sealed.path(prefix + TOKENIZER)
        digest = sealed.digests[prefix + GRAPH] + sealed.digests[prefix + TOKENIZER]
        if (network := _loaded.get((digest, device))) is None:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            # A user who types "[SEP]" means those five characters.
            tokenizer.encode_special_tokens = True
            session = open_session(graph) if device == "cpu" else _open_on_gpu(graph)
            network = _loaded.setdefault((digest, device), Network(digest, tokenizer, session))
        return network

    def __call__(self, text: str) -> tuple[list[tuple[int, int]], NDArray[np.float16], NDArray[np.float16]]:
        """Offsets, layers and views. A text runs alone, so no other text can affect its rounding.

        A long one runs in several windows, and has the views of the first.
        """
        first = self.tokenizer.encode(text)
        offsets, (layers, *views) = first.offsets, self._outputs(first.ids)
        if rest := first.overflowing:
            offsets += [pair for window in rest for pair in window.offsets]
            layers = np.concatenate([layers, *(self._outputs(window.ids)[0] for window in rest)])
        return offsets, layers, views[0] if views else _NO_VIEWS

    def _outputs(self, ids: list[int]) -> list[NDArray[np.float16]]:
        return [output[0] for output in self._run(None, {"ids": np.array([ids], np.int64)})]


_loaded: weakref.WeakValueDictionary[tuple[str, str], Network] = weakref.WeakValueDictionary()


class Encoder:
    """The first network gives token features; any others, of the same width, add a sentence vector each."""

    def __init__(self, networks: Sequence[Network]) -> None:
        self._first, *self._others = networks
        self.digest = "".join(network.digest for network in networks)
        self._held: weakref.WeakValueDictionary[str, Held] = weakref.WeakValueDictionary()

    def hold(self, text: str) -> Held:
        """Encode the text now, so that `encode` need not while the caller keeps what this gives."""
        held = self._held[text] = Held(self.encode(text))
        return held

    def encode(self, text: str) -> Features:
        if held := self._held.get(text):
            return held.features
        text = normalise(text)
        offsets, layers, views = self._first(text)
        means = [network(text)[1][:, -1].mean(axis=0, dtype=np.float32) for network in self._others]
        extra = np.array(means, np.float16).reshape(-1, layers.shape[-1])
        return Features(np.array(offsets, np.uint16), layers, extra, views)

    def first_only(self) -> "Encoder":
        """The same token features, without the cost of the sentence vectors."""
        return Encoder([self._first])

    def knows(self, word: str) -> bool:
        """Whether the word is common enough, as a word or a name, to have a token of its own."""
        return len(self._first.tokenizer.encode(encodable(word), add_special_tokens=False)) == 1


def _open_on_gpu(graph: Path) -> Session:
    from intentrec.encoder.quantize import dequantize

    return open_gpu_session(dequantize(graph.read_bytes()))
