"""Readers for labelled sentences and for other tools' projects."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from intentrec.declare import no_collection
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.formats import build, detect, files, fitting
from intentrec.formats.build import Project
from intentrec.formats.draft import Draft, Row, Span
from intentrec.formats.rows import Entry, from_logs
from intentrec.storage import sealed
from intentrec.text import MAX_TEXT_LENGTH

__all__ = ["Entry", "Project", "Row", "Span", "from_rows", "read", "read_logs", "read_rows"]


@no_collection()
def read(path: Path, language: str | None = None, none: Iterable[str] = ()) -> Project:
    """The declarations of a file or folder. The examples of the intents in `none` become None examples."""
    if sealed.is_sealed(path):
        raise IntentRecError(f"{path} is a bundle, which holds no declarations. Open it with intentrec.load.")
    project = build.project(detect.load(path, language), set(none))
    if not (project.intents or project.none):
        raise IntentRecError(
            " ".join([f"{path} holds no examples. Add some, each with its intent.", *project.notes])
        )
    return project


@no_collection()
def read_rows(path: Path) -> list[Row]:
    """The labelled sentences in file order. An example with a slot that has no text is not a sentence."""
    draft = detect.load(path, None)
    if draft.rows:
        for note in draft.notes():
            warnings.warn(note, IntentRecWarning, stacklevel=2)
    for row in draft.rows:
        if len(row.text) > MAX_TEXT_LENGTH:
            raise IntentRecError(
                f"{row.origin}: the sentence has {len(row.text):,} characters; "
                f"the limit is {MAX_TEXT_LENGTH:,}. Shorten it."
            )
    return draft.rows + [
        Row(text, intent, tuple(Span(*label[:3]) for label in found), origin, {})
        for text, intent, found, origin in fitting.fit(draft, draft.examples + draft.held_out)
        if not any(label.blank for label in found)
    ]


def read_logs(path: Path) -> list[Entry]:
    found = from_logs(files.on_disk(path))
    entries = [Entry(text.strip(), intent) for text, intent in found if text.strip()]
    if not entries:
        raise IntentRecError(f"{path} holds no messages. Write one a line.")
    return entries


@no_collection()
def from_rows(rows: Iterable[Row]) -> Project:
    draft = Draft(None)
    draft.rows += rows
    return build.project(draft, set())
