from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec.builtin import find
from intentrec.values import Money, Temperature

NUMBERS = {
    1: ["[one] pizza", "a table for [one]"],
    2: ["[a couple of] pizzas", "x[2]", "[2]kg", "[2] grand pianos", "我要[２]个", "٢"],
    6: ["half a dozen"],
    12: ["a dozen", "twelve", "İİ [12]."],
    105: ["one hundred and five", "a hundred and five"],
    250: ["2 hundred and fifty", "2 hundred 50", "two hundered and fifty"],
    1_200_000: ["1 million 200 thousand", "1.2 mil"],
    2_500_000: ["two million and one half"],
    2000: ["2k", "two thousand", "2,000", "a couple thousand", "2 grand"],
    500_000: ["half a million", "5 lakh", "5,00,000"],
    1_500_000: ["1.5 million", "a million and a half", "one and a half million"],
    -5: ["-5", "−5", "minus five", "negative 5"],
    10**40 + 1: [str(10**40 + 1)],
    Decimal("1250.50"): ["1,250.50"],
    Decimal("2.5"): ["two and a half", "2½", "2 1/2", "two point five", "2 point 5"],
    250_007: ["2 lakh 50 thousand and 7"],
    12_000_000: ["1 crore 20 lakh"],
    Decimal("3.4"): ["3 and two fifths"],
    Decimal("0.75"): [".75", "3/4", "three quarters"],
    Decimal("0.125"): ["one eighth", "[one eighth] of it"],
    Decimal("20.75"): ["twenty and three quarters", "20 and three quarters"],
    250_000: ["a quarter million", "a quarter of a million"],
    750_000: ["three quarters of a million"],
}


@pytest.mark.parametrize(("text", "value"), [(text, n) for n, texts in NUMBERS.items() for text in texts])
def test_numbers(read, text, value):
    [found] = read("number", text)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    "text",
    ["the red one", "no one", "a few hundred", "hundreds", "B12", "7:30", "5pm", "3rd", "3,50", "1.2.3"],
)
def test_no_number(read, text):
    assert read("number", text) == []


@pytest.mark.parametrize(
    "text",
    [
        "six forty",
        "nineteen ninety",
        "2 and a ninth",
        "seven sixteenths",
        "10^6",
        "3e8",
        "1 200",
        "1 over 3",
        "20 odd",
        "one billion and a quarter million",
        "double five",
    ],
)
@pytest.mark.parametrize("kind", ["number", "money"])
def test_a_piece_of_an_amount_is_no_value(read, kind, text):
    assert read(kind, text, expected=True) == []


def test_several_numbers(read):
    assert read("number", "[two] [twenty] dollar bills") == [2, 20]
    assert read("number", "[one] third party claim") == [1]
    assert read("number", "a table for [two] at [8]") == [2, 8]
    assert read("number", "[3]-[5]") == read("number", "[3] minus [5]") == [3, 5]
    assert read("number", "[1],[2],[3]") == read("number", "[one], [two] and [three]") == [1, 2, 3]


