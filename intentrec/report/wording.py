"""The report in words: whole for a terminal, and in pieces for the page."""

from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.report.examine import Report
from intentrec.report.terminal import printable, table

_SHOWN_PAIRS = 10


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
    return "\n".join([title, *(f"  {printable(line)}" for line in lines)]) if lines else ""
