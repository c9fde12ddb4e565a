"""The report as one HTML page, with no script and nothing to load."""

from collections import Counter
from importlib.resources import files

import jinja2

from intentrec.report import wording
from intentrec.report.examine import Report

# A larger matrix cannot be read, and grows with the square of the intents.
_MATRIX_SIZE = 80


def as_html(report: Report, title: str) -> str:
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
        words=wording,
    )
    return page
