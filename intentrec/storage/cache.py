"""Where the cache lives. Everything in it can be rebuilt."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

_UNUSED_SECONDS = 60 * 86_400


def root() -> Path:
    if moved := os.environ.get("INTENTREC_CACHE"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("intentrec", appauthor=False)


def evict(parent: Path) -> None:
    """Delete the folders in `parent` that have not been used for long."""
    with suppress(OSError):
        for folder in parent.iterdir():
            if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                shutil.rmtree(folder)


def unwritable(error: Exception) -> str:
    return (
        f"The cache in {root()} cannot be written ({error}). "
        "Free some space there, or set INTENTREC_CACHE to a folder that you can write to."
    )
