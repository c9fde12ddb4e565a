import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec, IntentRecError, IntentRecWarning


def bot_of(*intents, **settings):
    bot = IntentRec(**settings)
    bot.add(*intents)
    return bot


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("good evening to you", "greet"),
        ("I changed my mind, cancel it", "cancel_order"),
        ("table for four please", "book_table"),
        ("one pepperoni pizza", "order_pizza"),
        ("is it going to snow", "weather"),
    ],
)
def test_paraphrase_finds_its_intent(shop, text, intent):
    result = shop.parse(text)
    assert result.intent == intent
    assert result.ranking[0] == (intent, result.confidence)


@pytest.mark.parametrize(
    "text", ["qzvx plmk", ";;;;", "w", "jkjkjk", "who wrote that book about whales", "how tall is Everest"]
)
def test_junk_and_other_topics_are_none_without_none_examples(shop, text):
    result = shop.parse(text)
    assert result.intent is None
    assert len(result.ranking) == len(shop.intents)


def test_declared_sentence_is_certain_whatever_its_case_and_punctuation(shop):
    result = shop.parse("Call off  my order!")
    assert (result.intent, result.confidence) == ("cancel_order", 1.0)


def test_declared_sentence_holds_against_the_statistics():
    film, city = Entity("film", ["Chicago Nights", "Up"], closed=True), Entity("city", ["Rome"], closed=True)
    odd = Intent("odd", ["what is the weather like on stage", ("show me", film)])
    bot = bot_of(odd, Intent("weather", ["what is the weather like", "weather please", ("show me", city)]))
    texts = ["what is the weather like on stage", "show me Chicago Nights", "show me up", "show me Rome"]
    assert [result.intent for result in bot.parse_batch(texts)] == ["odd", "odd", "odd", "weather"]


def test_sentences_that_differ_only_in_punctuation_keep_their_own_intents():
    bot = bot_of(Intent("doubt", ["really?"]), Intent("insist", ["really!"]))
    with pytest.warns(IntentRecWarning):
        assert [bot.parse(text).intent for text in ("really?", "really!")] == ["doubt", "insist"]


def test_one_example_is_enough():
    bot = bot_of(Intent("water", ["water the ferns"]))
    assert bot.parse("please water my ferns").intent == "water"
    assert bot.parse("what is the exchange rate").intent is None


def test_big_intent_does_not_swallow_a_small_one():
    pizza = Intent("order_pizza")
    pizza.add_template(
        "(I want|I'd like|get me|can I have|order) (a|one) (small|medium|large|family|huge) "
        "(ham|cheese|veggie|salami|tuna) pizza (please|now|for delivery|to go|tonight|for pickup|fast|today)"
    )
    bot = bot_of(pizza, Intent("cancel_order", ["cancel my order", "call off my order", "drop the order"]))
    texts = ["scrap my pizza order", "ditch my pizza", "order a pizza", "get me one huge tuna pizza to go"]
    assert [r.ranking[0][0] for r in bot.parse_batch(texts)] == ["cancel_order"] * 2 + ["order_pizza"] * 2
    assert bot.parse(texts[0]).intent == "cancel_order"


def test_unrelated_intents_leave_old_answers_alone(shop, declare_shop):
    topics = [
        "bees",
        "chess",
        "comets",
        "opera",
        "tides",
        "sonnets",
        "kayaks",
        "moss",
        "volcanoes",
        "origami",
    ]
    verbs = {"study": ["teach me about {}", "explain {}"], "draw": ["draw some {}", "sketch {} for me"]}
    more = [Intent(f"{verb}_{t}", [form.format(t) for form in verbs[verb]]) for t in topics for verb in verbs]
    texts = ["hey there", "cancel the order please", "a table for six", "how much do you charge", "qzvx"]
    before, after = (bot.parse_batch(texts) for bot in (shop, declare_shop(*more)))
    assert [result.intent for result in after] == [result.intent for result in before]


def test_only_settles_a_shared_sentence_without_renormalising(declare_shop):
    bot = declare_shop(Intent("pay", ["go ahead", "yes please"]), Intent("ship", ["go ahead", "sure, do it"]))
    with pytest.warns(IntentRecWarning, match="'go ahead' is declared under 'pay' and 'ship'"):
        bot.train()
    for name in ("pay", "ship"):
        assert bot.parse("go ahead", only=[name]).ranking == [(name, 1.0)]
        assert bot.parse("ok, go right ahead", only=name).confidence > 0.9
        assert [bot.parse(text, only=name).intent for text in ("qzvx", "freeze my card", "hello")] == [
            None
        ] * 3
    assert bot.parse("go ahead", only=[]).intent is None


