import json
from dataclasses import replace

import pytest

from intentrec import building

TRAIN = [
    ("hello", "greet"),
    ("good morning", "greet"),
    ("cancel my order", "cancel"),
    ("stop the order", "cancel"),
]
TEST = [("hello there", "greet"), ("please cancel the order", "cancel"), ("cancel that order", "greet")]


@pytest.fixture
def folder(tmp_path, write_rows):
    write_rows(tmp_path / "train.jsonl", TRAIN)
    return write_rows(tmp_path / "test.jsonl", TEST).parent


def test_a_single_run_has_its_accuracy_at_the_top_and_keeps_no_model(run, folder, cold_cache):
    report = json.loads(run("bench", folder, "--json").stdout)
    assert report["accuracy"] == pytest.approx(200 / 3)
    assert (report["protocol"], report["train_size"], report["test_size"]) == ("full", 4, 3)
    assert not (cold_cache / "models").exists()


def test_a_curve_on_the_built_in_corpus(run, tmp_path):
    pytest.importorskip("matplotlib")
    options = "--protocol sampling --domain utilities --sizes 2,20 --rounds 2 --no-negation --plot"
    done = run("bench", *options.split(), tmp_path / "curve.svg")
    few, more = [line.split("|")[2] for line in done.stdout.splitlines() if line.startswith("| 2")][:2]
    assert 40 < float(few.split("±")[0]) < float(more.split("±")[0])
    assert "model-written" in done.stdout
    assert "Peak MiB" in done.stdout
    assert "ir (model-written), utilities" in (tmp_path / "curve.svg").read_text()


@pytest.mark.parametrize(
    ("options", "conditions"),
    [
        ("--sweep scaling --factors 0,2-3", [(0, True), (2, True), (3, True)]),
        ("--sweep data --augment 8", [(False, False), (8, False), (False, True), (8, True)]),
    ],
)
def test_a_sweep_trains_each_of_gargs_conditions(run, folder, monkeypatch, options, conditions):
    trained, train = [], building.train_afresh

    def without_wordnet(spec, sources):
        trained.append((spec.augment, spec.negation))
        return train(replace(spec, augment=False, negation=False), sources)

    monkeypatch.setattr(building, "train_afresh", without_wordnet)
    report = json.loads(run("bench", folder, "--json", *options.split()).stdout)
    assert trained == conditions == [(result["augment"], result["negation"]) for result in report["results"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("nothing-here", "no file, folder or known corpus"),
        ("--sizes 0-3", "no list of counts"),
        ("--sizes many", "no list of counts"),
        ("--domain bank", "banking"),
        ("--plot curve.png", "--protocol sampling"),
        ("--encoder fats", "'fast'"),
    ],
)
def test_bad_input_gets_one_message(run, options, message):
    done = run("bench", *options.split())
    assert done.exit_code == 2
    assert message in done.stderr
