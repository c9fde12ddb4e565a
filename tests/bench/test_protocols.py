from collections import Counter
from itertools import cycle, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentrec import IntentRecError, IntentRecWarning
from intentrec.bench import corpora, experiments, protocols
from intentrec.bench.corpora import Corpus
from intentrec.bench.experiments import Plan
from intentrec.report.metrics import Prediction


def spied(corpus, **plan):
    """The results of a system that always says `a`, and the (train, test) texts of each of its runs."""
    seen = []

    def system(rows):
        def predict(texts):
            seen.append(([row.text for row in rows], texts))
            return [Prediction("a")] * len(texts)

        return predict

    return list(experiments.run([corpus], {"spy": system}, Plan(**plan))), seen


@pytest.fixture(scope="module")
def rows(row):
    return [row(f"{name} {n}", name) for name in "abc" for n in range(20)]


@given(st.integers(0, 1000))
def test_each_row_trains_in_one_fold_and_never_meets_its_repeat(row, rows, seed):
    repeated = [*rows, row("A 1!", "a"), row("b 2", "b")]
    splits = list(protocols.folds(repeated, seed))
    assert sorted(r.text for split in splits for r in split.train) == sorted(r.text for r in repeated)
    for train, test in splits:
        assert len(train) + len(test) == len(repeated)
        assert protocols.without(test, train) == test


@given(st.integers(1, 10))
def test_sampling_holds_out_ten_an_intent(rows, size):
    first, second = islice(protocols.samples(rows, size), 2)
    assert Counter(r.intent for r in first.train) == dict.fromkeys("abc", size)
    assert Counter(r.intent for r in first.test) == dict.fromkeys("abc", 10)
    assert protocols.without(first.test, first.train) == first.test != second.test


@pytest.mark.parametrize(("accuracies", "rounds"), [([70], 5), ([69.75, 70.2], 23)])
def test_sampling_stops_once_the_mean_settles(accuracies, rounds):
    runs = ({"accuracy": accuracy} for accuracy in cycle(accuracies))
    assert len(list(protocols.until_settled(runs))) == rounds


def test_the_default_is_gallis_five_folds():
    (result,), seen = spied(*corpora.load("ir"))
    assert (result["protocol"], result["runs"]) == ("folds", 5)
    assert {len(train) for train, _ in seen} == {707, 708}


def test_domains_are_run_apart_or_together():
    plan = {"protocol": "sampling", "sizes": [3], "rounds": 1, "domains": ["each", "general+rental_car"]}
    results, _ = spied(*corpora.load("ir"), **plan)
    intents = {result["domain"]: result["train_size"] / 3 for result in results}
    assert (len(intents), intents["banking"], intents["general+rental_car"]) == (6, 10, 31)


def test_shots_start_with_the_standard_split_and_then_draw_their_own(rows):
    splits = {"train": lambda: rows[::2], "train_5": lambda: rows[:4:2], "test": lambda: rows[1::2]}
    (result,), seen = spied(Corpus("c", splits), protocol="5-shot", seeds=3)
    assert [len(train) for train, _ in seen] == [2, 15, 15]
    assert seen[1] != seen[2]
    assert (result["accuracy"], result["spread"]["accuracy"]) == (pytest.approx(100 / 3), 0)


def test_sampling_names_the_intents_that_it_leaves_out(row, rows):
    corpus = Corpus("c", {"train": lambda: [*rows, row("x", "rare")]})
    with pytest.warns(IntentRecWarning, match="left out: rare"):
        (result,), _ = spied(corpus, protocol="sampling", sizes=[2])
    assert result["test_size"] == 30


@pytest.mark.parametrize(
    ("count", "plan", "message"),
    [
        (4, {}, "too few"),
        (60, {"protocol": "full"}, "no test split"),
        (60, {"protocol": "sampling"}, "Lower --sizes"),
        (5, {"protocol": "5-shot"}, "none to test"),
        (60, {"domains": ["each"]}, "`domain` key"),
        (60, {"test": ["dev"]}, "no split named 'dev'"),
        (0, {}, "no labelled sentences"),
    ],
)
def test_a_plan_that_cannot_run_says_why(rows, count, plan, message):
    with pytest.raises(IntentRecError, match=message):
        spied(Corpus("c", {"train": lambda: rows[:count]}), **plan)
