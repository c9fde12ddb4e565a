"""Results as text: Markdown tables that also line up on a terminal."""

from collections.abc import Sequence
from typing import Any

from intentrec.report.terminal import table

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


def results_text(results: Sequence[dict[str, Any]]) -> str:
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
