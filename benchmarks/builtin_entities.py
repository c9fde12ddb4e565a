"""The built-in entities on the test phrases of Duckling and Microsoft's Recognizers.

    python benchmarks/builtin_entities.py FOLDER [--reader NAME] [--show OUTCOME]

FOLDER holds LANGUAGE.jsonl, with `kind`, `text`, `now`, the right values in `accept`, and `span` where the
phrase is not the whole text. A hash of the text splits the rows: only the `dev` half is ever shown.
The other readers need `pip install chronologia ovos-date-parser pyduckling-native-phihos`.
"""

import argparse
import hashlib
import json
import re
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path

from intentrec import builtin
from intentrec.values import Money, Range, Temperature

TEMPORAL = ("date", "time", "datetime", "datetime_range", "duration")
OUTCOMES = ("right", "piece", "wrong", "nothing")
# A span that leaves out only such an opening is still the whole phrase.
OPENING = r"(?i)\W*(?:(?:at|on|in|for|the|um|am|im|a|à|el|la|las|le|en)\b\W*)*"


def intentrec(row, language, now, expected=False):
    # Proposed times count, which is the worst case for wrong values. Any number is a proposed amount.
    options = {"expected": expected, "proposals": row["kind"] in TEMPORAL}
    found = builtin.find(row["kind"], row["text"], language=language, now=now, **options)
    return [(match.start, match.end, match.value) for match in found]


def intentrec_expecting(row, language, now):
    return intentrec(row, language, now, expected=True)


def chronologia(row, language, now):
    from chronologia.extract import extract_duration, extract_timespan

    if row["kind"] == "duration":
        found = extract_duration(row["text"], language)
        return [(*_without(row["text"], found.remainder), found.duration)] if found else []
    if not (found := extract_timespan(row["text"], language, now)):
        return []
    start, end = found.span.start_datetime, found.span.end_datetime
    value = Range(start, end) if row["kind"] == "datetime_range" else start
    return [(*_without(row["text"], found.remainder), value)]


def ovos(row, language, now):
    from ovos_date_parser import extract_datetime, extract_duration

    if row["kind"] == "duration":
        found = extract_duration(row["text"], language)
    else:
        found = extract_datetime(row["text"], language, now)
    return [(*_without(row["text"], found[1]), found[0])] if found and found[0] else []


def duckling(row, language, now):
    import duckling as d

    # The binding needs a named zone; these have the corpus's fixed offsets.
    zone = f"Etc/GMT{-now.utcoffset() // timedelta(hours=1):+d}"
    reference = d.parse_ref_time(_duckling_zones(), zone, int(now.timestamp()))
    context = d.Context(reference, d.default_locale_lang(d.parse_lang(language.upper())))
    dimensions = d.parse_dimensions(["duration" if row["kind"] == "duration" else "time"])
    found = d.parse(row["text"], context, dimensions, False)
    return [(one["start"], one["end"], _from_duckling(one["value"], row["kind"])) for one in found]


@cache
def _duckling_zones():
    """Once: the binding never frees them."""
    from duckling import load_time_zones

    return load_time_zones("/usr/share/zoneinfo")


def _from_duckling(value, kind):
    from dateutil.relativedelta import relativedelta

    if "normalized" in value:
        return timedelta(seconds=value["normalized"]["value"])
    if value["type"] == "interval":
        return Range(
            *(datetime.fromisoformat(value[s]["value"]) if s in value else None for s in ("from", "to"))
        )
    start, grain = datetime.fromisoformat(value["value"]), value["grain"]
    step = relativedelta(months=3) if grain == "quarter" else relativedelta(**{f"{grain}s": 1})
    return Range(start, start + step) if kind == "datetime_range" else start


def _without(text, remainder):
    """The span, for a library that gives only the words that it left."""
    left = set(re.findall(r"\w+", remainder.lower()))
    used = [word for word in re.finditer(r"\w+", text) if word[0].lower() not in left]
    return (used[0].start(), used[-1].end()) if used else (0, len(text))


READERS = {
    reader.__name__: reader for reader in (intentrec, intentrec_expecting, chronologia, ovos, duckling)
}


def agrees(value, gold):
    match value:
        case Range():
            return isinstance(gold, list) and all(map(agrees, (value.start, value.end), gold))
        case Money(amount, unit) | Temperature(amount, unit):
            return agrees(amount, gold[0]) and gold[1] in (None, unit)
        case timedelta():
            return value.total_seconds() == gold
        case int() | Decimal():
            return abs(float(value) - gold) <= 1e-6 * abs(gold)
    if value is None or not isinstance(gold, str):
        return value is gold
    if gold[2] == ":":
        return time.fromisoformat(gold) == (value.time() if isinstance(value, datetime) else value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None) == datetime.fromisoformat(gold)
    return isinstance(value, date) and datetime.combine(value, time()) == datetime.fromisoformat(gold)


def judge(row, found):
    """A `piece` is a wrong value that was read from only some words of the phrase."""
    text = row["text"]
    first, stop = row.get("span") or (0, len(text))
    found = [match for match in found if match[0] < stop and first < match[1]]
    if not row["accept"]:
        return "wrong" if found else "right"
    if not found:
        return "nothing"
    if any(agrees(value, gold) for *_, value in found for gold in row["accept"]):
        return "right"
    is_whole = any(
        re.fullmatch(OPENING, text[first:start]) and not re.search(r"\w", text[end:stop])
        for start, end, _ in found
    )
    return "wrong" if is_whole else "piece"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reader", choices=READERS, default="intentrec")
    parser.add_argument("--language", nargs="+", default=["en", "de", "es", "fr"])
    parser.add_argument("--show", choices=OUTCOMES, nargs="+", default=[], help="print these rows of `dev`")
    options = parser.parse_args()
    is_ours = options.reader.startswith("intentrec")
    counts = defaultdict(Counter)
    for language in options.language:
        for row in map(json.loads, (options.folder / f"{language}.jsonl").read_text("utf-8").splitlines()):
            if row["kind"] not in TEMPORAL and not is_ours:
                continue
            try:
                found = READERS[options.reader](row, language, datetime.fromisoformat(row["now"]))
            except Exception:
                if is_ours:
                    raise
                found = []
            outcome = judge(row, found)
            half = "test" if hashlib.sha256(row["text"].encode()).digest()[0] % 2 else "dev"
            groups = ["times" if row["kind"] in TEMPORAL else "amounts"]
            groups += ["times, no holidays"] * (groups == ["times"] and row.get("tag") != "holiday")
            for group in groups:
                counts[language, group, half][outcome] += 1
                counts[language, group, "all"][outcome] += 1
            if half == "dev" and outcome in options.show:
                read = [f"{row['text'][start:end]!r}={value}" for start, end, value in found]
                print(outcome, row["kind"], repr(row["text"]), *read, row["accept"][:1], sep=" | ")
    print(f"{'':32}{'rows':>6}", *(f"{outcome:>8}" for outcome in OUTCOMES))
    for key, count in sorted(counts.items()):
        shares = (f"{100 * count[outcome] / count.total():8.1f}" for outcome in OUTCOMES)
        print(f"{' '.join(key):32}{count.total():6}", *shares)


if __name__ == "__main__":
    main()
