import pytest

from intentrec import Intent, IntentRec, load

pytestmark = pytest.mark.usefixtures("needs_wordnet")


def praise(**settings):
    bot = IntentRec(augment=True, **settings)
    bot.add(Intent("praise", ["I like the way you see her"]), Intent("time", ["what time is it"]))
    return bot


@pytest.mark.parametrize(
    ("example", "similar", "opposed"),
    [
        # The test phrases of Garg (2018), appendix A.
        (
            "I like the way you see her",
            ["I love the way you view him", "I like the way you view her"],
            ["I do not like the way you see her", "I dislike the way you see her"],
        ),
        ("I like to see you dance", [], ["I hate to see you dance"]),
        ("Do the dance", ["Perform the dance", "Do the dancing", "Perform the dancing"], []),
    ],
)
def test_augmentation_accepts_synonyms_and_declines_antonyms(example, similar, opposed):
    bot = IntentRec(augment=True)
    bot.add(Intent("Test", [example]))
    assert {result.intent for result in bot.parse_batch(similar)} <= {"Test"}
    assert {(result.intent, result.negated) for result in bot.parse_batch(opposed)} <= {(None, "Test")}
    assert {made.intent for made in bot.generated()} == {"Test"}


@pytest.mark.parametrize(
    ("example", "opposite"),
    [
        ("I like the way you see her", "I really dislike the way you see him"),
        ("upgrade my plan", "please downgrade my plan"),
        ("approve this report", "reject the report"),
    ],
)
def test_a_text_close_to_a_dissimilar_sentence_declines_its_intent(declare_shop, example, opposite):
    bot = declare_shop(Intent("test", [example]), augment=True)
    assert opposite not in [made.text for made in bot.generated()]
    result = bot.parse(opposite)
    assert (result.intent, result.negated, result.reason) == (None, "test", "declined")


def test_a_text_that_only_shares_the_antonym_declines_nothing():
    assert praise().parse("I hate mondays").negated is None


def test_nothing_is_declined_without_negation():
    result = praise(negation=False).parse("I dislike the way you see her")
    assert result.negated is None


def test_an_excluded_intent_is_not_declined():
    assert praise().parse("I dislike the way you see her", only=["time"]).negated is None


def test_an_explanation_shows_no_generated_sentence_as_an_example():
    bot = praise()
    generated = {made.text for made in bot.generated()}
    for text in ("I dislike the way you see her", "I hate mondays"):
        explanation = bot.explain(text)
        assert "None example" not in str(explanation)
        assert explanation.nearest and generated.isdisjoint(near.text for near in explanation.nearest)


def test_a_bundle_keeps_the_dissimilar_sentences(tmp_path):
    praise().export(tmp_path / "bundle")
    assert load(tmp_path / "bundle").parse("I dislike the way you see her").negated == "praise"
