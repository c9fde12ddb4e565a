"""What is asked, rather than what it is about."""

import json
from collections import defaultdict

import pytest

import intentrec
from intentrec import Intent, IntentRec, IntentRecError

GATE = {
    "open_gate": ["open the gate", "please open the front gate", "let me in through the gate", "gate open"],
    "delete_photo": ["delete this photo", "remove that picture", "erase the photo", "get rid of this image"],
    "renew_permit": ["renew my permit", "extend my parking permit", "I need to renew the permit"],
}
STORY = (
    "We spent most of last week at my aunt's farm in the hills. The roads were muddy and the bus was late. "
    "Her dog had puppies in the barn, which the children adored. On the way home we stopped for soup. "
    "My brother has taken up the trombone, to everybody's alarm. "
)


def bot_of(examples, **settings):
    bot = IntentRec(**settings)
    bot.add(*(Intent(name, texts) for name, texts in examples.items()))
    return bot


@pytest.fixture(scope="module")
def gate():
    return bot_of(GATE)


@pytest.mark.parametrize(
    ("text", "intent", "reason"),
    [
        ("could you get the gate open for me", "open_gate", None),
        ("bin that snapshot", "delete_photo", None),
        ("close the gate", None, "unsure"),
        ("restore this photo", None, "unsure"),
        ("delete my account", None, "unsure"),
        ("my neighbour renewed her permit last week", None, "mentioned"),
        ("what happens if I delete this photo", None, "mentioned"),
        ("don't open the gate", None, "declined"),
        ("keep the photo, I've changed my mind about deleting it", None, "declined"),
    ],
)
def test_only_a_request_fires(gate, text, intent, reason):
    answer = gate.parse(text).to_dict()
    assert (answer["intent"], answer["reason"]) == (intent, reason)


def test_examples_decide_whether_reports_and_questions_are_served():
    bot = bot_of(
        GATE
        | {
            "log_run": ["I ran five miles", "I went jogging this morning", "just finished a 10k run"],
            "permit_fee": ["what does renewing a permit cost", "is there a fee to renew", "renewal price?"],
        }
    )
    texts = ["I did a short run after work", "how much is it to renew my permit", "renew my permit today"]
    assert [result.intent for result in bot.parse_batch(texts)] == ["log_run", "permit_fee", "renew_permit"]


def test_own_threshold_holds_for_one_intent_and_in_a_bundle(gate, tmp_path):
    strict = IntentRec()
    strict.add(
        *(Intent(name, texts, threshold=1 if name == "open_gate" else None) for name, texts in GATE.items())
    )
    assert strict.fingerprint == gate.fingerprint
    strict.export(tmp_path)
    texts = ["open up the gate now", "open the gate", "please delete the photo"]
    for model in (strict, intentrec.load(tmp_path)):
        assert [result.intent for result in model.parse_batch(texts)] == [None, "open_gate", "delete_photo"]
        assert model.explain(texts[0]).threshold == 1
    with pytest.raises(IntentRecError, match="from 0 to 1"):
        Intent("a", threshold=90)


@pytest.mark.parametrize("before", [0, 1, 30])
@pytest.mark.parametrize("after", [0, 1, 30])
def test_request_is_found_anywhere_in_a_long_message(gate, before, after):
    assert gate.parse(STORY * before + "Please renew my permit. " + STORY * after).intent == "renew_permit"


def test_long_message_with_no_request_or_a_retracted_one_is_none(gate):
    assert gate.parse(STORY * 20).intent is None
    assert gate.parse(STORY.replace(".", "") * 3 + "please open the gate for me").intent == "open_gate"
    result = gate.parse(f"Open the gate. {STORY * 2} Actually, do not open the gate.")
    assert (result.intent, result.negated) == (None, "open_gate")


def test_values_of_a_long_message_keep_their_offsets():
    code = intentrec.Entity("code", pattern=r"\d{5}").slot("code", required=True)
    bot = bot_of(GATE | {"track": [("track parcel", code), ("where is parcel", code), "track my parcel"]})
    for text in (
        f"{STORY * 2}Could you track parcel 70412? {STORY}",
        f"It is 70412. {STORY * 2}Track my parcel.",
    ):
        (match,) = bot.parse(text).entities
        assert text[match.start : match.end] == match.value == "70412"


@pytest.mark.parametrize("form", ["**{}**", "@helper {}", "<b>{}</b>", "🙏{}", "Hi Kim\n{}", "_{}_", "`{}`"])
def test_decoration_changes_nothing(gate, form):
    for apostrophe in "'’`´":
        assert gate.parse(form.format(f"don{apostrophe}t open the gate")).negated == "open_gate"
    assert gate.parse(form.format("wipe this picture")).intent == "delete_photo"


