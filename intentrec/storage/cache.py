"""Where the cache lives. Everything in it can be rebuilt."""

import os
from pathlib import Path


def root() -> Path:
    if moved := os.environ.get("INTENTREC_CACHE"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("intentrec", appauthor=False)


def unwritable(error: Exception) -> str:
    return (
        f"The cache in {root()} cannot be written ({error}). "
        "Free some space there, or set INTENTREC_CACHE to a folder that you can write to."
    )
