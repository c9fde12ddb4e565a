import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from intentrec import Intent, IntentRec
from intentrec.formats import Span
from intentrec.report import metrics
from intentrec.report.metrics import Prediction, predict

LABEL = st.sampled_from(["a", "b", "c", None])


@given(st.lists(st.tuples(LABEL, LABEL), min_size=1, max_size=30))
def test_scores_agree_with_scikit_learn(row, pairs):
    scores = metrics.score([row("", label) for label, _ in pairs], [Prediction(top) for _, top in pairs], 0.5)
    labels, answers = ([*map(str, side)] for side in zip(*pairs, strict=True))
    with warnings.catch_warnings(action="ignore"):
        f1 = reference.f1_score(labels, answers, labels=sorted(set(labels)), average="macro")
        assert scores["mcc"] == pytest.approx(reference.matthews_corrcoef(labels, answers))
    assert scores["accuracy"] == pytest.approx(100 * reference.accuracy_score(labels, answers))
    assert scores["macro_f1"] == pytest.approx(100 * f1)


def test_the_threshold_costs_accuracy_but_not_top1(row):
    rows = [row("", "a"), row("", "a"), row("", "b"), row("", "b"), row("", None)]
    read = [("a", 0.9), ("a", 0.2), ("a", 0.5), ("b", 0.9, (), True), ("b", 0.1)]
    predictions = [Prediction(*fields) for fields in read]
    scores = metrics.score(rows, predictions, 0.5)
    assert (scores["accuracy"], scores["top1"], scores["none_recall"]) == (40, 75, 100)
    forced = metrics.score(rows[:4], predictions[:4], 0.5, forced=True)
    assert (forced["accuracy"], forced["accuracy_with_none"]) == (75, 25)


def test_fallback_scores_match_gargs_table_4_6():
    scores = metrics.fallback_scores(["a"] * 893, ["a"] * 853 + ["b"] * 33 + [None] * 7)
    assert list(scores.values()) == pytest.approx([96.28, 99.21, 97.72], abs=0.01)


def test_a_slot_needs_its_exact_span_and_a_frame_needs_everything(row):
    to, day = Span(0, 4, "to"), Span(5, 9, "day")
    rows = [row("", "a", to, day), row("", "a", to), row("", "a", to), row("", "a", to)]
    found = [("a", (day, to)), ("a", (Span(0, 5, "to"),)), ("b", (to,)), ("a", ())]
    scores = metrics.score(rows, [Prediction(top, spans=spans) for top, spans in found], 0.5)
    assert scores["slot_f1"] == pytest.approx(100 * 2 * 3 / (4 + 5))
    assert scores["frame_accuracy"] == 25


def test_calibration_error_is_the_gap_in_each_bin():
    predictions = [Prediction("a", 0.75)] * 4 + [Prediction("a", 1.0)]
    assert metrics.calibration_error(["a", "a", "a", "b", "a"], predictions) == 0
    assert metrics.calibration_error(["a", "a", "a", "b", None], predictions) == 20


@pytest.mark.parametrize("threshold", [0, 0.3, 0.5, 0.9, 1])
def test_a_prediction_gives_what_parse_does_at_any_threshold(threshold):
    model = IntentRec(threshold=threshold)
    model.add(Intent("cancel", ["cancel my order", "stop the delivery"]), Intent("greet", ["hello", "hi"]))
    model.add_none(["sing a song"])
    texts = ["hello", "hey there", "don't cancel my order", "sing a song", "qzvx", "", "drop my order"]
    answers = [prediction.answer(threshold) for prediction in predict(model, texts)]
    assert answers == [model.parse(text).intent for text in texts]
