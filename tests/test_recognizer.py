import gc
import os
import threading
import time
import tracemalloc

import pytest

import intentrec
from intentrec import Entity, Intent, IntentRec

BOT = """
import sys
from intentrec import Entity, Intent, IntentRec

step = int(sys.argv[1])
city = Entity("city", ["Oslo", "Porto", "Rome"][::step])
bot = IntentRec()
intents = [
    Intent("fly", [("fly to", city), "I need a flight", "my flight isn't shown"][::step]),
    Intent("greet", ["hello", "good morning"][::step]),
]
bot.add(*intents[::step])
report = bot.train()
"""


def test_public_names_are_pinned():
    assert intentrec.__all__ == [
        *(
            "Entity",
            "EntityMatch",
            "Explanation",
            "Intent",
            "IntentRec",
            "IntentRecError",
            "IntentRecWarning",
        ),
        *("Model", "Money", "Range", "Result", "Slot", "Temperature", "TrainReport", "load"),
    ]


def test_edit_retrains_and_encodes_only_what_is_new(cold_cache, declare_shop):
    bot = declare_shop()
    first = bot.train()
    assert first.trained
    assert declare_shop(threshold=0.9).train() == intentrec.TrainReport(False, 0, first.fingerprint)
    bot.intents["prices"].add_utterance("is it pricey")
    second = bot.train()
    assert second.trained
    assert second.fingerprint != first.fingerprint
    assert 1 <= second.encoded <= 5


def test_stale_model_never_answers():
    drink = Entity("drink", ["tea"], closed=True)
    bot = IntentRec()
    bot.add(Intent("serve", [("bring me some", drink)]))
    assert bot.parse("bring me some mate").slots == {}
    drink.add("mate")
    assert bot.parse("bring me some mate").slots == {"drink": "mate"}
    bot.add(Intent("leave", ["goodbye"]))
    assert bot.parse("goodbye").intent == "leave"
    assert bot.parse("don't bring me some tea").negated == "serve"
    bot.negation = False
    assert bot.parse("don't bring me some tea").negated is None


def test_threshold_applies_without_training(declare_shop):
    bot = declare_shop()
    bot.train()
    bot.threshold = 0
    assert not bot.train().trained
    assert bot.parse("how tall is Everest").intent is not None


def test_training_gives_the_same_bytes_whatever_the_cache_seed_order_and_cores(cold_cache, python):
    program = f"""{BOT}
print(report.trained, report.fingerprint, bot.parse("get me to Lima"))
"""
    cold = python(program, 1, PYTHONHASHSEED="1")
    (model,) = (cold_cache / "models").iterdir()
    manifest = (model / "manifest.json").read_bytes()
    (model / "manifest.json").unlink()
    one_core = "import os; os.sched_getaffinity = lambda pid: {0}"
    assert python(one_core + program, -1, PYTHONHASHSEED="2", OMP_NUM_THREADS="1") == cold
    assert (model / "manifest.json").read_bytes() == manifest


def test_trained_model_needs_no_training_library_network_or_feature_store(cold_cache, python):
    python(BOT, 1)
    guard = """
import sys
def watch(event, args):
    writes = event == "open" and isinstance(args[1], str) and set(args[1]) & set("wax+")
    assert not (event.startswith(("socket.", "sqlite3.")) or writes), (event, args)
sys.addaudithook(watch)
"""
    check = """
print(report.trained, bot.parse("fly to Rome").slots, {"torch", "transformers", "onnx"} & set(sys.modules))
"""
    assert python(guard + BOT + check, 1, PYTHONDONTWRITEBYTECODE="1") == "False {'city': 'Rome'} set()"


def test_training_leaves_torch_and_random_as_it_found_them():
    import random

    import torch

    before = torch.get_num_threads(), torch.get_rng_state().tolist(), random.getstate()
    bot = IntentRec()
    bot.add(Intent("paint", [("paint it", Entity("colour", ["red"]))]))
    with torch.inference_mode():
        assert bot.train().trained
    assert (torch.get_num_threads(), torch.get_rng_state().tolist(), random.getstate()) == before


def test_threads_get_the_old_answer_or_the_new_during_a_reload(declare_shop):
    bot, text = declare_shop(), "could we get a table"
    before, seen, done = bot.parse(text), [], threading.Event()

    def parse():
        seen.append(bot.parse(text))
        while not done.wait(0.01):
            seen.append(bot.parse(text))

    threads = [threading.Thread(target=parse) for _ in range(8)]
    for thread in threads:
        thread.start()
    bot.intents["book_table"].add_utterance("seat us by the window")
    after = bot.parse(text)
    done.set()
    for thread in threads:
        thread.join()
    assert before != after
    assert len(seen) >= 8
    assert all(result in (before, after) for result in seen)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_child_trains_and_parses(python):
    program = f"""{BOT}
import os, signal
texts = [f"fly to gate {{n}}" for n in range(40)]
intents[0].add_utterance("before the fork")
results = bot.parse_batch(texts)
if os.fork() == 0:
    signal.alarm(120)
    assert bot.parse_batch(texts) == results
    intents[0].add_utterance("after the fork")
    assert bot.train().trained and bot.parse_batch(texts) == [bot.parse(text) for text in texts]
    os._exit(0)
print(os.wait()[1])
"""
    assert python(program, 1) == "0"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs POSIX time zones")
def test_default_now_knows_when_the_clocks_change(python):
    program = """
        from intentrec import Entity, Intent, IntentRec
        bot = IntentRec()
        bot.add(Intent("remind", [("remind me", Entity.builtin("datetime"))]))
        for month in ("January", "July"):
            print(bot.parse(f"remind me on {month} 20 at 9am").slots["datetime"].strftime("%H%z"))
    """
    assert python(program, TZ="MST7MDT,M3.2.0,M11.1.0").split() == ["09-0700", "09-0600"]


def test_bots_share_one_encoder():
    bots = [IntentRec(negation=False) for _ in range(20)]
    for number, bot in enumerate(bots):
        bot.add(Intent("count", [f"count to {number % 2}"]))
    assert len({id(bot.engine().encoder._first) for bot in bots}) == 1


def test_memory_levels_off(declare_shop):
    bot = declare_shop()

    def work(start, reloads, texts):
        for number in range(reloads):
            bot.negation = number % 2 == 0
            bot.train()
        bot.parse_batch(f"w{n}a w{n}b w{n}c w{n}d w{n}e" for n in range(start, start + texts))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    work(0, 2, 0)
    tracemalloc.start()
    try:
        assert -work(0, 2, 3000) + work(3000, 50, 2000) < 500_000
    finally:
        tracemalloc.stop()


def test_an_intents_threshold_can_be_assigned_without_retraining():
    model = IntentRec()
    model.add(Intent("cancel", ["cancel my order", "call off the delivery"]))
    engine, text = model.engine(), "please cancel that order"
    model.intents["cancel"].threshold = 1
    assert (model.parse(text).intent, model.thresholds) == (None, {"cancel": 1})
    model.intents["cancel"].threshold = None
    assert model.parse(text).intent == "cancel"
    assert model.engine() is engine
