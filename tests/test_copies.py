"""Copies of a model, in this process and in others."""

import copy
import multiprocessing
import pickle
from typing import Annotated

import pytest

import intentrec
from intentrec import Entity, Intent, IntentRec, IntentRecError, building

TEXTS = ["hello", "fly to Oslo", "good morning", "I need to fly to Oslo"]


def declare():
    city = Entity("city", ["Oslo"], closed=True)
    model = IntentRec(threshold=0.4)
    model.add(Intent("greet", ["hello", "hi"]), Intent("fly", [("fly to", city)], threshold=0.3))
    return model, city


def unpickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("clone", [copy.deepcopy, unpickled])
def test_a_copy_and_its_original_each_follow_their_own_edits(clone):
    model, city = declare()
    fingerprint = model.fingerprint
    twin, twin_city = clone((model, city))
    assert (twin.fingerprint, twin.thresholds) == (fingerprint, {"fly": 0.3})
    twin_city.add("Porto")
    assert twin.parse("fly to Porto").slots == {"city": "Porto"}
    twin.intents["greet"].add_utterance("the river froze")
    assert twin.parse("the river froze").intent == "greet"
    assert model.fingerprint == fingerprint


def test_a_shallow_copy_hears_of_edits_to_the_intents_that_it_shares():
    model, _ = declare()
    twin = copy.copy(model)
    twin.add_none(["hello hello"])
    twin.train()
    model.intents["greet"].add_utterance("the river froze")
    assert [bot.parse("the river froze").intent for bot in (model, twin)] == ["greet", "greet"]
    assert model.parse("hello hello").intent == "greet"


def test_copying_and_unpickling_again_load_nothing(monkeypatch):
    model, _ = declare()
    unpickled(model).train()
    monkeypatch.delattr(building, "load_or_train")
    assert unpickled(model).parse("hello") == copy.deepcopy(model).parse("hello") == model.parse("hello")
    assert len(pickle.dumps(model)) < 10_000
    assert list(copy.deepcopy(declare()[0]).intents) == ["greet", "fly"]


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}))
def test_a_pool_maps_parse(method, tmp_path):
    model, _ = declare()
    model.export(tmp_path)
    with multiprocessing.get_context(method).Pool(1) as pool:
        for bot in (model, intentrec.load(tmp_path, threshold=0.2)):
            assert pool.map_async(bot.parse, TEXTS, 1).get(120) == bot.parse_batch(TEXTS)


def test_a_pickled_bundle_never_answers_from_another_one(tmp_path):
    model, city = declare()
    model.export(tmp_path)
    loaded = intentrec.load(tmp_path)
    city.add("Bern")
    model.export(tmp_path)
    assert copy.deepcopy(loaded).parse("hello").intent == "greet"
    twin = unpickled(loaded)
    with pytest.raises(IntentRecError, match="has been replaced"):
        twin.parse("hello")


def cancel_order(order: Annotated[str, Entity("order_id", pattern=r"\d{5}")]):
    return f"Cancelled {order}."


@pytest.mark.parametrize("clone", [copy.deepcopy, unpickled])
def test_a_copy_keeps_its_functions_and_its_bundle(clone, tmp_path, monkeypatch):
    model = IntentRec()
    model.on("cancel order {order}")(cancel_order)
    model.export(tmp_path)
    model.use_bundle(tmp_path)
    monkeypatch.delattr(building, "load_or_train")
    twin = clone(model)
    assert twin.call(twin.parse("cancel order 00421")) == "Cancelled 00421."
