"""Bundles: a trained model and its encoder in one folder, for production."""

import os
from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from intentrec import migration
from intentrec.declare import tools
from intentrec.declare.checks import check_device, check_path, check_threshold
from intentrec.declare.spec import Spec
from intentrec.encoder.network import GRAPH, TOKENIZER, Encoder, Network
from intentrec.engine import Engine
from intentrec.errors import IntentRecError
from intentrec.parser import Parser
from intentrec.storage import artifact, sealed

_KIND = "intentrec bundle"


class _Place(NamedTuple):
    """All that another process needs to open the same bundle."""

    folder: Path
    device: str
    fingerprint: str


class Declarations(NamedTuple):
    """What a bundle keeps of the declarations that it was trained on."""

    parts: dict[str, str]  # as `Spec.parts` gives them, and the encoder
    tools: list[dict[str, Any]]

    @classmethod
    def of(cls, spec: Spec, encoder: str) -> "Declarations":
        # An encoder's folder may lie elsewhere in production, or nowhere.
        return cls(spec.parts() | {"encoder": Path(encoder).name}, [*map(tools.write, spec.intents)])


class Model(Parser):
    """A model that only parses. Made by `intentrec.load`."""

    def __init__(
        self,
        engine: Engine,
        threshold: float,
        name: str | None = None,
        thresholds: Mapping[str, float] | None = None,
        *,
        place: _Place | None = None,
        declarations: Declarations | None = None,
    ) -> None:
        self._loaded, self._threshold, self._name, self._place = engine, threshold, name, place
        self._thresholds, self._declarations = dict(thresholds or {}), declarations

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def threshold(self) -> float:
        return self._threshold

    @property
    def thresholds(self) -> Mapping[str, float]:
        return MappingProxyType(self._thresholds)

    @property
    def fingerprint(self) -> str:
        return self._loaded.fingerprint

    def tools(self) -> list[dict[str, Any]]:
        """The intents with JSON Schema parameters, to hand to a language model."""
        if self._declarations is None:
            return [*map(tools.write, migration.intents(self._loaded.artifact))]
        return deepcopy(self._declarations.tools)

    def engine_for(self, declarations: Declarations) -> Engine:
        """The trained model, if these are the declarations that it was trained on."""
        again = "Export it again (intentrec export bot.py FOLDER)"
        if self._declarations is None:
            raise IntentRecError(f"The bundle has format 1, which does not record its declarations. {again}.")
        theirs, ours = self._declarations.parts, declarations.parts
        if differing := [part for part in ours | theirs if ours.get(part) != theirs.get(part)]:
            raise IntentRecError(
                f"The declarations differ from the bundle's in {', '.join(differing):.300}. "
                f"{again}, and call use_bundle after the last declaration."
            )
        return self._loaded

    def engine(self) -> Engine:
        return self._loaded

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_loaded"}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @cached_property
    def _loaded(self) -> Engine:
        """Runs only after unpickling, and not during it, where an error would hang a pool."""
        assert self._place
        return _reopen(self._place)


@lru_cache(maxsize=4)  # A pool unpickles its model again for each task.
def _reopen(place: _Place) -> Engine:
    model = load(place.folder, device=place.device)
    if model.fingerprint != place.fingerprint:
        raise IntentRecError(
            f"The bundle {place.folder} has been replaced since it was loaded. Load it again."
        )
    return model.engine()


def load(folder: str | os.PathLike[str], *, threshold: float | None = None, device: str = "cpu") -> Model:
    """Open a bundle. Nothing is written, downloaded or run. `threshold` overrides the exported one."""
    path, device = check_path(folder, "A bundle's folder"), check_device(device)
    chosen = None if threshold is None else check_threshold(threshold)
    if not (path / sealed.MANIFEST).is_file():
        raise IntentRecError(
            f"{path} is not a bundle: it has no {sealed.MANIFEST}. Write one with `intentrec export`."
        )

    def open_bundle(found: sealed.Sealed) -> Model:
        info = found.info
        if info.get("kind") != _KIND:
            raise IntentRecError(f"{path} is not a bundle. Write one with `intentrec export`.")
        if info["format"] > artifact.FORMAT:
            raise IntentRecError(
                f"The bundle {path} has format {info['format']}, and this intentrec reads up to "
                f"{artifact.FORMAT}. Upgrade intentrec."
            )
        encoder = Encoder([Network.load(found, f"{n}-", device) for n in range(len(info["encoders"]))])
        stored = migration.upgrade(artifact.from_files(artifact.read_files(found)), info["format"])
        engine = Engine(stored, encoder, info["fingerprint"])
        return Model(
            engine,
            info["threshold"] if chosen is None else chosen,
            info["name"],
            info.get("thresholds"),
            place=_Place(path.absolute(), device, engine.fingerprint),
            declarations=Declarations(*info["declarations"]) if "declarations" in info else None,
        )

    try:
        return sealed.read(path, open_bundle)
    except sealed.DamagedError as error:
        raise IntentRecError(f"The bundle is damaged: {error}. Copy or export it again.") from None


def network_files(found: sealed.Sealed) -> tuple[str, dict[str, bytes]]:
    """The name and the files of a converted network."""
    return Path(found.info["source"]).name, {
        name: found.path(name).read_bytes() for name in (GRAPH, TOKENIZER)
    }


def write(
    folder: Path, model: Model, declarations: Declarations, networks: list[tuple[str, dict[str, bytes]]]
) -> None:
    files = artifact.to_files(model.engine().artifact)
    for position, (_, parts) in enumerate(networks):
        files |= {f"{position}-{name}": data for name, data in parts.items()}
    info = {
        "kind": _KIND,
        "format": artifact.FORMAT,
        "name": model.name,
        "fingerprint": model.fingerprint,
        "threshold": model.threshold,
        "thresholds": dict(model.thresholds),
        "declarations": declarations,
        "encoders": [name for name, _ in networks],
    }
    try:
        if folder.exists() and not (
            sealed.is_sealed(folder) or all(sealed.is_own(p.name) for p in folder.iterdir())
        ):
            raise IntentRecError(
                f"{folder} holds other files than a bundle. Export to a new or empty folder."
            )
        sealed.write(folder, info, files)
    except OSError as error:
        raise IntentRecError(
            f"The bundle cannot be written to {folder}: {error}. Choose another folder."
        ) from error
