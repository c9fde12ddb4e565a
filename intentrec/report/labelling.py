"""Asking for labels, one key each."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from intentrec.errors import IntentRecError
from intentrec.parser import Parser
from intentrec.report.review import Message
from intentrec.text import closest, escaped, spoken
from intentrec.turn import Turn

_KEYS = "1-9: that intent   n: none   o: other or new intent   s: skip   u: undo   q: quit"


class LabelFile:
    """A JSON Lines file that grows. Each answer is on disk before the next question."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sizes: list[int] = []

    def __len__(self) -> int:
        return len(self._sizes)

    def add(self, row: dict[str, Any]) -> None:
        line = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        try:
            with self.path.open("ab+") as file:
                size = file.tell()
                file.seek(max(size - 1, 0))
                file.write(line if file.read() in (b"", b"\n") else b"\n" + line)
        except OSError as error:
            raise IntentRecError(
                f"{self.path} cannot be written: {error.strerror}. Choose another."
            ) from None
        self._sizes.append(size)

    def undo(self) -> None:
        """An empty file would be an error to `add_file`."""
        if size := self._sizes.pop():
            os.truncate(self.path, size)
        else:
            self.path.unlink()


def label(model: Parser, messages: Sequence[Message], labels: LabelFile, new: Sequence[str]) -> None:
    """`new` names the intents that the file has and the bot has not."""
    engine = model.engine()
    turn = Turn(0, {}, None, None, None, None)
    added, answered, at = list(new), list[int](), 0
    click.echo(_KEYS)
    while at < len(messages):
        message, known = messages[at], [*engine.reader.names, *added]
        logged = [message.logged] if message.logged in known else []
        offered = list(dict.fromkeys([*message.likeliest, *logged, *reversed(added)]))[:9]
        choices = {str(number): name for number, name in enumerate(offered, 1)}
        click.echo(f"\n[{at + 1}/{len(messages)}] {click.style(escaped(message.text), bold=True)}")
        shown = (f"{key}: {name}{' (logged)' * (name in logged)}" for key, name in choices.items())
        click.echo(escaped("   ".join(shown)))
        while (key := click.getchar().lower()) not in {*choices, *"nosuq"}:
            if not key:
                return
            click.echo(_KEYS)
        if key == "q":
            return
        if key == "u" and answered:
            labels.undo()
            at = answered.pop()
        elif key == "s":
            at += 1
        elif key == "n" or (intent := choices.get(key) or (key == "o" and _ask_name(known))):
            name = None if key == "n" else str(intent)
            # An example with no marks would teach the tagger that its values are none.
            found = engine.slots.entities(message.text, engine.encoder.encode(message.text), name or "", turn)
            spans = [{"start": match.start, "end": match.end, "name": match.slot} for match in found]
            labels.add({"text": message.text, "intent": name} | ({"entities": spans} if spans else {}))
            click.echo(escaped("  ".join([f"-> {name}", *(f"{m.slot}={m.text!r}" for m in found)])))
            added += [name] if name and name not in known else []
            answered.append(at)
            at += 1


def _ask_name(known: Sequence[str]) -> str | None:
    typed: str = click.prompt("Intent (empty to go back)", default="", show_default=False).strip()
    if not typed or typed in known:
        return typed or None
    close = closest(typed, known, 0.8)
    if close and (spoken(close) == spoken(typed) or click.confirm(escaped(f"Did you mean {close}?"))):
        return close
    return typed
