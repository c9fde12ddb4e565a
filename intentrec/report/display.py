"""The report in words, for a terminal and as a page."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.report.examine import Report
from intentrec.text import escaped

_SHOWN_PAIRS = 10

# A larger matrix cannot be read, and grows with the square of the intents.
_MATRIX_SIZE = 80


def as_text(report: Report) -> str:
    """What matters most comes last, where a terminal leaves it in view."""
    sections = [
        _scores("Intent", report["intents"]),
        _scores("Slot", report["slots"]),
        _section("Misses", [f"{place(m)}: {m['text']!r}: {fault(m)}" for m in report["misses"]]),
        _section(
            "Most confused", [f"{p['expected']} -> {p['answer']}: {p['count']}" for p in confused(report)]
        ),
        _section("What to fix", [f"{place(item)}: {item['message']}" for item in report["advice"]]),
        _section("Threshold", [report["threshold_advice"]]),
        ", ".join(f"{name} {value}" for name, value in headline(report).items()) + f"\n{method(report)}",
    ]
    return "\n\n".join(filter(None, sections))


def as_html(report: Report, title: str) -> str:
    """One page, with no script and nothing to load."""
    import jinja2

    weakest = sorted(report["intents"], key=lambda intent: intent["f1"])
    misses: dict[str | None, list[Report]] = {intent["name"]: [] for intent in weakest}
    for miss in report["misses"]:
        misses[miss["expected"]].append(miss)
    counts = {(pair["expected"], pair["answer"]): pair["count"] for pair in report["confusion"]}
    errors: Counter[str | None] = Counter()
    for (expected, answer), count in counts.items():
        if expected != answer:
            errors.update({expected: count, answer: count})
    worst = sorted(report["intents"], key=lambda intent: -errors[intent["name"]])[:_MATRIX_SIZE]
    matrix = [intent for intent in report["intents"] if intent in worst]
    if any(answer is None for _, answer in counts) and all(intent["name"] for intent in matrix):
        matrix.append({"name": None, "support": 0})
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page: str = template.render(
        report=report,
        title=title,
        weakest=weakest,
        # Anchors are numbers, since a name may hold anything.
        anchors={name: f"misses-{n}" for n, name in enumerate(misses) if misses[name]},
        misses=misses,
        counts=counts,
        matrix=matrix,
        left_out=len(report["intents"]) - len(worst),
        words={say.__name__: say for say in (headline, method, place, confused, fault)},
    )
    return page


def headline(report: Report) -> dict[str, str]:
    names = {
        "accuracy": "Accuracy",
        "top1": "Top-1",
        "macro_f1": "Macro F1",
        "none_recall": "None recall",
        "slot_f1": "Slot F1",
        "frame_accuracy": "Frame accuracy",
    }
    return {name: f"{report[key]:.1f}%" for key, name in names.items() if key in report}


def method(report: Report) -> str:
    how = (
        "from the labelled file"
        if report["method"] == "labelled file"
        else "each held out of training in turn"
    )
    own = " or an intent's own" if report["thresholds"] else ""
    return f"Sentences tested: {report['sentences']:,}, {how}, at threshold {report['threshold']:g}{own}."


def place(item: dict[str, Any]) -> str:
    return str(Origin(item["file"], item["line"]))


def confused(report: Report) -> list[dict[str, Any]]:
    """Pairs of intents. In a large bot, the pairs with None would crowd them out."""
    pairs = (pair for pair in report["confusion"] if None not in (pair["expected"], pair["answer"]))
    return [pair for pair in pairs if pair["expected"] != pair["answer"]][:_SHOWN_PAIRS]


def fault(miss: dict[str, Any]) -> str:
    expected, answer = miss["expected"], miss["answer"]
    if expected == answer:
        kinds = {"missed": miss["slots_missed"], "wrongly found": miss["slots_extra"]}
        return ", ".join(f"{kind} {s['name']}={s['text']!r}" for kind, spans in kinds.items() for s in spans)
    why = f"{miss['confidence']:.2f}"
    if answer is None:
        why = f"{miss['top']} at {why}, {'ruled out' if miss['declined'] else 'below the threshold'}"
    return f"expected {expected}, got {answer} ({why})"


def _scores(kind: str, items: list[dict[str, Any]]) -> str:
    rows = [
        [
            str(item["name"]),
            *(f"{item[key]:.1f}" for key in ("precision", "recall", "f1")),
            str(item["support"]),
        ]
        for item in items
    ]
    return table([kind, "Precision", "Recall", "F1", "Tested"], rows) if rows else ""


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([title, *(f"  {escaped(line)}" for line in lines)]) if lines else ""


def table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are set to the left, and the figures to the right."""
    lines = [[escaped(cell) for cell in line] for line in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * (width - 1) + ("-" if i < labels else ":") for i, width in enumerate(widths)])
    padded = (
        [cell.ljust(widths[i]) if i < labels else cell.rjust(widths[i]) for i, cell in enumerate(line)]
        for line in lines
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)