@settings(derandomize=True, deadline=None)
@given(whole=st.integers(-(10**60), 10**60), cents=st.integers(0, 99))
def test_digits_read_back_exactly(read, whole, cents):
    assert read("number", str(whole)) == read("number", f"{whole:,}") == [whole]
    assert read("money", f"{whole:,}.{cents:02} USD") == [Money(Decimal(f"{whole}.{cents:02}"), "USD")]


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("de", "einundzwanzig", 21),
        ("de", "1.250,5", Decimal("1250.5")),
        ("de-CH", "1’250.5", Decimal("1250.5")),
        ("de", "eine Million", 10**6),
        ("de", "zweieinhalb", Decimal("2.5")),
        ("de", "anderthalb Millionen", 1_500_000),
        ("de", "ein halbes Dutzend", 6),
        ("de", "drei viertel", Decimal("0.75")),
        ("de", "fuenfzehn", 15),
        ("de", "21 Komma 5", Decimal("21.5")),
        ("es", "2 mil 500", 2500),
        ("es", "veinte y cinco", 25),
        ("es", "veintidos", 22),
        ("es", "una casa de [tres] cuartos", 3),
        ("es", "una mesa para [dos]", 2),
        ("es", "al menos [3]", 3),
        ("es-MX", "1,250", 1250),
        ("fr", "quatre-vingt-dix-sept", 97),
        ("fr", "1\u202f250", 1250),
        ("fr", "[2] grands cafés", 2),
        ("it", "due e mezzo", Decimal("2.5")),
        ("nl", "tweeëntwintig", 22),
        ("pt-BR", "2 mil", 2000),
    ],
)
def test_numbers_in_other_languages(read, language, text, value):
    assert read("number", text, language=language) == [value]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "ein paar hundert Euro"),
        ("de", "in 20 Minuten"),
        ("es", "mil y pico"),
        ("es", "miles de euros"),
        ("fr", "plusieurs millions"),
        ("fr", "une vingtaine d'euros"),
    ],
)
def test_no_amount_in_other_languages(read, language, text):
    assert read("money", text, language=language, expected=True) == []


def test_ordinals(read):
    assert read("ordinal", "the [second] one, then the [21st]") == [2, 21]
    assert read("ordinal", "twenty-first") == read("ordinal", "21", expected=True) == [21]
    assert read("ordinal", "der [3.] Stock", language="de") == [3]
    for text in ("21", "wait a second", "one second", "a thirty second timer"):
        assert read("ordinal", text) == []


@pytest.mark.parametrize(
    ("language", "text", "amount", "currency"),
    [
        ("en", "20 bucks", "20", "USD"),
        ("en", "$1,250.50", "1250.50", "USD"),
        ("en", "20$", "20", "USD"),
        ("en", "-$20", "-20", "USD"),
        ("en", "usd 20", "20", "USD"),
        ("en", "2 [$5] cards", "5", "USD"),
        ("en", "two [$ 300] cheques", "300", "USD"),
        ("en", "a quarter million dollars", "250000", "USD"),
        ("en", "$5m", "5000000", "USD"),
        ("en", "a dollar", "1", "USD"),
        ("en", "5 dollars and 50 cents", "5.50", "USD"),
        ("en", "50 cents", "0.50", "USD"),
        ("en", "5 pounds 50", "5.50", "GBP"),
        ("en", "a hundred quid", "100", "GBP"),
        ("en", "50p", "0.50", "GBP"),
        ("en", "twenty five euros", "25", "EUR"),
        ("en", "$20 CAD", "20", "CAD"),
        ("en", "20 Canadian dollars", "20", "CAD"),
        ("en", "Rs. 500", "500", "INR"),
        ("en", "50 TRY", "50", "TRY"),
        ("en", "200 pesos", "200", None),
        ("en", "5 grand", "5000", None),
        ("en", "a buck and a half", "1.5", "USD"),
        ("en", "[5 dollars] and half a pizza", "5", "USD"),
        ("en", "20 dollars Canadian", "20", "CAD"),
        ("de", "1 200 Euro", "1200", "EUR"),
        ("de", "12,- €", "12", "EUR"),
        ("de", "2,5 Mio. Euro", "2500000", "EUR"),
        ("de", "eine halbe Million Euro", "500000", "EUR"),
        ("de", "[12 Euro 50] an Anna", "12.50", "EUR"),
        ("es", "medio millón de dolares", "500000", "USD"),
        ("fr", "12€50", "12.50", "EUR"),
        ("fr", "1,5 M€", "1500000", "EUR"),
        ("fr", "deux millions d'euros", "2000000", "EUR"),
        ("en-AU", "$20", "20", "AUD"),
        ("en-AU", "US$20", "20", "USD"),
        ("de", "1.250,50 €", "1250.50", "EUR"),
        ("de", "fünf Euro 50", "5.50", "EUR"),
        ("es-MX", "200 pesos", "200", "MXN"),
        ("fr", "deux cents euros", "200", "EUR"),
        ("pt-BR", "cinco reais e cinquenta centavos", "5.50", "BRL"),
    ],
)
def test_money(read, language, text, amount, currency):
    assert read("money", text, language=language) == [Money(Decimal(amount), currency)]


