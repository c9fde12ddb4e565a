"""A declared sentence always gets its declared slots."""

import random

from intentrec import Entity, Intent, IntentRec

city, number = Entity("city", ["Oslo", "Nice", "New York", "York"]), Entity.builtin("number")
TEXTS = {
    city.slot("origin"): ["Oslo", "nice", "New York Mills", "St. John's"],
    city.slot("destination"): ["York", "Nice", "Bar"],
    Entity("note").slot("note"): [
        "call Oslo at 5pm",
        "to",
        "no ham!",
        "a (big) 50% cut",
        "🎉",
        "one two three",
    ],
    Entity("size", ["small", "extra large", "on"], closed=True).slot("size"): ["small", "Extra Large", "on"],
    Entity("code", pattern=r"\d{3}").slot("code"): ["123", "007"],
    number.slot("count"): ["2", "one", "123", "twenty"],
    Entity.builtin("time").slot("time"): ["7", "5pm", "noon"],
    Entity.builtin("date").slot("day"): ["tomorrow", "May 3", "the 4th"],
    Entity.builtin("money").slot("price"): ["$5", "20", "three euros"],
    Entity.builtin("ordinal").slot("place"): ["second", "3"],
}
WORDS = ["", "", "to", "from", "at", "the", "book", ",", "for", "and", "please", "not", "Oslo"]


def test_whatever_its_words_and_values():
    rng, intent, declared = random.Random(0), Intent("any"), {}
    for row in range(150):
        gaps = [slot(rng.choice(TEXTS[slot])) for slot in rng.sample(list(TEXTS), rng.randint(1, 4))]
        # A word of its own keeps one text from being declared in two ways.
        parts = [f"task{row}", *filter(None, (part for gap in gaps for part in (rng.choice(WORDS), gap)))]
        intent.add_utterance(*parts)
        declared[" ".join(getattr(part, "text", part) for part in parts)] = gaps
    model = IntentRec()
    model.add(intent)
    lost = [
        (text, gap.slot.name)
        for text, gaps in declared.items()
        for found in [model.parse(text).entities]
        for gap in gaps
        if [gap.text in match.text for match in found if match.slot == gap.slot.name] != [True]
    ]
    assert not lost
