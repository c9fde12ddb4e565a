"""Ways to divide labelled rows into training and test sets, and to run any system on them."""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev
from typing import Any, NamedTuple

from intentrec import formats
from intentrec.errors import IntentRecError
from intentrec.formats import Row
from intentrec.recognizer import IntentRec
from intentrec.report.metrics import Prediction, Scores, predict, score
from intentrec.text import sentence_key

# A system learns from the rows that it is given and from nothing else.
Predictor = Callable[[Sequence[str]], Sequence[Prediction]]
System = Callable[[Sequence[Row]], Predictor]

FOLDS = 5
HELD_OUT = 10

# Galli stops when the mean moves by less than 0.01 points. Two equal first rounds would meet that by chance.
_SETTLED, _FEWEST_ROUNDS = 0.01, 5


class Split(NamedTuple):
    train: Sequence[Row]
    test: Sequence[Row]


def intentrec_system(**settings: Any) -> System:
    """`IntentRec(**settings)`, trained afresh on each call. Only the encoder's features are reused."""

    def train(rows: Sequence[Row]) -> Predictor:
        model = declare(rows, **settings)
        return partial(predict, model.train_afresh(model.spec(), model.threshold))

    return train


def declare(rows: Sequence[Row], **settings: Any) -> IntentRec:
    project, model = formats.from_rows(rows), IntentRec(**settings)
    model.add_project(replace(project, notes=[]))
    return model


def folds(rows: Sequence[Row], seed: int) -> Iterator[Split]:
    """Galli 3.1.1: five random folds, each of which trains once and is tested on the other four."""
    repeats = defaultdict(list)
    for row in rows:
        repeats[sentence_key(row.text)].append(row)
    # Repeats of a sentence share a fold, so that none is tested on a model that has learnt it.
    groups = random.Random(seed).sample(list(repeats.values()), len(repeats))
    parts = [[row for group in groups[k::FOLDS] for row in group] for k in range(FOLDS)]
    if not all(any(row.intent for row in part) for part in parts):
        raise IntentRecError(
            f"{len(groups)} different sentences are too few to train on one fold in {FOLDS}. "
            "Score a small bot with `intentrec test`."
        )
    for part in parts:
        yield Split(part, [row for other in parts if other is not part for row in other])


def samples(rows: Sequence[Row], size: int, seed: int = 0) -> Iterator[Split]:
    """Galli 3.1.2: endless draws that hold out ten sentences of each intent and train on `size` others."""
    intents, draw = by_intent(rows).values(), random.Random(f"{seed} {size}")
    while True:
        drawn = [draw.sample(members, HELD_OUT + size) for members in intents]
        yield Split([r for d in drawn for r in d[HELD_OUT:]], [r for d in drawn for r in d[:HELD_OUT]])


def shots(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """`size` sentences of each intent, or all that it has."""
    draw = random.Random(seed)
    return [row for group in by_intent(rows).values() for row in draw.sample(group, min(size, len(group)))]


def without(rows: Sequence[Row], taken: Sequence[Row]) -> list[Row]:
    """The rows that repeat no sentence of `taken`."""
    keys = {sentence_key(row.text) for row in taken}
    return [row for row in rows if sentence_key(row.text) not in keys]


def by_intent(rows: Iterable[Row]) -> dict[str | None, list[Row]]:
    """The different sentences of each intent."""
    groups = defaultdict(list)
    for row in {sentence_key(row.text): row for row in rows}.values():
        groups[row.intent].append(row)
    return dict(groups)


def run(system: System, split: Split, threshold: float = 0.5) -> Scores:
    """Train and score once. With no out-of-scope row to test, the best intent counts, as in the papers."""
    start = time.perf_counter()
    predictor = system(split.train)
    trained = time.perf_counter()
    predictions = predictor([row.text for row in split.test])
    parse_ms = 1000 * (time.perf_counter() - trained) / len(split.test)
    closed = all(row.intent is not None for row in split.test)
    sizes = {"train_size": len(split.train), "test_size": len(split.test)}
    costs = {"train_seconds": trained - start, "parse_ms": parse_ms}
    return score(split.test, predictions, threshold, forced=closed) | sizes | costs


def until_settled(runs: Iterable[Scores]) -> Iterator[Scores]:
    """The runs, up to the one that leaves the mean accuracy where it was."""
    mean = 0.0
    for number, scores in enumerate(runs, 1):
        yield scores
        step = (scores["accuracy"] - mean) / number
        mean += step
        if number >= _FEWEST_ROUNDS and abs(step) < _SETTLED:
            return


def summarize(runs: Sequence[Scores]) -> dict[str, Any]:
    """The mean of each score, and under `spread` its standard deviation over the runs."""
    columns = {key: [r[key] for r in runs] for key in runs[0] if all(key in r for r in runs)}
    return {key: fmean(values) for key, values in columns.items()} | {
        "spread": {key: stdev(values) for key, values in columns.items() if len(runs) > 1},
        "runs": len(runs),
        "peak_mib": _peak_mib(),
    }


def _peak_mib() -> float | None:
    """The most memory that this process has held so far."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
