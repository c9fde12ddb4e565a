"""Listed values: synonyms, spellings, typos, and which of several matches wins."""

import itertools

import pytest

from intentrec import Entity, Intent, IntentRec

VALUES = ["wake-up light", "C++", "C", "Jon", "McDonald's", "St. Louis", "wifi", "1.5", "Crème Brûlée"]
VALUES += ["Kestrel Mk2", "Karlo", "Karli", "杭州", "living_room", "ham"]


@pytest.fixture(scope="module")
def finder():
    model = IntentRec(threshold=0)
    model.add(
        Intent("find", [("find", Entity("thing", VALUES, closed=True).slot("things", many=True))]),
        Intent("dose", [("give", Entity("drug", ["hydralazine"], closed=True, fuzzy=False))]),
    )
    return model


def found(model, text):
    return [(match.text, match.value) for match in model.parse(text, only="find").entities]


def test_a_synonym_that_is_in_no_example_gives_its_value(bot):
    for text, value, typed in [("one jumbo pizza", "family", "jumbo"), ("fly to nyc", "New York", "nyc")]:
        assert [(match.value, match.text) for match in bot.parse(text).entities] == [(value, typed)]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("wake up light", "wake-up light"),
        ("Wakeup Light", "wake-up light"),
        ("C++", "C++"),
        ("c", "C"),
        ("mcdonalds", "McDonald's"),
        ("McDonald’s", "McDonald's"),
        ("st louis", "St. Louis"),
        ("Wi-Fi", "wifi"),
        ("CREME BRULEE", "Crème Brûlée"),
        ("cre\u0300me brûlée", "Crème Brûlée"),
        ("living room", "living_room"),
        ("kestrle mk2", "Kestrel Mk2"),
        ("wake up ligth", "wake-up light"),
    ],
)
def test_spelling_does_not_matter(finder, typed, value):
    assert found(finder, f"please find the {typed} for me.") == [(typed, value)]


@pytest.mark.parametrize("typed", ["Joan", "him", "Karlu", "15", "1 5", "hamster", "Kestrel Mk3", "banana"])
def test_other_words_and_doubtful_typos_match_nothing(finder, typed):
    assert found(finder, f"find {typed}") == []


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("shirt size I'm", []),
        ("shirt size what’s", []),
        ("shirt size 'M'", ["M"]),
        ("I'm shirt size S", ["S"]),
    ],
)
def test_a_letter_after_an_apostrophe_is_no_value(text, sizes):
    model = IntentRec(threshold=0)
    model.add(Intent("order", [("shirt size", Entity("size", ["S", "M", "L"], closed=True))]))
    assert [match.value for match in model.parse(text).entities] == sizes


def test_typos_can_be_turned_off(finder):
    assert finder.parse("give hydralazine", only="dose").slots == {"drug": "hydralazine"}
    assert finder.parse("give hydralazin", only="dose").slots == {}


def test_text_without_spaces(finder):
    (match,) = finder.parse("后天杭州会下雨吗", only="find").entities
    assert (match.start, match.end, match.value) == (2, 4, "杭州")


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("oslo", "Oslo"),
        ("OSLO", "Oslo"),
        ("zurich", "Zürich"),
        ("Copenhagan", "Copenhagen"),
        ("nice", "Nice"),
    ],
)
def test_an_open_entity_gives_the_listed_spelling(bot, typed, value):
    text = f"trip to {typed}"
    (match,) = bot.parse(text.upper() if typed.isupper() else text).entities
    assert (match.slot, match.text, match.value) == ("destination", typed, value)


def test_the_longer_match_wins(bot):
    slots = bot.parse("a flight from York to New York").slots
    assert (slots["origin"], slots["destination"]) == ("York", "New York")


def test_context_chooses_between_entities_whatever_the_order_of_declaration():
    def shop(step):
        colour = Entity("colour", ["orange", "red", "blue"][::step], closed=True)
        fruit = Entity("fruit", ["orange", "apple", "banana"][::step], closed=True)
        examples = [("I want the", colour, "shirt"), ("a shirt in", colour), ("a glass of", fruit, "juice")]
        model = IntentRec(threshold=0)
        model.add(Intent("buy", examples[::step]))
        return model.train_afresh(model.spec(), 0)

    text = "some orange juice and an orange shirt"
    forwards, backwards = shop(1).parse(text), shop(-1).parse(text)
    assert [match.slot for match in forwards.entities] == ["fruit", "colour"]
    assert forwards == backwards


def test_a_large_list_forgives_a_typo_and_grows_without_encoding_again():
    syllables = ["ba", "dor", "fi", "gul", "ka", "lem", "mo", "nix", "pru", "sta"]
    names = ["".join(parts).title() for parts in itertools.product(syllables, repeat=4)]
    product = Entity(
        "product", [f"{name} {kind}" for name in names for kind in ("Lamp", "Desk")], closed=True
    )
    model = IntentRec()
    model.add(Intent("buy", [("I want to buy a", product), ("order the", product)]))
    model.train()
    assert model.parse("I want to buy a gulnixprudro lamp").slots == {"product": "Gulnixprudor Lamp"}
    product.add("Zephyr Stool")
    assert model.train().encoded <= 3
    assert model.parse("order the zephyr stool").slots == {"product": "Zephyr Stool"}


@pytest.fixture(scope="module")
def grocer():
    goods = [
        "apple",
        "tomato",
        "cherry",
        "loaf of bread",
        "knife",
        "carrots",
        "salt & pepper",
        "fish and chips",
    ]
    goods += ["lamp 2", "bay three", "room 101", "Route 66", "glass", "glasses"]
    product = Entity("product", goods, closed=True, fuzzy=False)
    fruit = Entity("fruit", ["Mango", "Peach", "Banana"], closed=True, fuzzy=False)
    contact = Entity("contact", ["Andrea", "Robert", "Carlo"], closed=True)
    model = IntentRec(threshold=0)
    model.add(Intent("find", [("find", product), ("find", fruit), ("find", contact)]))
    return model


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("apples", "apple"),
        ("tomatoes", "tomato"),
        ("cherries", "cherry"),
        ("loaves of bread", "loaf of bread"),
        ("knives", "knife"),
        ("carrot", "carrots"),
        ("glasses", "glasses"),
        ("peaches", "Peach"),
        ("salt and pepper", "salt & pepper"),
        ("fish & chips", "fish and chips"),
        ("lamp two", "lamp 2"),
        ("bay 3", "bay three"),
        ("room one zero one", "room 101"),
        ("route sixty-six", "Route 66"),
    ],
)
def test_another_form_of_a_value_is_that_value(grocer, typed, value):
    assert found(grocer, f"find {typed}") == [(typed, value)]


@pytest.mark.parametrize("typed", ["Andreas", "roberts", "Carlos", "lamp twenty", "lamp 3"])
def test_another_name_or_number_is_not(grocer, typed):
    assert found(grocer, f"find {typed}") == []


def test_case_sensitive_values_match_only_as_listed():
    land = Entity("land", {"US": ["the states"], "Peru": []}, closed=True, case_sensitive=True)
    bot = IntentRec(threshold=0)
    bot.add(Intent("ship", [("ship it to", land), "ship it"]))
    texts = [f"please ship it to {place}" for place in ("US", "us", "The States", "peru", "Perus")]
    assert [result.slots.get("land") for result in bot.parse_batch(texts)] == ["US", None, "US", None, None]
