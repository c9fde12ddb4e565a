from datetime import datetime

import pytest

from intentrec.values import Range


def between(now, *edges):
    """Each edge is "03-05", "03-05T15", a whole timestamp, or None."""
    stamps = [edge and (f"2025-{edge}" if edge[2] == "-" else edge) for edge in edges]
    return Range(*(stamp and datetime.fromisoformat(stamp).replace(tzinfo=now.tzinfo) for stamp in stamps))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("free [between 3pm and 5pm]", "03-05T15", "03-05T17"),
        ("3-5pm", "03-05T15", "03-05T17"),
        ("tomorrow from 3 to 5", "03-05T15", "03-05T17"),
        ("tomorrow at 3pm for 2 hours", "03-05T15", "03-05T17"),
        ("from 5 to 7 pm EST", "03-05T15", "03-05T17"),
        ("9-11 am", "03-05T09", "03-05T11"),
        ("11 to 1pm", "03-05T11", "03-05T13"),
        ("from ten to five", "03-05T10", "03-05T17"),
        ("7 to 9pm", "03-04T19", "03-04T21"),
        ("Saturday 10pm to 6am", "03-08T22", "03-09T06"),
        ("2 to 4pm on Friday", "03-07T14", "03-07T16"),
        ("Friday 9am to Monday 5pm", "03-07T09", "03-10T17"),
        ("tonight", "03-04T18", "03-05"),
        ("tomorrow morning", "03-05T06", "03-05T12"),
        ("tomorrow", "03-05", "03-06"),
        ("this weekend", "03-08", "03-10"),
        ("next weekend", "03-15", "03-17"),
        ("a table for 2 [next week]", "03-10", "03-17"),
        ("next week", "03-10", "03-17"),
        ("the week after next", "03-17", "03-24"),
        ("the week of March 12", "03-10", "03-17"),
        ("the rest of the week", "03-04", "03-10"),
        ("last month", "02-01", "03-01"),
        ("in [may]", "05-01", "06-01"),
        ("Q3", "07-01", "10-01"),
        ("year to date", "01-01", "03-05"),
        ("in [2024]", "2024-01-01", "01-01"),
        ("June to August 2026", "2026-06-01", "2026-09-01"),
        ("mid-June", "06-11", "06-21"),
        ("the first week of June", "06-01", "06-08"),
        ("the last 2 weeks of June", "06-17", "07-01"),
        ("mon-fri", "03-10", "03-15"),
        ("Monday to Friday next week", "03-10", "03-15"),
        ("March 3-5", "03-03", "03-06"),
        ("between March 10 and 15", "03-10", "03-16"),
        ("from the 10th to the 15th of April", "04-10", "04-16"),
        ("10-15 March 2027", "2027-03-10", "2027-03-16"),
        ("Dec 28 to Jan 3", "12-28", "2026-01-04"),
        ("3 nights from Friday", "03-07", "03-10"),
        ("the last 30 days", "02-02T19:30", "03-04T19:30"),
        ("within an hour", "03-04T19:30", "03-04T20:30"),
        ("since Monday", "03-03", "03-04T19:30"),
        ("tomorrow after 5pm", "03-05T17", "03-06"),
        ("after Friday", "03-08", None),
        ("from Monday onwards", "03-10", None),
        ("before Friday", None, "03-07"),
        ("no later than March 10", None, "03-11"),
        ("Friday at the latest", None, "03-08"),
        ("not before Friday", "03-07", None),
        ("Friday or later", "03-07", None),
        ("after 3pm but before 6pm", "03-05T15", "03-05T18"),
        ("on Friday, but [after 5pm]", "03-07T17", "03-08"),
        ("early tomorrow morning", "03-05T06", "03-05T08"),
        ("later today", "03-04T19:30", "03-05"),
        ("the end of April", "04-21", "05-01"),
        ("by the end of April", None, "05-01"),
        ("until Friday", None, "03-08"),
    ],
)
def test_ranges(read, now, text, start, end):
    assert read("datetime_range", text) == [between(now, start, end)]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("between 3pm and 5pm", "03-04T15", "03-04T17"),
        ("Monday to Friday", "02-24", "03-01"),
        ("Dec 20 to Jan 5", "2024-12-20", "01-06"),
        ("in [June]", "2024-06-01", "2024-07-01"),
    ],
)
def test_prefer_past(read, now, text, start, end):
    assert read("datetime_range", text, prefer="past") == [between(now, start, end)]


def test_two_bounds_make_one_range(read, now):
    assert read("datetime_range", "after March 10 but before March 14") == [between(now, "03-11", "03-14")]


def test_ramadan_ends_with_its_feast(read, now):
    [ramadan], [feast] = read("datetime_range", "Ramadan 2026"), read("datetime_range", "Eid al-Fitr 2026")
    assert (ramadan.start.date().isoformat(), ramadan.end) == ("2026-02-18", feast.start)


def test_hours_keep_their_own_day(read, now):
    monday, _ = read("datetime_range", "[9am to 5pm on Monday] and also [Tuesday]")
    assert monday == between(now, "03-10T09:00", "03-10T17:00")


def test_a_stay_may_begin_today(read, now):
    assert read("datetime_range", "for [3 days from today]") == [between(now, "03-04", "03-07")]


def test_a_month_that_is_also_a_word_counts_as_an_answer(read, now):
    assert read("datetime_range", "may") == []
    assert read("datetime_range", "may", expected=True) == [between(now, "05-01", "06-01")]


@pytest.mark.parametrize(
    "text", ["between 3 and 5 people", "from 5 to 10 dollars", "page 3 to 5", "5pm", "Feb 27 to Feb 30"]
)
def test_no_range(read, text):
    assert read("datetime_range", text) == []


@pytest.mark.parametrize(
    "text",
    [
        "earlier this year",
        "between Friday and whenever",
        "more than a week after Friday",
        "next week at night",
        "tomorrow after work",
        "before breakfast tomorrow",
        "the first part of next month",
        "spring next year",
        "the 3 days before May 5",
        "Friday morning to afternoon",
        "the second half of tomorrow",
        "at least 3 days from now",
        "the Christmas holidays",
    ],
)
def test_a_piece_of_a_range_is_no_value(read, text):
    assert read("datetime_range", text) == read("datetime_range", text, expected=True) == []


def test_a_run_of_days_is_no_single_date(read):
    assert read("date", "next week") == read("datetime", "this weekend") == []
