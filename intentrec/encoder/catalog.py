"""From the `encoder` setting to converted networks in the cache."""

import errno
import hashlib
import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from intentrec import progress
from intentrec.declare.spec import digest
from intentrec.encoder.network import GRAPH, TOKENIZER, Encoder, Network
from intentrec.errors import IntentRecError, missing_package
from intentrec.storage import cache, sealed

# Raise this when conversion gives other features.
CONVERSION = 1

WEIGHTS = Path(__file__).parents[1] / "weights"

_MODEL_FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")

T = TypeVar("T")


class Source(NamedTuple):
    name: str  # a hub id or a folder
    revision: (
        str | None
    )  # a commit, tag, branch or content hash; only a commit or hash is the same everywhere
    local: bool = False
    tuned_as: str | None = None  # the preset whose adapter it takes
    prompted: bool = False  # whether each text follows the model's own prompt
    judged_as: str | None = None  # another preset, whose judge serves it

    @property
    def adapter(self) -> Path | None:
        return WEIGHTS / f"{self.tuned_as}.adapter.safetensors" if self.tuned_as else None

    @property
    def judge(self) -> Path:
        return WEIGHTS / f"{self.judged_as or self.tuned_as or 'plain'}.judge.safetensors"

    @property
    def tagger(self) -> Path:
        """Where there is no such file, each bot's tagger starts from nothing."""
        return WEIGHTS / f"{self.tuned_as or 'plain'}.tagger.safetensors"

    @property
    def checker(self) -> Path:
        """Where there is no such file, the tagger's values stand, and only cues negate one."""
        return WEIGHTS / f"{self.tuned_as or 'plain'}.checker.onnx"


PRESETS = {
    "fast": (
        Source(
            "sentence-transformers/all-MiniLM-L6-v2",
            "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
            tuned_as="fast",
        ),
    ),
    "accurate": (
        Source(
            "sentence-transformers/all-mpnet-base-v2",
            "e8c3b32edf5434bc2275fc9bab85f82640a19130",
            tuned_as="accurate",
            judged_as="fast",
        ),
        Source("sentence-transformers/paraphrase-mpnet-base-v2", "6cc9279c672dc57f94445ef259b28a1b736fec8f"),
        Source("intfloat/e5-base-v2", "f52bf8ec8c7124536f0efb74aca902b2995e5bcd"),
    ),
    "multilingual": (
        Source(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            tuned_as="multilingual",
        ),
    ),
}


def sources(encoder: str) -> tuple[Source, ...]:
    if encoder in PRESETS:
        return PRESETS[encoder]
    folder = Path(encoder).expanduser()
    if (folder / "config.json").is_file():
        files = sorted(path for pattern in _MODEL_FILES for path in folder.glob(pattern))
        return (Source(str(folder.absolute()), content_hash(*files), local=True, prompted=True),)
    # Hub ids with no owner date from before 2024 and all hold a dash; any other bare word is a typo.
    if not (found := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*|\w[\w.]*-[\w.-]+)(?:@([\w./-]+))?", encoder)):
        raise _unknown(encoder, "it is no preset, no Hugging Face id and no folder with a config.json")
    return (Source(found[1], found[2], prompted=True),)


def load(chosen: tuple[Source, ...], device: str = "cpu") -> tuple[Encoder, str]:
    """The encoder, and the revision that fingerprints cover. What the cache lacks is converted first."""
    if not WEIGHTS.is_dir():
        raise IntentRecError(
            "This is the slim install, which only runs bundles. Export one with the full install, "
            "and pass it to intentrec.load, use_bundle or the command."
        )
    loaded = use_converted(chosen, lambda found: (Network.load(found, device=device), found.info["revision"]))
    networks, revisions = zip(*loaded, strict=True)
    return Encoder(networks), digest([CONVERSION, revisions, _adapter_hash(chosen[0])])


def use_converted(chosen: tuple[Source, ...], use: Callable[[sealed.Sealed], T]) -> list[T]:
    results = []
    for position, source in enumerate(chosen):
        inner = position == 0
        identity = [CONVERSION, source.revision, inner, *_adapter_hash(source)]
        if source.prompted:  # A tag or a branch says nothing without the model's name.
            identity += [_usual_prompt(source), None if source.local else source.name]
        folder = cache.root() / "encoders" / digest(identity)[:24]
        try:
            results.append(sealed.read(folder, use))
        except sealed.DamagedError:
            _convert(source, inner, folder)
            results.append(sealed.read(folder, use))
    return results