@pytest.mark.parametrize("text", ["20", "5 pounds of apples", "I weigh 150 pounds", "2 cup", "I'll try 5"])
def test_no_money(read, text):
    assert read("money", text) == []


def test_percentages(read):
    assert read("percentage", "[20%], [twenty percent] or [20 per cent]") == [20, 20, 20]
    assert read("percentage", "-2,5 %", language="de") == [Decimal("-2.5")]
    assert read("percentage", "un [veinte por cien]", language="es") == [20]
    assert read("percentage", "vingt pour cent", language="fr") == [20]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("20 degrees", 20, None),
        ("72F", 72, "F"),
        ("-5°C", -5, "C"),
        ("18℃", 18, "C"),
        ("minus five degrees celsius", -5, "C"),
        ("10 below zero", -10, None),
        ("300 kelvin", 300, "K"),
    ],
)
def test_temperatures(read, text, value, unit):
    assert read("temperature", text) == [Temperature(Decimal(value), unit)]


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("de", "5 Grad minus", "-5"),
        ("de", "einundzwanzigeinhalb Grad", "21.5"),
        ("es", "veinte grados y medio", "20.5"),
        ("es", "treinta y siete con cinco grados", "37.5"),
        ("fr", "37°5", "37.5"),
        ("fr", "5 degrés en dessous de zéro", "-5"),
    ],
)
def test_a_temperature_goes_on_after_its_unit(read, language, text, value):
    assert read("temperature", text, language=language) == [Temperature(Decimal(value), None)]


def test_a_k_is_kelvin_where_a_temperature_is_asked_for(read):
    assert read("temperature", "2700K", expected=True) == [Temperature(2700, "K")]


def test_a_seat_is_no_temperature(read):
    assert read("temperature", "seat 12C") == []


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("money", Money(Decimal(20), None)),
        ("percentage", 20),
        ("temperature", Temperature(Decimal(20), None)),
    ],
)
def test_a_bare_amount_counts_only_as_an_answer(read, kind, value):
    assert read(kind, "[20] please", expected=True) == [value]
    assert read(kind, "20 please") == read(kind, "in 20 minutes", expected=True) == []


@pytest.mark.parametrize(
    ("language", "text", "low", "high"),
    [
        ("en", "between [700] and [950 dollars]", 700, 950),
        ("en", "from [$700] to [950]", 700, 950),
        ("en", "[$150]-[250k]", 150_000, 250_000),
        ("en", "for [2] to [3 million dollars]", 2 * 10**6, 3 * 10**6),
        ("en", "between [two] and [three hundred dollars]", 200, 300),
        ("en", "about [two] or [three hundred dollars]", 200, 300),
        ("en", "from [$500] to [$2k]", 500, 2000),
        ("en", "from [$5] to [$8,000]", 5, 8000),
        ("en", "from [5 dollars] to [8 thousand dollars]", 5, 8000),
        ("de", "zwischen [700] und [950 Dollar]", 700, 950),
    ],
)
def test_a_range_says_its_unit_and_scale_once(read, language, text, low, high):
    assert read("money", text, language=language) == [Money(low, "USD"), Money(high, "USD")]


def test_ranges_of_other_measures(read):
    assert read("percentage", "[10]-[15%]") == [10, 15]
    assert read("temperature", "from [18] to [21°C]") == [Temperature(18, "C"), Temperature(21, "C")]
    assert read("percentage", "set lamp 2 to [50%]") == [50]
    assert read("money", "send [$5] to 4417") == [Money(5, "USD")]


def test_a_bare_amount_is_only_proposed(now):
    found = find("money", "pay $5 and 20 in 3 days", language="en", now=now, proposals=True)
    assert [(match.value, match.sure) for match in found] == [
        (Money(5, "USD"), True),
        (Money(20, None), False),
    ]
