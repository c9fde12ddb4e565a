"""Scores for predictions against labelled rows. Every score is in percent, except MCC."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

from intentrec.bundle import Model
from intentrec.formats import Row, Span
from intentrec.parser import Parser
from intentrec.result import Result

K = TypeVar("K", bound=Hashable)

Scores = dict[str, float]

BINS = 10


class Prediction(NamedTuple):
    """A reading of one text, before any threshold."""

    top: str | None  # the best intent
    confidence: float | None = None  # None for a system that has no such measure
    spans: tuple[Span, ...] = ()
    declined: bool = False  # the answer is None at any threshold, as for a negated request
    threshold: float | None = None  # the best intent's own, which stands in place of the bot's

    def answer(self, threshold: float) -> str | None:
        least = threshold if self.threshold is None else self.threshold
        doubtful = self.confidence is not None and self.confidence < least
        return None if self.declined or doubtful else self.top


class Tally(NamedTuple):
    """Counts for one label, or for all labels together."""

    right: int
    predicted: int
    support: int

    @property
    def precision(self) -> float:
        return percent(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.right, self.support)

    @property
    def f1(self) -> float:
        return percent(2 * self.right, self.predicted + self.support)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, "support": self.support}


def predict(model: Parser, texts: Sequence[str]) -> list[Prediction]:
    """Parses with no threshold, so that one reading can be scored at any."""
    return [_prediction(result) for result in Model(model.engine(), 0.0).parse_batch(texts)]


def _prediction(result: Result) -> Prediction:
    top = result.intent or (result.ranking[0][0] if result.ranking else None)
    spans = tuple(Span(match.start, match.end, match.slot) for match in result.entities)
    return Prediction(top, result.confidence, spans, declined=result.intent is None)


def score(
    rows: Sequence[Row], predictions: Sequence[Prediction], threshold: float, *, forced: bool = False
) -> Scores:
    """Every score that applies. `forced` takes the best intent however doubtful, as closed-set papers do."""
    labels = [row.intent for row in rows]
    given = [prediction.answer(threshold) for prediction in predictions]
    answers = [prediction.top for prediction in predictions] if forced else given
    scores = {
        "accuracy": accuracy(labels, answers),
        "accuracy_with_none": accuracy(labels, given),
        "macro_f1": fmean(tally.f1 for tally in intent_tallies(labels, answers).values() if tally.support),
        "mcc": mcc(labels, answers),
    }
    if scoped := [i for i, label in enumerate(labels) if label is not None]:
        scores["top1"] = accuracy([labels[i] for i in scoped], [predictions[i].top for i in scoped])
        scores |= fallback_scores([labels[i] for i in scoped], [given[i] for i in scoped])
    if None in labels:
        scores["none_recall"] = intent_tallies(labels, given)[None].recall
    if any(row.spans for row in rows):
        spans = [p.spans if answer else () for p, answer in zip(predictions, answers, strict=True)]
        scores |= slot_scores(rows, answers, spans)
    if all(prediction.confidence is not None for prediction in predictions):
        scores["calibration_error"] = calibration_error(labels, predictions)
    return scores


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def accuracy(labels: Sequence[K], answers: Sequence[K]) -> float:
    return percent(sum(label == answer for label, answer in zip(labels, answers, strict=True)), len(labels))


def intent_tallies(labels: Sequence[K], answers: Sequence[K]) -> dict[K, Tally]:
    right = (label for label, answer in zip(labels, answers, strict=True) if label == answer)
    return _tallies(right, answers, labels)


def slot_tallies(rows: Sequence[Row], spans: Sequence[Iterable[Span]]) -> dict[str, Tally]:
    """A span is right only if its slot, start and end all are."""
    wanted = {(i, span) for i, row in enumerate(rows) for span in row.spans}
    found = {(i, span) for i, group in enumerate(spans) for span in group}
    return _tallies(*([span.name for _, span in pairs] for pairs in (wanted & found, found, wanted)))


def slot_scores(
    rows: Sequence[Row], answers: Sequence[str | None], spans: Sequence[Iterable[Span]]
) -> Scores:
    """A frame is right if its intent and all its slots are."""
    total = Tally(*map(sum, zip(*slot_tallies(rows, spans).values(), strict=True)))
    frames = [(answer, frozenset(found)) for answer, found in zip(answers, spans, strict=True)]
    return {
        "slot_f1": total.f1,
        "frame_accuracy": accuracy([(row.intent, frozenset(row.spans)) for row in rows], frames),
    }


def mcc(labels: Sequence[K], answers: Sequence[K]) -> float:
    """Matthews correlation for many classes, from -1 to 1. None is one of the classes."""
    tallies, n = intent_tallies(labels, answers).values(), len(labels)
    covariance = sum(n * tally.right - tally.predicted * tally.support for tally in tallies)
    spread = (n**2 - sum(t.predicted**2 for t in tallies)) * (n**2 - sum(t.support**2 for t in tallies))
    return covariance / math.sqrt(spread) if spread else 0.0


def fallback_scores(labels: Sequence[str | None], answers: Sequence[str | None]) -> Scores:
    """Garg 4.2.2: recall is the share answered at all, precision the share of those that are right."""
    answered = [label == answer for label, answer in zip(labels, answers, strict=True) if answer is not None]
    precision, recall = percent(sum(answered), len(answered)), percent(len(answered), len(labels))
    f1 = 2 * precision * recall / (precision + recall) if answered else 0.0
    return {"fallback_precision": precision, "fallback_recall": recall, "fallback_f1": f1}


def calibration_error(labels: Sequence[str | None], predictions: Sequence[Prediction]) -> float:
    """The gap between confidence and the share of right top intents, averaged over bins by their size."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for label, prediction in zip(labels, predictions, strict=True):
        confidence = prediction.confidence or 0.0
        gaps[bin_of(confidence)] += confidence - (label is not None and prediction.top == label)
    return percent(sum(map(abs, gaps.values())), len(labels))


def bin_of(confidence: float) -> int:
    return min(int(confidence * BINS), BINS - 1)


def _tallies(right: Iterable[K], predicted: Iterable[K], support: Iterable[K]) -> dict[K, Tally]:
    hits, given, wanted = Counter(right), Counter(predicted), Counter(support)
    return {key: Tally(hits[key], given[key], wanted[key]) for key in wanted | given}
