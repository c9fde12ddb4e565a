"""Folders that are checksummed and replaced atomically: converted encoders, cached models and bundles.

Each file is named after its content, and the manifest, written last, says which files count. So a writer
that dies at any point leaves the old content or the new, and never a mixture.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from intentrec.errors import IntentRecError

MANIFEST = "manifest.json"
_LOCK = ".intentrec.lock"
_PARTIAL = ".intentrec.partial"
_CONTENT_NAME = re.compile(r"(\d+-)?(model|weights|encoder|tokenizer)\.[0-9a-f]{16}\.(json|safetensors|onnx)")

T = TypeVar("T")


class DamagedError(IntentRecError):
    """The folder is missing, incomplete or altered."""


@dataclass(frozen=True)
class Sealed:
    folder: Path
    info: dict[str, Any]
    digests: dict[str, str]

    def path(self, name: str) -> Path:
        """The file that was written as `name`, checked against its checksum."""
        path = self.folder / _content_name(name, self.digests[name])
        try:
            with path.open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise DamagedError(f"{path} cannot be read: {error.strerror}") from None
        if found != self.digests[name]:
            raise DamagedError(f"{path} does not match its checksum")
        return path


def read(folder: Path, use: Callable[[Sealed], T]) -> T:
    """`use` on the folder's content, and again if a writer replaced that content meanwhile."""
    sealed = _manifest(folder)
    while True:
        try:
            return use(sealed)
        except Exception:
            if (latest := _manifest(folder)) == sealed:
                raise
            sealed = latest


def write(folder: Path, info: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Replace the folder's content. Files that this module did not write are left alone."""
    from filelock import FileLock

    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    named = {_content_name(name, digests[name]): data for name, data in files.items()}
    body = {**info, "files": digests}
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK):
        try:
            for name, data in named.items():
                _replace(folder / name, data)
            _replace(folder / MANIFEST, json.dumps({**body, "checksum": _checksum(body)}, indent=2).encode())
            for path in folder.iterdir():
                if _CONTENT_NAME.fullmatch(path.name) and path.name not in named:
                    path.unlink()
        finally:
            for name in (_PARTIAL, _LOCK):
                with suppress(OSError):
                    (folder / name).unlink()


def is_sealed(folder: Path) -> bool:
    """Also true of a damaged one, and false of one that cannot be read."""
    with suppress(OSError):
        return (folder / MANIFEST).is_file() and any(is_own(path.name) for path in folder.iterdir())
    return False


def is_own(name: str) -> bool:
    """Whether only `write` gives a file this name. Other programs write manifests too."""
    return name in (_LOCK, _PARTIAL) or _CONTENT_NAME.fullmatch(name) is not None


def _manifest(folder: Path) -> Sealed:
    path = folder / MANIFEST
    try:
        body = json.loads(path.read_bytes())
        intact = body.pop("checksum") == _checksum(body)
        digests = body.pop("files")
    except OSError as error:
        raise DamagedError(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        intact = False
    if not intact:
        raise DamagedError(f"{path} does not match its checksum")
    return Sealed(folder, body, digests)


def _checksum(body: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _content_name(name: str, digest: str) -> str:
    return f"{Path(name).stem}.{digest[:16]}{Path(name).suffix}"


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(_PARTIAL)
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
