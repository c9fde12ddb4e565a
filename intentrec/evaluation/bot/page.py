"""The report as one HTML page, with no script and nothing to load."""

from collections import Counter
from importlib.resources import files

import jinja2

from intentrec.evaluation.bot import wording
from intentrec.evaluation.bot.report import Report

# A larger matrix cannot be read, and grows with the square of the intents.
_MATRIX_SIZE = 60


def as_html(report: Report, title: str) -> str:
    counts = {(pair["expected"], pair["answer"]): pair["count"] for pair in report["confusion"]}
    errors: Counter[str | None] = Counter()
    for (expected, answer), count in counts.items():
        if expected != answer:
            errors.update({expected: count, answer: count})
    worst = sorted(report["intents"], key=lambda intent: -errors[intent["name"]])[:_MATRIX_SIZE]
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    matrix = [intent for intent in report["intents"] if intent in worst]
    if any(answer is None for _, answer in counts) and all(intent["name"] for intent in matrix):
        matrix.append({"name": None, "support": 0})
    page: str = template.render(
        report=report,
        title=title,
        counts=counts,
        matrix=matrix,
        left_out=len(report["intents"]) - len(worst),
        words=wording,
    )
    return page
