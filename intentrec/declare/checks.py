"""Checks on what an author passes in, shared by all declarations."""

import os
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from intentrec.errors import IntentRecError
from intentrec.text import MAX_EXAMPLE_LENGTH


def check_text(text: object, what: str) -> str:
    """The text without the white space around it."""
    if not isinstance(text, str):
        raise IntentRecError(f"{what} must be a string, not {type(text).__name__} ({text!r:.60}).")
    stripped = text.strip()
    if not stripped:
        raise IntentRecError(f"{what} is empty. Give it some text, or leave it out.")
    if len(stripped) > MAX_EXAMPLE_LENGTH:
        raise IntentRecError(
            f"{what} has {len(stripped):,} characters ({stripped[:40]!r}...); "
            f"the limit is {MAX_EXAMPLE_LENGTH:,}. Shorten it."
        )
    return stripped


def check_list(items: object, what: str) -> list[Any]:
    if isinstance(items, str):
        raise IntentRecError(f"{what} must be a list, not one string. Write [{items!r:.60}].")
    if isinstance(items, bytes | Mapping) or not isinstance(items, Iterable):
        raise IntentRecError(f"{what} must be a list, not {type(items).__name__}.")
    return list(items)


def check_language(tag: object) -> str:
    """The tag in its usual spelling: `en_gb` is `en-GB`."""
    if not isinstance(tag, str) or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", tag):
        raise IntentRecError(
            f"language={tag!r} is not a language tag. Write one such as 'en', 'en-GB' or 'de'."
        )
    language, *rest = re.split("[-_]", tag)
    return "-".join([language.lower(), *(part.upper() if len(part) == 2 else part.title() for part in rest)])


def check_encoder(encoder: object) -> str | None:
    if encoder is None:
        return None
    return check_text(
        os.fspath(encoder) if isinstance(encoder, os.PathLike) else encoder, "The encoder's name"
    )


def check_name(name: object) -> str | None:
    return None if name is None else check_text(name, "A model's name")


def check_negation(negation: object) -> bool:
    if not isinstance(negation, bool):
        raise IntentRecError(f"negation={negation!r} is not possible. Pass True or False.")
    return negation


def check_augment(augment: object) -> bool | int:
    if not isinstance(augment, int) or augment < 0:
        raise IntentRecError(
            f"augment={augment!r} is not possible. Pass True, False, or a number of sentences an example."
        )
    return augment or False


def check_threshold(threshold: object) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise IntentRecError(f"threshold={threshold!r} is not possible. Pass a number from 0 to 1.")
    return float(threshold)


def check_device(device: object) -> str:
    if device not in ("cpu", "cuda"):
        raise IntentRecError(f"device={device!r} is not possible. Pass 'cpu' or 'cuda'.")
    return str(device)


def check_path(path: object, what: str) -> Path:
    if not isinstance(path, str | os.PathLike) or not path or "\0" in str(path):
        raise IntentRecError(f"{what} must be a path, not {path!r:.60}.")
    return Path(path)


def check_output(path: Path) -> None:
    """Called before the work, so that a long run is not lost to a file that cannot be written."""
    if not path.parent.is_dir():
        raise IntentRecError(f"{path} cannot be written: there is no folder {path.parent}. Create it.")
