"""Values that are found from context, and the roles that they get."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec


@pytest.fixture(scope="module")
def media():
    song, artist = Entity("song"), Entity("artist")
    model = IntentRec(threshold=0)
    model.add(
        Intent("rename", [("rename it to", Entity("title"))]),
        Intent(
            "play",
            [
                "play some music",
                ("put on", song("Blue Moon")),
                ("play", song("Low")),
                ("play", artist("Cream")),
                ("play", song("Cream"), "by", artist("Low")),
                ("I want to hear", song("Who Are You?")),
                ("play something by", artist("Nina Simone")),
            ],
        ),
    )
    return model


@pytest.mark.parametrize(
    ("text", "origin", "destination"),
    [
        ("get me to Oslo from Porto", "Porto", "Oslo"),
        ("from Oslo I want to fly to Porto", "Oslo", "Porto"),
        ("fly to Lisbon from Rome", "Rome", "Lisbon"),
        ("i need a flight from kuala lumpur to rio de janeiro next week", "kuala lumpur", "rio de janeiro"),
        ("book a trip to New Haven please", None, "New Haven"),
        ("I need a flight from Denver", "Denver", None),
    ],
)
def test_roles_follow_context_in_any_order_and_for_unlisted_values(bot, text, origin, destination):
    slots = bot.parse(text).slots
    assert (slots.get("origin"), slots.get("destination")) == (origin, destination)


@pytest.mark.parametrize(
    "text",
    [
        "a pizza for him",
        "order a pizza with them",
        "I want to book a flight",
        "I need a flight to visit my parents",
        "book a nice trip",
        "hello, nice to meet you",
        "good morning from Oslo",
    ],
)
def test_ordinary_words_and_other_intents_values_fill_nothing(bot, text):
    assert bot.parse(text).entities == []


@pytest.mark.parametrize("title", ["Baker's B-12 Mix", "holiday photos", "Q3 Budget (Final)", "Workout"])
def test_an_entity_with_no_values_gives_the_exact_words(media, title):
    assert media.parse(f"rename it to {title}").slots == {"title": title}


@pytest.mark.parametrize("typed", ['"Road Trip"', "“Road Trip”", "Road Trip, please."])
def test_signs_round_a_value_are_no_part_of_it(media, typed):
    assert media.parse(f"rename it to {typed}").slots == {"title": "Road Trip"}


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("play Low", {"song": "Low"}),
        ("Play cream!", {"artist": "cream"}),
        ("play Cream by Low", {"song": "Cream", "artist": "Low"}),
        ("I want to hear Who Are You?", {"song": "Who Are You?"}),
        ("play some music", {}),
    ],
)
def test_a_declared_sentence_gets_its_declared_slots(media, text, slots):
    assert media.parse(text).slots == slots


def test_a_listed_value_counts_in_an_example_that_does_not_mark_it(bot):
    assert bot.parse("can I have a large pizza please").slots == {"size": "large"}


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("🎉🎉 two tickets to Oslo", (18, 22)),
        ("İİ fly to Oslo", (10, 14)),
        ("\ud800 fly\x00to  Oslo", (10, 14)),
    ],
)
def test_spans_count_code_points(bot, text, span):
    assert [(match.start, match.end) for match in bot.parse(text, only="book_trip").entities] == [span]


def test_a_value_is_found_at_the_end_of_the_longest_text(bot):
    text = "I need a flight, " * 115 + "from Porto to Oslo"
    assert bot.parse(text, expect="origin").slots["origin"] == "Porto"


PIECES = st.sampled_from(
    ["fly to ", " from ", "Oslo", "New York", "İ", "ß", "e\u0301", "no ham", "12345", " at 5pm"]
)


@settings(max_examples=150)
@given(
    st.lists(PIECES | st.text(st.characters(), max_size=6), max_size=8).map("".join),
    st.sampled_from([None, "origin", ("task", "ticket"), ("guests", "when", "topping")]),
)
def test_matches_quote_the_text_and_never_overlap(bot, text, expect):
    earlier = bot.parse("I need a flight")
    for result in (bot.parse(text, expect=expect), bot.parse(text, expect=expect, after=earlier)):
        end = 0
        for match in result.entities:
            assert end <= match.start < match.end
            assert text[match.start : match.end] == match.text
            end = match.end


@pytest.mark.parametrize("emoji", ["🙏", "❤️", "👩‍👩‍👧", "🇳🇴", "👍🏽", "⏰"])
@pytest.mark.parametrize("form", ["fly from Oslo {} to Lisbon {}", "{}fly from Oslo{}to Lisbon"])
def test_emoji_join_no_value(bot, emoji, form):
    slots = bot.parse(form.format(emoji, emoji), only="book_trip").slots
    assert (slots["origin"], slots["destination"]) == ("Oslo", "Lisbon")
    assert bot.parse(f"Lisbon please {emoji}", expect="origin").entities[0].text == "Lisbon"


@pytest.fixture(scope="module")
def jotter():
    thing, note, when = Entity("item"), Entity("message"), Entity.builtin("date")
    model = IntentRec(threshold=0)
    model.add(
        Intent("pack", [("pack", thing("socks"), "in my bag"), ("I must bring", thing("a towel"))]),
        Intent("post", [("post that", note("lunch is ready")), ("on", when, "post", note("back soon"))]),
        Intent("find", [("search for", Entity("query")("cheap flights"))]),
    )
    return model


@pytest.mark.parametrize(
    ("intent", "frame", "value"),
    [
        ("pack", "pack {} in my bag", "ship in a bottle"),
        ("pack", "please pack {} in my bag!", "R&D notes"),
        ("pack", "pack {} in my bag", "books of Ann's"),
        ("post", "post that {}", "we moved from 4B to 5A (2nd floor), ask at the desk"),
        ("find", "search for {}", "#hashtags"),
        ("find", "search for {} please", "work"),
    ],
)
def test_free_text_is_taken_whole(jotter, intent, frame, value):
    assert list(jotter.parse(frame.format(value), only=intent).slots.values()) == [value]


def test_free_text_keeps_its_dates(jotter):
    slots = jotter.parse("on Monday post the fair is on June 3 in the hall", only="post").slots
    assert (slots["message"], slots["date"].weekday()) == ("the fair is on June 3 in the hall", 0)


def test_a_change_from_one_value_to_another_gives_the_new_one():
    volume, day = Entity.builtin("number").slot("volume"), Entity.builtin("date").slot("day")
    model = IntentRec(threshold=0)
    model.add(
        Intent("volume", [("turn the volume up to", volume("7")), ("volume", volume("3"))]),
        Intent("stay", [("I need a room on", day("Monday")), "I need a room"]),
    )
    assert model.parse("raise the volume from 4 to 9", only="volume").slots == {"volume": 9}
    assert model.parse("I need a room from Monday to Friday", only="stay").slots == {}


def test_in_other_languages_a_short_value_does_not_take_in_its_neighbours():
    sky, town = Entity("sky"), Entity("town", ["Köln", "杭州"])
    model = IntentRec(threshold=0, language="de")
    model.add(
        Intent("himmel", [("gibt es", sky(text), "heute") for text in ("Regen", "Schnee", "Nebel")]),
        Intent("wetter", ["wie ist das Wetter", ("regnet es in", town)]),
    )
    assert not model.engine().artifact["slots"].arrays["frames"].size
    for text, value in [
        ("Wetter Köln Samstag", "Köln"),
        ("regnet es in Köln oder schneit es", "Köln"),
        ("杭州明天下雨吗", "杭州"),
        ("regnet es in Bad Homburg", "Bad Homburg"),
    ]:
        assert model.parse(text, only="wetter").slots == {"town": value}


def test_a_value_does_not_end_inside_a_word_that_has_no_spaces_round_it():
    town = Entity("town")
    model = IntentRec(threshold=0, language="ja")
    model.add(Intent("tenki", [(town(name), "の天気はどうですか") for name in ("東京", "大阪", "パリ")]))
    for name in ("ロサンゼルス", "ダラス"):
        assert model.parse(f"{name}の天気予報", only="tenki").slots == {"town": name}
