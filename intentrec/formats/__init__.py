"""Readers for labelled sentences and for other tools' projects."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from intentrec.declare.entity import Entity
from intentrec.declare.intent import Intent
from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.project import Project, Row, Span

__all__ = ["Project", "Row", "Span", "from_rows", "read", "read_rows"]


def read(path: Path, language: str | None = None) -> Project:
    return from_rows(read_rows(path))


def read_rows(path: Path) -> list[Row]:
    rows = []
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, ValueError) as error:
        raise IntentRecError(f"{path} cannot be read: {error}.") from None
    for number, line in enumerate(lines, 1):
        if line.strip():
            origin = Origin(str(path), number)
            try:
                item = json.loads(line)
                spans = tuple(Span(e["start"], e["end"], e["name"]) for e in item.pop("entities", ()))
                rows.append(Row(item.pop("text"), item.pop("intent"), spans, origin, item))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise IntentRecError(f"{origin}: this is no object with text and intent ({error}).") from None
    return rows


def from_rows(rows: Iterable[Row]) -> Project:
    project = Project([], {}, None, [])
    grouped = defaultdict(list)
    for row in rows:
        if row.intent is None:
            project.none.setdefault(row.text.strip(), row.origin)
        else:
            grouped[row.intent].append(row)
    entities: dict[str, Entity] = {}
    for name, members in grouped.items():
        intent = Intent(name)
        intent._origin = members[0].origin
        many: dict[str, bool] = {}
        for row in members:
            parts: list[str | Gap] = []
            at = 0
            seen: dict[str, str] = {}
            for start, end, slot in sorted(set(row.spans)):
                if start >= at and (text := row.text[start:end].strip()):
                    parts += [row.text[at:start], Gap(slot, text)]
                    many[slot] = many.get(slot, False) or seen.setdefault(slot, text) != text
                    at = end
            intent._groups.setdefault((merge([*parts, row.text[at:]]),), row.origin)
        for slot, is_many in many.items():
            intent.add_slot(entities.setdefault(slot, Entity(slot)).slot(slot, many=is_many))
        project.intents.append(intent)
    return project
