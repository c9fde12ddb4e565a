from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from intentrec.builtin import find

# A Tuesday evening, five days before the clocks go forward.
NOW = datetime(2025, 3, 4, 19, 30, tzinfo=ZoneInfo("America/Denver"))


@pytest.fixture(scope="session")
def now():
    return NOW


@pytest.fixture(scope="session")
def read():
    """`read(kind, "see you [tomorrow]")` gives the values, and checks that the spans are those in brackets.

    Without brackets, a match must cover the whole text.
    """

    def read(kind, marked, *, language="en", now=NOW, **options):
        text = marked.replace("[", "").replace("]", "")
        matches = find(kind, text, language=language, now=now, **options)
        shown = text
        for match in reversed(matches):
            shown = f"{shown[: match.start]}[{shown[match.start : match.end]}]{shown[match.end :]}"
        assert shown in (marked, f"[{marked}]")
        return [match.value for match in matches]

    return read
