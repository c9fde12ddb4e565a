"""Results as Markdown tables, and as learning curves, which need the `plot` extra."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from intentrec.declare.checks import check_output
from intentrec.errors import IntentRecError, missing_package
from intentrec.report.display import table

_LABELS = ("corpus", "domain", "system", "examples")
_TABLES = {
    "Scores": {
        "accuracy": ("Accuracy", ".1f"),
        "macro_f1": ("Macro F1", ".1f"),
        "mcc": ("MCC", ".3f"),
        "slot_f1": ("Slot F1", ".1f"),
        "frame_accuracy": ("Frame accuracy", ".1f"),
    },
    "Where the answer may be None (P, R and F1 are Garg's fallback-aware scores)": {
        "accuracy_with_none": ("Accuracy", ".1f"),
        "none_recall": ("None recall", ".1f"),
        "fallback_precision": ("P", ".1f"),
        "fallback_recall": ("R", ".1f"),
        "fallback_f1": ("F1", ".1f"),
        "calibration_error": ("Calibration error", ".1f"),
    },
    "Cost of a run": {
        "runs": ("Runs", "d"),
        "train_size": ("Trained on", ",.0f"),
        "test_size": ("Tested on", ",.0f"),
        "train_seconds": ("Training, s", ".1f"),
        "parse_ms": ("Parse, ms", ".2f"),
        "peak_mib": ("Peak MiB", ",.0f"),
    },
}

_AXES = {"examples": "Training sentences an intent", "augment": "Scaling factor"}
_SCORES = {"accuracy": "Accuracy, %", "slot_f1": "Slot F1, %", "frame_accuracy": "Frame accuracy, %"}


def as_text(results: Sequence[dict[str, Any]]) -> str:
    labels = [key for key in _LABELS if len({result.get(key) for result in results}) > 1] or ["corpus"]
    blocks = []
    for title, figures in _TABLES.items():
        shown = {key: how for key, how in figures.items() if any(r.get(key) is not None for r in results)}
        header = [*map(str.title, labels), *(heading for heading, _ in shown.values())]
        rows = [
            [
                *(str(result[key]) for key in labels),
                *(_cell(result, key, style) for key, (_, style) in shown.items()),
            ]
            for result in results
        ]
        blocks += [title, table(header, rows, len(labels))]
    if any(result["spread"] for result in results):
        blocks.append("± is the standard deviation over the runs.")
    return "\n\n".join(blocks)


def _cell(result: dict[str, Any], key: str, style: str) -> str:
    if result.get(key) is None:
        return ""
    spread = None if key.endswith("_size") else result["spread"].get(key)
    return format(result[key], style) + ("" if spread is None else f" ±{spread:{style}}")


def check_plot(path: Path) -> None:
    check_output(path)
    if not find_spec("matplotlib"):
        raise missing_package("A plot", "matplotlib", "plot")
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise IntentRecError(f"No plot can be written to {path}. Name a .png, .svg or .pdf file.")


def plot(results: Sequence[dict[str, Any]], x: str, path: Path) -> None:
    """One panel a score and one line a series, with a band of one standard deviation."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    series = defaultdict(list)
    for result in sorted(results, key=lambda result: result[x]):
        names = (result.get(key) for key in ("corpus", "domain", "system" if x == "examples" else "examples"))
        series[", ".join(str(name) for name in names if name)].append(result)
    scores = [key for key in _SCORES if all(key in result for result in results)]
    figure = Figure(figsize=(1.5 + 5 * len(scores), 4.5), layout="constrained")
    for key, panel in zip(scores, figure.subplots(1, len(scores), squeeze=False)[0], strict=True):
        for points in series.values():
            xs, ys = [point[x] for point in points], [point[key] for point in points]
            bands = [(point[key], point["spread"].get(key, 0)) for point in points]
            panel.plot(xs, ys, marker="o")
            panel.fill_between(xs, [y - d for y, d in bands], [y + d for y, d in bands], alpha=0.15)
        panel.set(xlabel=_AXES[x], ylabel=_SCORES[key])
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.grid(alpha=0.3)
    for text in figure.axes[0].legend(figure.axes[0].lines, series).get_texts():
        text.set_parse_math(False)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise IntentRecError(f"The plot cannot be written to {path}: {error.strerror}.") from error
