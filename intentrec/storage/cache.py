"""Where the cache lives. Everything in it can be rebuilt."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from intentrec.storage import sealed

# In the manifest of each model and snapshot that holds users' messages only as hashes.
HASHED = {"hashed": True}

_UNUSED_SECONDS = 60 * 86_400
_NAME_LENGTH = 32


def root() -> Path:
    if moved := os.environ.get("INTENTREC_CACHE"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("intentrec", appauthor=False)


def entry(kind: str, digest: str) -> Path:
    """The folder of one model or snapshot, which is about to be used."""
    folder = root() / kind / digest[:_NAME_LENGTH]
    with suppress(OSError):
        os.utime(folder)
    return folder


def evict(parent: Path) -> None:
    """Delete the folders in `parent` that have long been unused, or that may hold messages as text."""
    # The user may have named a folder that has `models` of their own.
    for folder in parent.glob("[0-9a-f]" * _NAME_LENGTH):
        with suppress(OSError, sealed.DamagedError):
            is_unused = folder.stat().st_mtime < time.time() - _UNUSED_SECONDS
            if is_unused or not sealed.read(folder, lambda found: HASHED.keys() <= found.info.keys()):
                shutil.rmtree(folder)


def unwritable(error: Exception) -> str:
    return (
        f"The cache in {root()} cannot be written ({error}). "
        "Free some space there, or set INTENTREC_CACHE to a folder that you can write to."
    )