def test_manners_do_not_hide_a_request():
    bot = bot_of(
        GATE | {"greet": ["hello", "good evening", "hi"], "thank": ["thanks", "thank you", "cheers"]}
    )
    texts = [
        "Good evening! Could you open the gate? Thank you!",
        "hello, renew my permit, cheers",
        "hello there",
    ]
    assert [result.intent for result in bot.parse_batch(texts)] == ["open_gate", "renew_permit", "greet"]


@pytest.mark.parametrize("form", ["yes, {}", "yes {}", "sure, {}", "yep {}", "no, {}"])
def test_an_answer_before_a_request_leaves_it_a_request(gate, form):
    results = gate.parse_batch(form.format(text) for text in ("renew my permit", "delete this photo"))
    assert [result.intent for result in results] == ["renew_permit", "delete_photo"]


def test_renaming_an_intent_to_a_synonym_changes_little(gate):
    renamed = dict(zip(["unbar_entrance", "RemovePicture", "permit.extension"], GATE, strict=True))
    other = bot_of({new: GATE[old] for new, old in renamed.items()})
    verbs = "open", "close", "delete", "renew", "print", "don't delete", "can you extend", "please remove"
    texts = [
        f"{verb} {thing}" for verb in verbs for thing in ("the gate", "this photo", "my permit", "the oven")
    ]
    pairs = list(zip(gate.parse_batch(texts), other.parse_batch(texts), strict=True))
    sure = [pair for pair in pairs if any(abs(result.confidence - 0.5) > 0.35 for result in pair)]
    assert len(sure) > 0.4 * len(pairs)
    assert all(first.intent == renamed.get(second.intent) for first, second in sure)
    assert sum(abs(first.confidence - second.confidence) for first, second in pairs) < 0.08 * len(pairs)


def test_explanation_gives_the_true_reason_and_the_words_that_mattered(gate):
    assert "does not ask" in gate.explain("my neighbour renewed her permit last week").reason
    why = gate.explain("would you kindly erase this photo for me")
    assert "erase" in why.mattered
    assert not {"would", "you", "kindly", "for", "me"} & set(why.mattered)
    assert "'Open the gate.'" in gate.explain(STORY * 2 + "Open the gate.").reason


@pytest.mark.parametrize(
    ("language", "examples", "asked", "declined"),
    [
        (
            "de",
            ["öffne das Tor", "mach das Tor auf", "Tor öffnen"],
            "bitte das Tor aufmachen",
            "das Tor bitte nicht öffnen",
        ),
        (
            "es",
            ["abre la verja", "abrir la verja", "ábreme la verja"],
            "puedes abrir la verja",
            "no abras la verja",
        ),
        ("zh", ["打开大门", "把大门打开", "请开门"], "帮我开一下大门", "不要打开大门"),
    ],
)
def test_refusals_are_understood_in_other_languages(language, examples, asked, declined):
    bot = bot_of({"open_gate": examples}, language=language)
    assert bot.parse(asked).intent == "open_gate"
    assert (bot.parse(declined).intent, bot.parse(declined).negated) == (None, "open_gate")


def test_encoder_without_an_adapter_still_declines_plain_refusals():
    bot = bot_of(GATE, encoder="sentence-transformers/all-MiniLM-L6-v2")
    texts = ["please open that gate", "don't open the gate", "no need to renew my permit, erase this photo"]
    assert [(result.intent, result.negated) for result in bot.parse_batch(texts)] == [
        ("open_gate", None),
        (None, "open_gate"),
        ("delete_photo", "renew_permit"),
    ]


@pytest.mark.parametrize(("name", "served", "fired"), [("english", 0.82, 0.16), ("languages", 0.76, 0.25)])
def test_small_bots_keep_their_floors(shared, name, served, fired):
    examples, tests = defaultdict(lambda: defaultdict(list)), []
    for row in map(json.loads, (shared / f"corpora/small-bots/{name}.jsonl").read_text("utf-8").splitlines()):
        if row["split"] == "train":
            examples[row["bot"]][row["intent"]].append(row["text"])
        elif row["kind"] != "unrelated":
            tests.append(row)
    bots = {
        key: bot_of(own, language="en" if name == "english" else key[:2]) for key, own in examples.items()
    }
    answers = [(row["intent"], bots[row["bot"]].parse(row["text"]).intent) for row in tests]
    requests = [answer == intent for intent, answer in answers if intent]
    misses = [answer is not None for intent, answer in answers if not intent]
    assert sum(requests) >= served * len(requests)
    assert sum(misses) <= fired * len(misses)
