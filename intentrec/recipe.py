"""The one entry point of training."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from safetensors.numpy import load_file

from intentrec import augment
from intentrec.declare.spec import Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.catalog import Source
from intentrec.encoder.network import Encoder
from intentrec.intents.train import fit_intents
from intentrec.slots.train import fit_slots
from intentrec.storage.artifact import Artifact


def build(spec: Spec, encoder: Encoder, source: Source, recipe: str = "") -> tuple[Artifact, int]:
    """The artifact, and the number of texts that the encoder had to see.

    With a `recipe`, which identifies the code, parts that have not changed come from the cache.
    """
    whole, tokens = CachedEncoder(encoder), CachedEncoder(encoder.first_only())
    generated, encoded = augment.generate(spec, source)
    with _one_thread(), torch.inference_mode(False), torch.enable_grad():
        artifact = fit_intents(spec, whole, load_file(source.judge), generated)
        tagger = load_file(source.tagger) if source.tagger.exists() else None
        checker = source.checker.read_bytes() if source.checker.exists() else None
        artifact["slots"] = fit_slots(spec, tokens, tagger, checker, recipe)
    return artifact, encoded + whole.encoded + tokens.encoded


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums then have one order on any number of cores, and no OpenMP pool is left to hang a forked child."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
