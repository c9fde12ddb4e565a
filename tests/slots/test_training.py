"""What training makes: the texts, the loss and the graph."""

import itertools
import re

import numpy as np
import pytest
import torch

from intentrec import Entity, Intent, IntentRec
from intentrec.declare.examples import render
from intentrec.encoder.session import open_session
from intentrec.slots import tagger
from intentrec.slots.train import batches, export, network
from intentrec.slots.train.dataset import Dataset


def rendered(intent):
    spec = intent.spec()
    return {sentence: render(sentence, spec, "en") for sentence in spec.sentences()}


def test_a_new_value_changes_few_rendered_texts():
    city = Entity("city", [f"Town {number}" for number in range(50)])
    intent = Intent("go", [(f"route {number} to", city) for number in range(200)])
    before = rendered(intent)
    city.add("Oslo")
    changed = [example.text for sentence, example in rendered(intent).items() if example != before[sentence]]
    assert 0 < len(changed) < 15
    assert all(text.endswith("Oslo") for text in changed)


@pytest.mark.parametrize("pattern", [r"\d{5}", r"(?P<x>[A-Z]{2})-(\d+|TBD)/(?P=x)", r"[^\W\d]\w{2}(?<!q)"])
def test_a_pattern_is_rendered_with_a_match(pattern):
    (example,) = rendered(Intent("track", [("track", Entity("code", pattern=pattern))])).values()
    assert re.fullmatch(pattern, example.text.removeprefix("track "))


@pytest.mark.parametrize("fresh", [False, True])
def test_the_shipped_graph_is_the_trained_network(fresh):
    generator = torch.Generator().manual_seed(0)
    width = 20 * len(network.LAYERS)
    known = network.initial(width)
    initial = {name: known[name] for name in (*network.TRUNK, "intent")}
    initial |= network.from_names(known, torch.zeros(5, width), torch.zeros(5, dtype=torch.int64))
    weights = {name: torch.randn(weight.shape, generator=generator) / 8 for name, weight in initial.items()}
    weights["intent"] = weights["intent"][0]
    weights["chosen"] = torch.tensor([0.0, 1, 3])
    session = open_session(export.graph() if fresh else tagger.GRAPH)
    for words in (1, 40):
        text = {
            "layers": torch.randn(9, 4, 20, generator=generator).half(),
            "overlaps": torch.rand(words, 9, generator=generator) < 0.2,
            "shapes": torch.randint(2 * tagger.CLASSES, (words,), generator=generator),
            "evidence": torch.rand(words, 5, 3, generator=generator),
        }
        vectors = network.pool(text["layers"], weights["chosen"].long(), text["overlaps"])
        shapes, evidence = text["shapes"][None], text["evidence"][None]
        hidden = network.states(weights, vectors[None] @ weights["project"], shapes, evidence)
        wanted = network.scores(weights, hidden, evidence)[0]
        (scores,) = session.run(None, {name: tensor.numpy() for name, tensor in (text | weights).items()})
        np.testing.assert_allclose(scores, wanted, rtol=1e-3, atol=1e-3)


def test_marginals_are_those_of_every_possible_reading():
    rng = np.random.default_rng(0)
    scores, allowed = rng.normal(size=(4, 2, 3)).astype(np.float32), rng.random((4, 2)) < 0.8
    spans = [
        (a, b, label)
        for a in range(4)
        for b in range(a + 1, 5)
        for label in (0, 1)
        if allowed[a:b, label].all()
    ]
    total, weighted = 0, 0
    for chosen in itertools.chain(*(itertools.combinations(spans, count) for count in range(5))):
        if all(left[1] <= right[0] for left, right in itertools.pairwise(chosen)):
            marks = np.zeros_like(scores)
            for first, stop, label in chosen:
                tagger.mark(marks[:, label], first, stop)
            weight = np.exp((marks * scores).sum())
            total, weighted = total + weight, weighted + weight * marks
    np.testing.assert_allclose(batches.marginals(scores[None], allowed[None])[0], weighted / total, atol=1e-5)


def test_an_edit_marks_only_its_own_intent_and_gives_the_model_of_a_fresh_start(monkeypatch):
    city, count = Entity("city"), Entity.builtin("number").slot("count")
    model = IntentRec()
    model.add(
        Intent("fly", [("fly to", city("Oslo")), ("book", count("2"), "seats to", city("Porto"))]),
        Intent("stay", [("a hotel in", city("Lima"))]),
        Intent("water", [("water", count("3"), "plants")]),
    )
    model.train()
    marked, mark = set(), Dataset._mark

    def noted(dataset, intent, example):
        marked.add(intent.name)
        return mark(dataset, intent, example)

    monkeypatch.setattr(Dataset, "_mark", noted)
    # A new text of a shared entity is an edit of every intent that has it.
    for intent, sentence, changed in [
        ("water", "water the garden", {"water"}),
        ("stay", ("a room in", city("Quito")), {"fly", "stay"}),
    ]:
        marked.clear()
        model.intents[intent].add_utterances([sentence])
        edited = model.engine().artifact["slots"].arrays
        assert marked == changed
        fresh = model.train_afresh(model.spec(), 0.5).engine().artifact["slots"].arrays
        assert all(np.array_equal(edited[name], fresh[name]) for name in fresh)