def test_only_does_not_hand_over_a_text_that_fits_an_excluded_intent():
    on, off = (
        Intent(f"lights_{s}", [f"turn {s} the lights", f"lights {s}", f"lamp {s}"]) for s in ("on", "off")
    )
    assert bot_of(on, off).parse("turn the lights off please", only="lights_on").intent is None


def test_none_examples_sharpen_rejection_and_spare_the_intents(shop, declare_shop):
    near, wanted = "who first invented the pizza", ["I'd like a cheese pizza", "reserve us a table"]
    bot = declare_shop()
    bot.add_none(["who invented pizza", "tell me the history of pizza"])
    assert bot.parse("who invented pizza").intent is None
    assert bot.parse(near).confidence < min(0.1, shop.parse(near).confidence)
    assert [result.intent for result in bot.parse_batch(wanted)] == ["order_pizza", "book_table"]


def test_statement_scores_lower_where_every_example_asks(shop):
    assert shop.parse("is the weather nice today?").confidence > 0.9
    assert shop.parse("the weather is nice today").intent is None
    assert shop.parse("tell me the weather").intent == "weather"


def test_intents_without_examples_work_beside_others(declare_shop):
    hours = Intent("hours", description="asks when the shop is open", responses=["We open at nine."])
    bot = declare_shop(hours, Intent("ResetPassword"))
    texts = ["what time do you open", "I need to reset my password", "cancel the order now"]
    assert [result.intent for result in bot.parse_batch(texts)] == ["hours", "ResetPassword", "cancel_order"]


def test_logs_teach_new_wordings_and_stay_private(shop, declare_shop, tmp_path):
    bot = declare_shop()
    bot.add_unlabeled(
        f"{start} a table {end}"
        for start in ("we need", "save us", "hold", "is there")
        for end in ("for dinner", "for supper at eight", "for our anniversary dinner", "to dine at")
    )
    bot.add_unlabeled(["", "how do comets form", "fix my bicycle"])
    text = "we'd like to dine at eight"
    assert bot.parse(text).confidence > shop.parse(text).confidence
    assert bot.parse("how do comets form").intent is None
    bot.export(tmp_path)
    assert not any(b"anniversary dinner" in path.read_bytes() for path in tmp_path.iterdir())
    assert len(bot.explain("a table for our anniversary dinner").nearest) == 5


@given(st.sampled_from(["", "  ", "👍", "\ud800", "\0", "[SEP]", "字" * 2000]) | st.text(st.characters()))
def test_any_text_gets_a_normal_result(shop, text):
    result = shop.parse(text)
    scores = [score for _, score in result.ranking]
    assert result.text == text
    assert scores == sorted(scores, reverse=True)
    assert 0 <= result.confidence == scores[0] <= 1
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["text"] == json.loads(json.dumps(text))
    assert shop.explain(text).result == result
    assert all(part.text == text for part in shop.parse_all(text))


def test_overlong_text_is_none_with_a_warning(shop):
    with pytest.warns(IntentRecWarning, match="20,000 characters"):
        result = shop.parse("cancel my order " * 2000)
    assert (result.intent, result.reason) == (None, "too_long")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"only": ["gret"]}, "closest are 'greet'"),
        ({"expect": "size"}, "has none"),
        ({"after": 3}, "must be the Result"),
        ({"now": "today"}, "time zone"),
        ({"text": b"hi"}, "must be a string"),
    ],
)
def test_bad_option_names_the_cause(shop, options, cause):
    with pytest.raises(IntentRecError, match=cause):
        shop.parse(**{"text": "hi"} | options)


def test_batch_and_async_give_what_parse_gives(shop):
    texts = [f"a table for {n} and {'no ' * (n % 3)}pizza" for n in range(70)]
    singles = [shop.parse(text) for text in texts]
    assert shop.parse_batch(iter(texts)) == singles
    assert asyncio.run(shop.aparse(texts[1])) == singles[1]


def test_explanation_says_why(shop):
    why = shop.explain("reserve a table for Kristjan")
    assert why.nearest[0][:2] == ("reserve a table for two", "book_table")
    assert [word.text for word in why.attention] == ["reserve", "a", "table", "for", "Kristjan"]
    assert sum(word.weight for word in why.attention) == pytest.approx(1)
    assert why.runner_up == why.result.ranking[1]
    assert "threshold of 0.5" in str(why)
    assert "declines" in json.dumps(shop.explain("don't book a table").to_dict())
