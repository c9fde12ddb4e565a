import sys

import pytest

from intentrec.text import encoding, escaped, spoken


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("BookTable", "book table"),
        ("faq/opening_hours", "faq opening hours"),
        ("FAQHours", "faq hours"),
        ("listURLs", "list urls"),
        ("top10Songs", "top10 songs"),
        ("खाता_खोलें", "खाता खोलें"),
        ("❤️", "❤️"),
    ],
)
def test_a_name_is_split_into_its_words(name, words):
    assert spoken(name) == words


def test_only_what_could_drive_a_terminal_is_escaped():
    assert escaped("\x1b[2J \u202e \ud800") == r"\x1b[2J \u202e \ud800"
    assert escaped("می\u200cخواهم") == "می\u200cخواهم"


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", ["", "hello", "to Zürich", "你好"])
def test_utf8_is_read_without_guessing(monkeypatch, text, saved_as):
    monkeypatch.setitem(sys.modules, "chardet", None)
    data = text.encode(saved_as)
    assert data.decode(encoding(data, "a.csv")) == text
