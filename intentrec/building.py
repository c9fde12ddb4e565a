"""From a spec to an engine: out of the cache, or by training."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from intentrec.declare.spec import Spec
from intentrec.encoder import catalog
from intentrec.encoder.network import Encoder
from intentrec.engine import Engine
from intentrec.errors import IntentRecWarning
from intentrec.storage import artifact, cache, sealed

# Says whether a model must be retrained. Raise it whenever training would give another model.
RECIPE = 15


@dataclass(frozen=True)
class TrainReport:
    trained: bool  # false when the model was loaded
    encoded: int  # texts that the encoder had to see
    fingerprint: str


def load_or_train(spec: Spec, sources: tuple[catalog.Source, ...]) -> tuple[Engine, TrainReport]:
    encoder, fingerprint = _identify(spec, sources)
    folder = cache.entry("models", fingerprint)
    try:
        files = sealed.read(folder, artifact.read_files)
        report = TrainReport(False, 0, fingerprint)
    except sealed.DamagedError:
        files, encoded = _train(spec, encoder, sources[0], str(RECIPE))
        report = TrainReport(True, encoded, fingerprint)
        _keep(folder, files)
    return Engine(artifact.from_files(files), encoder, fingerprint), report


def train_afresh(spec: Spec, sources: tuple[catalog.Source, ...]) -> Engine:
    """No model is read from the cache or kept in it."""
    encoder, fingerprint = _identify(spec, sources)
    return Engine(artifact.from_files(_train(spec, encoder, sources[0])[0]), encoder, fingerprint)


def _identify(spec: Spec, sources: tuple[catalog.Source, ...]) -> tuple[Encoder, str]:
    encoder, revision = catalog.load(sources)
    weights = filter(Path.exists, (sources[0].judge, sources[0].tagger, sources[0].checker))
    return encoder, spec.fingerprint(revision + catalog.content_hash(*weights), RECIPE)


def _train(
    spec: Spec, encoder: Encoder, source: catalog.Source, recipe: str = ""
) -> tuple[dict[str, bytes], int]:
    """The model as files, so that new and loaded ones are the same, and the number of texts encoded."""
    from intentrec.recipe import build

    built, encoded = build(spec, encoder, source, recipe)
    return artifact.to_files(built), encoded


def _keep(folder: Path, files: dict[str, bytes]) -> None:
    # Room is made first, in case the disk is full.
    cache.evict(folder.parent)
    try:
        sealed.write(folder, cache.HASHED, files)
    except OSError as error:
        warnings.warn(cache.unwritable(error), IntentRecWarning, stacklevel=2)
