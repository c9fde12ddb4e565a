"""The command line that every worker offers, in its own environment (Python 3.10 or newer).

    WORKER train TRAIN.jsonl MODEL_DIR
    WORKER parse MODEL_DIR TEXTS.jsonl
    WORKER retrain MODEL_DIR ROWS.jsonl    where a system can learn a row without starting over
    WORKER prepare                         where it needs an encoder, so that no download is timed

The last line of standard output is a JSON report.
"""

import importlib
import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Record = dict[str, Any]
Span = tuple[str, int, int]
# The likeliest intent, the slots, and the confidence where the system gives one.
Answer = tuple[str | None, list[Span], float | None]
Parser = Callable[[str], Answer]
Action = Callable[[Path, Path], Record]


def read_rows(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def training(train: Callable[[Path, Path], None], imports: Sequence[str] = ()) -> Action:
    """Time `train` without `imports`, which it would load late. The caller times the whole process."""

    def action(train_file: Path, model_dir: Path) -> Record:
        for module in imports:
            importlib.import_module(module)
        wall, cpu = time.perf_counter(), time.process_time()
        train(train_file, model_dir)
        return {"seconds": {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}}

    return action


def parsing(load: Callable[[Path], Parser]) -> Action:
    """Note the time and memory at a first answer, then time each text on its own."""

    def action(model_dir: Path, texts_file: Path) -> Record:
        parse = load(model_dir)
        # Not one of the texts, so that a system which remembers its answers gains nothing below.
        parse("could you help me with something")
        # The monotonic clock is shared between processes, so the caller can subtract its own reading.
        report: Record = {"answered_at": time.monotonic(), "peak_mib": peak_mib(), "predictions": []}
        for row in read_rows(texts_file):
            start = time.perf_counter()
            intent, spans, confidence = parse(row["text"])
            seconds = time.perf_counter() - start
            report["predictions"].append(
                {"seconds": seconds, "intent": intent, "spans": spans, "confidence": confidence}
            )
        return report

    return action


def retraining(learner: Callable[[Path], Callable[[Record], Record]]) -> Action:
    """Time the learning of each row on its own, with whatever else the system reports of it."""

    def action(model_dir: Path, rows_file: Path) -> Record:
        learn, edits = learner(model_dir), []
        for row in read_rows(rows_file):
            start = time.perf_counter()
            edits.append(learn(row) | {"seconds": time.perf_counter() - start})
        return {"edits": edits}

    return action


def peak_mib() -> float:
    # getrusage would also count the memory of the parent that this process was forked from.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(**actions: Callable[..., object]) -> None:
    name, *paths = sys.argv[1:] or [""]
    if name not in actions or len(paths) != (0 if name == "prepare" else 2):
        sys.exit(__doc__)
    print("\n" + json.dumps(actions[name](*map(Path, paths))))
