"""IOB folders: a sentence in `seq.in`, its tags in `seq.out` and its intent in `label`, line by line."""

import re
from pathlib import PurePosixPath

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.draft import Draft
from intentrec.formats.files import File, Folder
from intentrec.formats.project import Row, Span


def read(folder: Folder, root: PurePosixPath, draft: Draft) -> None:
    source, tagged = folder[root / "seq.in"], folder.get(root / "seq.out")
    if root / "label" not in folder:
        raise IntentRecError(
            f"{source.name} has no file named 'label' beside it. Add one, with an intent a line."
        )
    texts = source.text().rstrip().split("\n")
    intents = _lines(folder[root / "label"], len(texts))
    tags = _lines(tagged, len(texts)) if tagged else []
    for number, (text, intent) in enumerate(zip(texts, intents, strict=True), 1):
        if text.strip() and not intent.strip():
            raise IntentRecError(
                f"{folder[root / 'label'].name}:{number}: the intent is missing. Write it in."
            )
        if text.strip():
            spans = _spans(text, tags[number - 1].split(), Origin(tagged.name, number)) if tagged else ()
            draft.rows.append(Row(text, intent.strip(), spans, Origin(source.name, number), {}))


def _lines(file: File, count: int) -> list[str]:
    lines = file.text().rstrip().split("\n")
    if len(lines) != count:
        raise IntentRecError(
            f"{file.name} has {len(lines):,} lines, but seq.in has {count:,}. Make them match."
        )
    return lines


def _spans(text: str, tags: list[str], origin: Origin) -> tuple[Span, ...]:
    words = list(re.finditer(r"\S+", text))
    if len(words) != len(tags):
        raise IntentRecError(
            f"{origin}: there are {len(tags)} tags for {len(words)} words. Give each word one."
        )
    spans: list[Span] = []
    inside = None
    for word, tag in zip(words, tags, strict=True):
        if not re.fullmatch(r"O|[BIESLU]-.+", tag):
            raise IntentRecError(f"{origin}: {tag!r:.60} is no tag. Write O, B-slot or I-slot.")
        if tag[0] in "IEL" and tag[2:] == inside:
            spans[-1] = spans[-1]._replace(end=word.end())
        elif tag != "O":
            spans.append(Span(word.start(), word.end(), tag[2:]))
        inside = tag[2:] if tag[0] in "BI" else None
    return tuple(spans)
