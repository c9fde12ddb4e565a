import json
from pathlib import Path

import numpy as np
import pytest
import torch

from intentrec.encoder import adapter, catalog, views
from intentrec.encoder.cached import CachedEncoder
from intentrec.intents import judge
from intentrec.slots import checker, tagger
from intentrec.slots.train import batches, network
from pretraining import checking, corpus, frames, judging, marked, overlap, tuning
from pretraining.checker import Checker, graph
from pretraining.encoded import Encoded
from pretraining.network import Network, grouped
from pretraining.trials import Trials

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    """The model-written data, and a public corpus in miniature."""
    public = tmp_path_factory.mktemp("public")
    rows = [
        {"text": f"{verb} crate {number}", "intent": f"star.{verb}", "entities": []}
        for verb in ("lift", "weigh", "paint")
        for number in range(8)
    ]
    for name in corpus.PUBLIC:
        (public / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return corpus.read_bots(public)


def test_no_reported_sentence_stands_in_the_data(shared):
    keys = overlap.reported([shared / "corpora", shared / "cases", ROOT / "intentrec/bench"])
    assert [
        p.name for p in corpus.DATA.glob("*/*.txt") if overlap.pruned(p, keys) != p.read_text("utf-8")
    ] == []


def test_marked_values_keep_their_places():
    text, spans = corpus.unmark("a [large](size) soup, no [croutons](!topping)")
    assert [(text[s.start : s.end], s.slot, s.refused) for s in spans] == [
        ("large", "size", False),
        ("croutons", "topping", True),
    ]


def test_shipped_adapters_stay_small():
    sizes = {name: sources[0].adapter.stat().st_size for name, sources in catalog.PRESETS.items()}
    assert sizes["fast"] <= 6e6
    assert sum(path.stat().st_size for path in catalog.WEIGHTS.iterdir()) <= 25e6


def test_converted_views_match_the_trained_ones():
    (source,) = catalog.sources("fast")
    network, text = Network(catalog.download(source), finished=source.adapter).eval(), "leave the gate shut"
    with torch.no_grad():
        trained = network(grouped([network.tokenizer.encode(text).ids])).views[0].numpy()
    converted = catalog.load((source,))[0].encode(text).views.astype(np.float32)
    for view in views.VIEWS:
        assert np.corrcoef(trained[view], converted[view])[0, 1] > 0.98


def test_a_run_that_stopped_ends_as_one_that_did_not(bots, tmp_path, monkeypatch):
    base = catalog.download(catalog.sources("fast")[0])
    recipe = tuning.Recipe(2, 2, 1e-3, {"denials": 1}, topic=1, dropout=False)
    monkeypatch.setattr(tuning, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Network, "start_views", lambda *_: None)
    monkeypatch.setattr(tuning, "_BATCHES_FOR_VIEWS", 1)
    few, save = [bot for bot in bots if bot.source == "denials"], tuning._save

    def run(name):
        torch.manual_seed(0)
        student = Network(base, recipe.rank)
        tuning.tune(student, Network(base), few, recipe, tmp_path / name)
        adapter.save(student.adapter(), tmp_path / "adapter")
        return adapter.load(tmp_path / "adapter")

    def stop(*state):
        save(*state)
        raise KeyboardInterrupt

    whole = run("whole")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tuning, "_save", stop)
        run("stopped")
    resumed = run("stopped")
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert all(tensor.any() for tensor in whole.values())


def test_a_judge_is_fitted_on_held_out_bots(bots, monkeypatch):
    monkeypatch.setattr(judging, "_STEPS", 300)
    encoder = catalog.load(catalog.sources("fast"))[0]
    cases = judging.gather(Trials(bots, multilingual=False).draw(4), encoder)
    weights = judging.fit(cases, hidden=True)
    evidence = cases.evidence.mT.numpy()
    odds = judge.judge(weights, evidence[..., 0].T)
    odds[judge.ASKS] += judge.trailing(np, judge.leads(np, weights, cases.traits.numpy()), evidence)[:, 0]
    outcomes = np.pad(odds, ((0, 1), (0, 0))).argmax(0)  # the last, at odds of 0, is "about something else"
    assert np.mean((outcomes == judge.ASKS) == cases.right[:, 0, judge.ASKS].numpy()) > 0.8


@pytest.mark.parametrize(("words", "places"), [(1, [(0, 1)]), (9, [(0, 2), (3, 4), (6, 9)])])
def test_the_checkers_graph_is_its_network(words, places):
    torch.manual_seed(0)
    trained, standard = Checker(60), {"mean": torch.randn(60), "scale": torch.rand(60)}
    torch.nn.init.normal_(trained.gist.weight, std=0.1)
    text = torch.randn(12, 4, 20).half(), torch.rand(words, 12) < 0.2, torch.randint(12, (words,))
    gist, typical, names = shown = torch.randn(checker.WIDTH), *torch.randn(2, 4, checker.WIDTH)
    marks = np.zeros((len(places), words, 3), np.float32)
    for own, place in zip(marks, places, strict=True):
        tagger.mark(own, *place)
    marks = torch.from_numpy(marks)
    with torch.no_grad():
        vectors = batches.standardised(network.pool(text[0], torch.tensor(network.LAYERS), text[1]), standard)
        read = trained.words(
            trained.project(vectors)[None],
            text[2][None],
            marks.sum(0)[None],
            gist[None],
            torch.tensor([words]),
        )
        wanted = trained.odds(trained.states(read[0], marks[..., 1]), typical, names)
    session = checker.session(graph(trained, standard))
    inputs, shown = tagger.Inputs(*map(np.asarray, text)), checker.Shown(*map(np.asarray, shown))
    np.testing.assert_allclose(checker.read(session, inputs, shown, places).odds, wanted, atol=2e-3)


def test_a_checker_learns_which_values_are_refused(bots, tmp_path, monkeypatch):
    few = [bot for bot in bots if bot.series == "refusals"][:3]
    monkeypatch.setattr(marked, "_bounds", lambda *_: [])
    monkeypatch.setattr(marked, "_counts", lambda *_: [])
    monkeypatch.setattr(checking, "_MIX", {"written": 1})
    monkeypatch.setattr(checking, "_STEPS", 300)
    encoder = CachedEncoder(catalog.load(catalog.sources("fast"))[0])
    (tmp_path / "checker").write_bytes(checking.pretrain(Encoded(few, encoder)))
    monkeypatch.setattr(catalog.Source, "checker", tmp_path / "checker")
    counts = frames.measure(few[0], "fast")
    assert counts["refused but taken"] < counts["refused values"] / 5
    assert counts["wanted but negated"] < counts["wanted values"] / 10
