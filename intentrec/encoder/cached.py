"""Features for training: from the feature store where it has them, else from the encoder."""

import hashlib
import platform
from collections.abc import Iterator, Sequence

from intentrec import progress
from intentrec.encoder import session
from intentrec.encoder.network import Encoder, Features
from intentrec.parallel import map_on_cores
from intentrec.storage.features import FeatureStore

_CHUNK = 256
# Raise this when a text would give other bytes with the same encoder.
_LAYOUT = 2


class CachedEncoder:
    """Lasts for one training. `encoded` counts the texts that the encoder itself had to see."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.encoded = 0
        self._store = FeatureStore()
        # Rounding differs between kernels, and the runtime picks its kernels by these.
        cpu = platform.machine(), session.cpu_features()
        self._prefix = hashlib.sha256(repr([encoder.digest, session.VERSION, cpu, _LAYOUT]).encode()).digest()

    def stream(self, texts: Sequence[str]) -> Iterator[Features]:
        """The features of each text, in order, with only a chunk of them in memory at a time."""
        chunks = (self._chunk(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
        return progress.track((features for chunk in chunks for features in chunk), "Encoding", len(texts))

    def key(self, text: str, kind: str = "") -> bytes:
        """Where the store has a text's features, or another kind of thing that this encoder made of it."""
        prefix = hashlib.sha256(self._prefix + kind.encode()).digest() if kind else self._prefix
        return hashlib.sha256(prefix + text.encode(errors="surrogatepass")).digest()[:20]

    def _chunk(self, texts: Sequence[str]) -> list[Features]:
        keys = {text: self.key(text) for text in texts}
        found = self._store.get(list(keys.values()))
        new = [text for text, key in keys.items() if key not in found]
        packed = map_on_cores(lambda text: self.encoder.encode(text).pack(), new)
        added = {keys[text]: data for text, data in zip(new, packed, strict=True)}
        self._store.put(added)
        self.encoded += len(new)
        found |= added
        return [Features.unpack(found[keys[text]]) for text in texts]
