"""A loaded encoder, and the features that it gives for a text."""

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from intentrec.encoder.session import Session, open_gpu_session, open_session
from intentrec.storage.sealed import Sealed
from intentrec.text import encodable

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"


class Features(NamedTuple):
    """What the frozen encoder makes of one text."""

    offsets: NDArray[np.uint16]  # (tokens, 2): start and end in the text; a special token has (0, 0)
    layers: NDArray[np.float16]  # (tokens, 4, width): three inner layers, then the last
    extra: NDArray[np.float16]  # (networks, width): the mean of each further network's last layer

    def pack(self) -> bytes:
        return b"".join(
            [np.array(self.layers.shape, np.uint16).tobytes(), *(part.tobytes() for part in self)]
        )

    @classmethod
    def unpack(cls, data: bytes) -> "Features":
        words = np.frombuffer(data, np.uint16)
        tokens, depth, width = words[:3].tolist()
        start = 3 + 2 * tokens
        end = start + tokens * depth * width
        layers = words[start:end].view(np.float16).reshape(tokens, depth, width)
        return cls(words[3:start].reshape(tokens, 2), layers, words[end:].view(np.float16).reshape(-1, width))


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

    def __call__(self, text: str) -> tuple[list[tuple[int, int]], NDArray[np.float16]]:
        """A text runs alone, so no other text can affect its rounding. A long one runs in several windows."""
        first = self.tokenizer.encode(text)
        offsets, layers = first.offsets, self._layers(first.ids)
        for window in first.overflowing:
            offsets, layers = offsets + window.offsets, np.concatenate([layers, self._layers(window.ids)])
        return offsets, layers

    def _layers(self, ids: list[int]) -> NDArray[np.float16]:
        layers: NDArray[np.float16] = self._run(None, {"ids": np.array([ids], np.int64)})[0][0]
        return layers


_loaded: weakref.WeakValueDictionary[tuple[str, str], Network] = weakref.WeakValueDictionary()


class Encoder:
    """The first network gives token features; any others, of the same width, add a sentence vector each."""

    def __init__(self, networks: Sequence[Network]) -> None:
        self._first, *self._others = networks
        self.digest = "".join(network.digest for network in networks)

    def encode(self, text: str) -> Features:
        text = encodable(text)
        offsets, layers = self._first(text)
        means = [network(text)[1][:, -1].mean(axis=0, dtype=np.float32) for network in self._others]
        extra = np.array(means, np.float16).reshape(-1, layers.shape[-1])
        return Features(np.array(offsets, np.uint16), layers, extra)

    def first_only(self) -> "Encoder":
        """The same token features, without the cost of the sentence vectors."""
        return Encoder([self._first])

    def knows(self, word: str) -> bool:
        """Whether the word is common enough, as a word or a name, to have a token of its own."""
        return len(self._first.tokenizer.encode(encodable(word), add_special_tokens=False)) == 1


def _open_on_gpu(graph: Path) -> Session:
    from intentrec.encoder.quantize import dequantize

    return open_gpu_session(dequantize(graph.read_bytes()))
