import pytest

from intentrec.evaluation.bot.threshold import suggest
from intentrec.evaluation.metrics import Prediction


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
