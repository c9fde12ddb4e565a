import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec.builtin import KINDS, check, find, samples
from intentrec.errors import IntentRecError
from intentrec.values import to_json

OF_TIME = ("date", "time", "datetime", "datetime_range", "duration")
ANY_LANGUAGE = ("email", "phone", "url")
SUPPORTED = [
    *((kind, language) for kind in KINDS for language in ("en", "en-GB")),
    *(
        (kind, language)
        for kind in KINDS
        for language in ("da", "de", "es", "fr", "it", "nl", "pt-BR")
        if kind not in OF_TIME or language in ("de", "es", "fr")
    ),
    *((kind, language) for kind in ANY_LANGUAGE for language in ("zh-Hant-TW", "tlh")),
]
PHRASES = sorted({phrase for kind in KINDS for phrase in samples(kind, "en")})
PIECES = sorted({*PHRASES, *" ".join(PHRASES).split(), *"İß-,.:/²½\0\ud800🎉"})
TEXTS = st.lists(st.one_of(st.sampled_from(PIECES), st.just(" "), st.text(max_size=3)), max_size=12).map(
    "".join
)


@pytest.mark.parametrize(("kind", "language"), SUPPORTED)
def test_samples_are_read_whole(read, kind, language):
    phrases = samples(kind, language)
    assert 6 <= len(set(phrases)) == len(phrases) <= 14
    assert [
        phrase for phrase in phrases if len(read(kind, phrase, language=language, proposals=True)) != 1
    ] == []


@pytest.mark.parametrize(
    ("kind", "language", "message"),
    [
        ("when", "en", "no built-in entity 'when'.*datetime"),
        ("datetime", "it", "'datetime' cannot read the language 'it'; it reads en, de, es, fr"),
        ("number", "ja", "cannot read the language 'ja'; it reads en, da"),
        ("email", "English", "not a language tag"),
    ],
)
def test_what_cannot_be_read_is_an_error(kind, language, message):
    with pytest.raises(IntentRecError, match=message):
        check(kind, language)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(text=TEXTS, expected=st.booleans(), prefer=st.sampled_from(["future", "past"]))
def test_any_text_gives_ordered_spans_and_json_values(now, text, expected, prefer):
    for kind in KINDS:
        end = 0
        for match in find(kind, text, language="en", now=now, prefer=prefer, expected=expected):
            assert end <= match.start < match.end <= len(text)
            json.dumps(to_json(match.value))
            end = match.end


@settings(derandomize=True, deadline=None)
@given(noise=st.text(st.characters(min_codepoint=0x80, exclude_categories=["N"]), max_size=8), data=st.data())
def test_offsets_survive_any_unicode(now, noise, data):
    kind = data.draw(st.sampled_from(KINDS))
    phrase = data.draw(st.sampled_from(samples(kind, "en")))
    text = f"İß{noise} ok! {phrase}"
    last = find(kind, text, language="en", now=now, proposals=True)[-1]
    assert text[last.start : last.end] == phrase


AROUND_AN_HOUR = "at by from between to past half and - ish am pm oh est for q 3 8 20 730 five ten stars"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(words=st.lists(st.sampled_from(AROUND_AN_HOUR.split()), max_size=5), kind=st.sampled_from(OF_TIME))
def test_a_text_is_skipped_only_if_it_has_no_time(now, words, kind):
    text = f"ok {' '.join(words)} ."
    alone = find(kind, text, language="en", now=now)
    assert find(kind, f"{text} thanks for the hours", language="en", now=now) == alone


@pytest.mark.parametrize("unit", ["9", "1-", "one hundred ", "the day after ", "a.", "$1 "])
def test_long_repetitive_text(now, unit):
    for kind in KINDS:
        assert len(find(kind, (unit * 2000)[:2000], language="en", now=now, expected=True)) <= 1000


def test_a_long_text_loses_nothing(read):
    assert len(read("date", "[March 5]; " * 200)) == 200
    assert read("number", "9" * 2000) == [10**2000 - 1]


def test_threads_give_the_serial_results(now):
    jobs = [(kind, phrase) for kind in KINDS for phrase in samples(kind, "en")] * 4

    def run(job):
        return find(*job, language="en", now=now)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run, jobs)) == list(map(run, jobs))


def test_a_bot_loads_only_the_libraries_of_its_kinds():
    program = """
import sys
from datetime import UTC, datetime
from intentrec.builtin import KINDS, check, find, samples

def loaded():
    print([name for name in ("babel", "dateutil", "phonenumbers", "text_to_num") if name in sys.modules])

for kind in KINDS:
    check(kind, "en"), samples(kind, "en")
loaded()
find("number", "two", language="en", now=datetime.now(UTC))
loaded()
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert output.stdout.splitlines() == ["[]", "['text_to_num']"]


def test_half_of_an_emoji_hides_no_value(now):
    assert [match.value for match in find("number", "\ud83d twenty", language="en", now=now)] == [20]
    assert not find("date", "\ud83d", language="en", now=now)
