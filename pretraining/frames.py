"""Measures a preset's slots on the held-out marked bots. Run as `python -m pretraining.frames [PRESET]`."""

import sys
import warnings
from collections import Counter, defaultdict

from intentrec import Entity, EntityMatch, Intent, IntentRec, IntentRecWarning, Slot
from intentrec.declare.entity import Filled
from pretraining.corpus import Bot, Message, Span, written_bots
from pretraining.entities import guess_entities
from pretraining.marked import EXAMPLES


def measure(bot: Bot, preset: str) -> Counter[str]:
    """Each message after an intent's examples is parsed as that intent. A value is found if it overlaps."""
    model, counts = _declared(bot, preset), Counter[str]()
    for number, meaning in enumerate(bot.meanings):
        names = {span.slot for message in meaning.messages[:EXAMPLES] for span in message.spans}
        for text, spans in meaning.messages[EXAMPLES:]:
            matches = model.parse(text, only=f"{number} {meaning.name}".strip()).entities
            taken, negated = ([match for match in matches if match.negated == flag] for flag in (False, True))
            wanted, refused = (
                [s for s in spans if s.slot in names and s.refused == flag] for flag in (False, True)
            )
            missed = sum(not _among(span, taken) for span in wanted)
            wrong = sum(not any(_among(span, [match]) for span in wanted) for match in taken)
            counts.update(
                {
                    "messages": 1,
                    "right frames": not (missed or wrong),
                    "wanted values": len(wanted),
                    "missed": missed,
                    "wanted but negated": sum(_among(span, negated) for span in wanted),
                    "wrong values": wrong,
                    "refused values": len(refused),
                    "refused but taken": sum(_among(span, taken) for span in refused),
                }
            )
    return counts


def _among(span: Span, matches: list[EntityMatch]) -> bool:
    return any(m.slot == span.slot and m.start < span.end and span.start < m.end for m in matches)


def _declared(bot: Bot, preset: str) -> IntentRec:
    """Its entities are built in, or open with no list."""
    model, guesses = IntentRec(encoder=preset, threshold=0), guess_entities(bot)
    entities = {
        name: (Entity.builtin if built_in else Entity)(name) for name, built_in, _ in guesses.values()
    }
    for number, meaning in enumerate(bot.meanings):
        counted = (Counter(span.slot for span in spans if not span.refused) for _, spans in meaning.messages)
        many = {name for counts in counted for name, count in counts.items() if count > 1}
        slots = {name: entities[guess.name].slot(name, many=name in many) for name, guess in guesses.items()}
        examples = [_parts(message, slots) for message in meaning.messages[:EXAMPLES]]
        model.add(Intent(f"{number} {meaning.name}".strip(), examples))
    return model


def _parts(message: Message, slots: dict[str, Slot]) -> tuple[str | Filled, ...]:
    parts, done = list[str | Filled](), 0
    for start, end, name, _ in message.spans:
        parts += [message.text[done:start].strip(), slots[name](message.text[start:end])]
        done = end
    return tuple(part for part in (*parts, message.text[done:].strip()) if part != "")


if __name__ == "__main__":
    warnings.simplefilter("ignore", IntentRecWarning)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for held_out in (bot for bot in written_bots() if bot.marked and bot.held_out):
        found = measure(held_out, "".join(sys.argv[1:]) or "fast")
        for name in ("all", held_out.series):
            totals[name] += found
    for name, total in totals.items():
        print(f"{name}: " + ", ".join(f"{count} {what}" for what, count in total.items()))
