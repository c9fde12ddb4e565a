import pytest


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("mail [Ana.B@Example.COM].", "Ana.B@example.com"),
        ("<[a+b@mail.example.co.uk]>", "a+b@mail.example.co.uk"),
        ("'[o'neil@example.org]'", "o'neil@example.org"),
        ("发给[bo@example.com]吧", "bo@example.com"),
    ],
)
def test_emails(read, text, value):
    assert read("email", text) == [value]
    assert read("url", text.replace("[", "").replace("]", "")) == []


@pytest.mark.parametrize(
    "text",
    [
        "see [example.com/a], thanks",
        "([https://example.org/a_(b)])",
        "[www.example.shop]!",
        "it is [HTTP://Example.com:8080/A?b=1#c].",
    ],
)
def test_urls_are_kept_as_typed(read, text):
    assert read("url", text) == [text[text.index("[") + 1 : text.index("]")]]


@pytest.mark.parametrize("text", ["ok.so what", "notes.md", "3.5", "meet @5", "a@b"])
def test_no_address(read, text):
    assert read("url", text) == read("email", text) == []


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("en", "call [(212) 555-0123] today", "+12125550123"),
        ("en", "2125550123", "+12125550123"),
        ("en", "555-123-4567", "+15551234567"),
        ("en", "+44 20 7946 0958", "+442079460958"),
        ("en-GB", "020 7946 0958", "+442079460958"),
        ("de", "030 901820", "+4930901820"),
    ],
)
def test_phones(read, language, text, value):
    assert read("phone", text, language=language) == [value]


@pytest.mark.parametrize("text", ["order 12345678", "#2125550123", "2025-03-04", "020 7946 0958"])
def test_no_phone(read, text):
    assert read("phone", text) == []


def test_an_answer_that_fits_no_numbering_plan_keeps_its_digits(read):
    assert read("phone", "020 7946 0958", expected=True) == ["02079460958"]
