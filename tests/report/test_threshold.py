import pytest

from intentrec import Intent, IntentRec
from intentrec.report import advice
from intentrec.report.advice import raised, suggest
from intentrec.report.examine import examine
from intentrec.report.metrics import Prediction


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ([("a", 0.9)] * 20 + [(None, 0.62)] * 10, 0.65),
        ([("a", 0.32)] * 20 + [(None, 0.1)] * 10, 0.3),
        ([("a", 0.32)] * 20, 0.5),  # nothing shows what a lower one would cost
        ([("a", 0.9)] * 20 + [(None, 0.1)] * 10 + [(None, 0.62)], 0.5),  # one sentence is chance
    ],
)
def test_the_threshold_moves_only_on_evidence(row, seen, expected):
    rows, predictions = [row("", label) for label, _ in seen], [Prediction("a", score) for _, score in seen]
    assert suggest(rows, predictions, 0.5).threshold == expected


@pytest.mark.parametrize(
    ("seen", "own", "kinds"),
    [
        ([("a", 0.95)] * 9 + [("a", 0.6), (None, 0.72), ("b", 0.6), (None, 0.55)], 0.75, ["own_threshold"]),
        ([("a", 0.95)] * 9 + [(None, 0.72)], None, []),
        ([("a", 0.8)] * 9 + [(None, 0.9)] * 3, None, ["needs_none_examples"]),
        ([("a", 0.8)] * 5 + [("a", 0.3)] * 3, None, ["needs_wordings"]),
    ],
)
def test_an_intent_gets_the_edit_that_would_help_it(row, seen, own, kinds):
    tested = [row("", label) for label, _ in seen], [Prediction("a", score) for _, score in seen], 0.5
    assert {name: found.threshold for name, found in raised(*tested).items()} == ({"a": own} if own else {})
    assert [item.kind for item in (*advice.misfires(*tested), *advice.unserved(*tested))] == kinds
    if own:
        followed = [prediction._replace(threshold=own) for prediction in tested[1]]
        assert not [*advice.misfires(tested[0], followed, 0.5)]


def test_the_report_scores_each_intent_at_its_own_threshold(tmp_path):
    model, file = IntentRec(), tmp_path / "test.jsonl"
    model.add(Intent("cancel", ["cancel my order"], threshold=1), Intent("greet", ["hello"]))
    file.write_text('{"text": "please cancel that order", "intent": "cancel"}')
    assert [(miss["answer"], miss["top"]) for miss in examine(model, file, 0)["misses"]] == [(None, "cancel")]