def _convert(source: Source, inner: bool, folder: Path) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        files = Path(source.name) if source.local else download(source)
        progress.announce(f"Converting {source.name} for this machine, once...")
        prompt = _prompt(source, files) if source.prompted else ""
        graph, tokenizer = _export(source, files, inner, prompt)
        info = {
            "source": source.name,
            "revision": f"{source.revision if source.local else files.name}{prompt}",
        }
        sealed.write(folder, info, {GRAPH: graph, TOKENIZER: tokenizer})
    except OSError as error:
        raise IntentRecError(cache.unwritable(error)) from error


def _prompt(source: Source, files: Path) -> str:
    """The prompt that the model names as its default, else its prompt for queries."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        config = json.loads((files / "config_sentence_transformers.json").read_bytes())
        return str(config["prompts"][config.get("default_prompt_name") or "query"]) or _usual_prompt(source)
    return _usual_prompt(source)


def _usual_prompt(source: Source) -> str:
    """The E5 models state their prompt only in prose."""
    return "query: " if re.match(r"(multilingual-)?e5-(?!.*instruct)", Path(source.name).name.lower()) else ""


def _export(source: Source, files: Path, inner: bool, prompt: str) -> tuple[bytes, bytes]:
    try:
        from intentrec.encoder.convert import UnfitError, convert
    except ModuleNotFoundError as error:
        raise missing_package("Converting an encoder", error.name) from error

    try:
        return convert(files, inner=inner, adapter_file=source.adapter, prompt=prompt)
    except UnfitError as error:
        cause = f"it is not a BERT-family model with safetensors weights ({_reason(error)})"
        raise _unknown(source.name, cause) from error
    except Exception as error:
        raise IntentRecError(
            f"The encoder {source.name!r} could not be converted on this machine ({type(error).__name__}: "
            f"{_reason(error)}). If memory and disk are not short, upgrade the libraries that convert it: "
            "pip install --upgrade onnxscript onnx transformers"
        ) from error


def download(source: Source) -> Path:
    import huggingface_hub as hub

    fetch = partial(
        hub.snapshot_download,
        source.name,
        revision=source.revision,
        allow_patterns=list(_MODEL_FILES),
        ignore_patterns="*/*",
    )
    with suppress(OSError, ValueError):
        held = Path(fetch(local_files_only=True))
        if all((held / name).is_file() for name in ("config.json", "model.safetensors", "tokenizer.json")):
            return held
    print(f"intentrec: downloading {source.name} from Hugging Face, once", file=sys.stderr)
    try:
        return Path(fetch())
    except Exception as error:
        raise _unknown(source.name, _not_downloaded(source, error)) from error


def _not_downloaded(source: Source, error: Exception) -> str:
    from huggingface_hub import errors

    match error:
        case errors.GatedRepoError():
            return "it is gated. Accept its terms on Hugging Face, then log in with `hf auth login`"
        case errors.RevisionNotFoundError():
            return f"it has no revision {source.revision!r}"
        case errors.RepositoryNotFoundError():
            return "Hugging Face has no such model. Check the id, or run `hf auth login` if it is private"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EACCES | errno.EROFS):
            return f"it could not be saved ({error}). Free some space, or set HF_HOME to another folder"
    return f"it could not be downloaded ({_reason(error)}). The first use of an encoder needs the network"


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _unknown(name: str, cause: str) -> IntentRecError:
    return IntentRecError(
        f"The encoder {name!r} cannot be used: {cause}. "
        f"Choose from {', '.join(map(repr, PRESETS))}, a Hugging Face id, or a folder that holds a model."
    )


def _adapter_hash(source: Source) -> list[str]:
    return [content_hash(source.adapter)] if source.adapter else []


def content_hash(*files: Path) -> str:
    return _content_hash(tuple((path, path.stat().st_size, path.stat().st_ctime_ns) for path in files))


@lru_cache(maxsize=16)
def _content_hash(stamps: tuple[tuple[Path, int, int], ...]) -> str:
    hashes = []
    for path, _, _ in stamps:
        with path.open("rb") as file:
            hashes.append([path.name, hashlib.file_digest(file, "sha256").hexdigest()])
    return digest(hashes)
