from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec.values import to_json

DAYS = {
    "2025-03-02": ["day before yesterday", "2 days ago"],
    "2025-03-04": ["today", "tonight", "2day", "this evening", "March 4", "[today's] weather"],
    "2025-03-05": ["tomorrow", "tmrw", "2moro", "TOMORROW", "İİ 🎉 [tomorrow]", "Wednesday", "on [the 5th]"],
    "2025-03-06": ["the day after tomorrow", "day after tmrw", "in a couple of days", "two days from now"],
    "2025-03-07": ["Friday", "this Friday", "this coming Fri", "Fri 7 March", "friday 7", "end of the week"],
    "2025-03-08": ["on [sat]", "Saturday the 8th", "in four days", "4 days from today"],
    "2025-03-11": ["Tuesday", "next Tues", "a week today", "in a week", "in one week's time"],
    "2025-03-14": [
        "next Friday",
        "next firday",
        "Friday next week",
        "next week on Friday",
        "a week from Friday",
    ],
    "2025-03-21": ["Friday after next", "Friday in two weeks", "in 2 weeks on Friday"],
    "2025-03-22": ["the twenty second of March", "march twenty-second", "Mar. the 22nd", "22 mar", "3/22"],
    "2025-03-31": ["the 31st", "the last day of the month", "end of the month", "the end of March"],
    "2025-04-05": ["the 5th of next month", "next month on the 5th"],
    "2025-04-01": ["the 1st of the month"],
    "2025-10-20": ["Diwali", "Deepavali", "off on [Divali]"],
    "2025-11-05": ["Guru Nanak Jayanti", "Nanak Jayanthi"],
    "2025-10-02": ["Yom Kippur", "Jom Kipur"],
    "2026-08-28": ["Raksha Bandhan 2026", "Rakshabandhan 2026"],
    "2025-06-29": ["the second last day of June"],
    "2025-04-20": ["Easter", "easter sunday"],
    "2025-05-03": [
        "3 May",
        "May 3rd",
        "on [3 May] we leave",
        "a table for 2 [May 3]",
        "3-May",
        "make it [May 3]",
    ],
    "2025-05-11": ["Mother's Day", "mothers day"],
    "2025-05-26": ["the last Monday in May", "Memorial Day"],
    "2025-06-02": ["the first Monday of June", "jun2", "2025/6/2", "2025-06-02", "02jun2025", "2-Jun-25"],
    "2025-12-24": ["Christmas Eve", "the night before xmas", "a day before Christmas", "24/12"],
    "2025-02-28": ["last Friday", "this past Friday"],
    "2026-02-16": ["Chinese New Year's Eve"],
    "2026-03-03": ["March 3", "3rd March 26", "March 3 next year", "next year on March 3", "3/3/26"],
    "2027-11-25": ["Thanksgiving 2027", "Thursday, the 25th of November, 2027"],
    "2028-02-29": ["February 29"],
    "1905-04-06": ["April 6 nineteen oh five"],
    "1848-04-06": ["6 April eighteen hundred forty eight"],
    "1985-04-07": ["born [4/7/85]", "April 7th, 1985", "7 April '85"],
}
MOMENTS = {
    "2025-03-04T19:25:00-07:00": ["5 minutes ago"],
    "2025-03-04T19:30:00-07:00": ["now", "right now", "half seven", "seven thirty", "7 30 pm", "0730pm"],
    "2025-03-04T19:45:00-07:00": [
        "quarter to 8 tonight",
        "in a quarter of an hour",
        "at [19.45]",
        "at [1945]",
    ],
    "2025-03-04T20:00:00-07:00": [
        "in half an hour",
        "a table for two at [8]",
        "8 tonight",
        "30 mins from now",
    ],
    "2025-03-04T21:45:00-07:00": ["in 2 hours and 15 minutes", "in 2h15", "nine forty five", "9:45 p.m."],
    "2025-03-03T23:00:00-07:00": ["last night at 11", "yesterday 11pm"],
    "2025-03-05T00:00:00-07:00": ["midnight", "tonight at 12", "12am tomorrow"],
    "2025-03-05T01:00:00-07:00": ["tonight at 1", "1 in the morning"],
    "2025-03-05T02:00:00-07:00": ["9am London time", "11:00 UTC+2"],
    "2025-03-05T06:00:00-07:00": ["wake me at [6]", "set an alarm for [6]", "tomorrow morning at six"],
    "2025-03-05T09:00:00-07:00": ["tomorrow at 9", "tomorrow at 9a", "9am", "2moro @ 9"],
    "2025-03-05T15:00:00-07:00": [
        "tomorrow at 3",
        "5pm EST",
        "5pm (ET)",
        "5pm tomorrow eastern",
        "wed 3pm",
        "Wendesday 3pm",
    ],
    "2025-03-05T16:50:00-07:00": ["ten to five", "10 minutes before 5pm", "at [10 to 5]"],
    "2025-03-05T17:00:00-07:00": ["tmrw 5pm", "5pm, tomorrow", "five o’clock", "[5pm] my time", "5ish"],
    "2025-03-05T18:20:00-07:00": ["twenty past six in the evening"],
    "2025-03-05T19:00:00-07:00": ["dinner [tomorrow at 7]", "7 tomorrow night"],
    "2025-03-06T00:00:00-07:00": ["tomorrow at midnight"],
    "2025-03-09T03:30:00-06:00": ["Sunday at 2:30am"],
    "2025-03-09T20:30:00-06:00": ["in 120 hours"],
    "2025-03-10T09:00:00-06:00": ["on [Monday at 9am]", "in 6 days at 9", "2025-03-10T15:00Z", "Mon. 09:00"],
}
NOTHING = [
    "may we sit in the sun",
    "I sat on the second chair",
    "this may be the first time",
    "the march for peace",
    "will there be sun on board",
    "on the 1st floor",
    "good morning",
    "now book a table",
    "that's all for now",
    "at 8 Main Street",
    "at 5 dollars",
    "at one point",
    "two fifteen inch pizzas",
    "open 24/7",
    "3/4 cup of flour",
    "version 1.2.3",
    "$5.30",
    "flight BA1230",
    "february 30",
    "february 30 at 5pm",
    "the 31st of April",
    "13/13/2025",
    "Friday March 3",
    "at 25:00",
    "7:75",
    "3pm Narnia time",
    "remind me in 900000 years",
    "in 9000 years",
    "in a few days",
    "in 2-3 days",
    "my reference is 10/12B",
    "seat 9a",
]
# The grammar reads a part of each, but not the whole.
PIECES = [
    "the second Tuesday after Easter",
    "Monday the week after",
    "every other Friday",
    "on Mondays at 9",
    "three Saturdays from now",
    "the following morning at 7",
    "this Friday 6/12",
    "Friday of next month",
    "Friday 27",
    "July 5 or 6",
    "in an hour and a bit",
    "the third Friday",
    "Ramadan 2030",
    "Dev Diwali",
    "Greek Easter",
    "3pm WAT",
    "ten of six pm",
    "3 to 5 days from now",
    "over 2 weeks ago",
    "Super Bowl Sunday",
    "the Friday before my trip",
    "tomorrow plus 2 days",
    "22nd, Thursday",
    "Canadian Thanksgiving",
    "a week next Tuesday",
    "5 or 6pm",
    "tomorrow at sunset",
    "Monday 2031",
    "Persian New Year's Eve",
    "20 minutes from 4pm",
    "tomorrow at 8 downtown",
    "at 7:30 and a half",
]


def rows(table):
    return [(text, value) for value, texts in table.items() for text in texts]


@pytest.mark.parametrize("kind", ["date", "datetime"])
@pytest.mark.parametrize(("text", "day"), rows(DAYS))
def test_days(read, kind, text, day):
    assert to_json(read(kind, text)) == [day]


@pytest.mark.parametrize(("text", "moment"), rows(MOMENTS))
def test_moments(read, text, moment):
    assert to_json(read("datetime", text)) == [moment]


@pytest.mark.parametrize("text", NOTHING)
def test_no_value_is_better_than_a_wrong_one(read, text):
    assert read("datetime", text) == read("date", text) == []


@pytest.mark.parametrize("expected", [False, True])
@pytest.mark.parametrize("text", PIECES)
def test_a_piece_of_a_phrase_is_no_value(read, text, expected):
    assert read("datetime", text, expected=expected) == []


@pytest.mark.parametrize(
    "text",
    [
        "meet April [tomorrow]",
        "I'll be late [tomorrow]",
        "start on [Wednesday]",
        "it is now on [Wednesday]",
        "30 minutes [tomorrow]",
        "the morning train [tomorrow]",
        "[tomorrow] 2 tickets",
        "deliver it [tomorrow] at 8 Main Street",
        "[tomorrow (Wednesday)]",
    ],
)
def test_a_neighbour_that_is_no_part_of_the_phrase_takes_nothing_from_it(read, text):
    assert read("datetime", text) == [date(2025, 3, 5)]


def test_an_unread_time_leaves_the_date_and_the_reverse(read):
    assert read("date", "[tomorrow] at 8 downtown") == [date(2025, 3, 5)]
    assert read("time", "every other Friday at [9pm]") == [time(21)]


def test_a_week_or_month_said_apart_from_its_day(read):
    assert read("date", "next week I could come on [Friday]") == [date(2025, 3, 14)]
    assert read("datetime", "some time in June, perhaps [the 20th]") == [date(2025, 6, 20)]
    assert read("date", "I am away next week, so make it [Friday]") == [date(2025, 3, 7)]


@pytest.mark.parametrize(
    "text",
    ["a table [tomorrow at 9]", "buy drinks [tomorrow at 9]", "remind me [tomorrow at 9] to book dinner"],
)
def test_a_word_elsewhere_does_not_move_the_hour(read, text):
    assert read("datetime", text)[0].hour == 9


@pytest.mark.parametrize("kind", ["date", "time", "datetime", "datetime_range", "duration"])
@pytest.mark.parametrize("text", NOTHING[:2])
def test_ordinary_words_are_no_answer_even_when_one_is_expected(read, kind, text):
    assert read(kind, text, expected=True) == []


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("time", "8", time(20)),
        ("time", "about [eight] please", time(20)),
        ("time", "8.30", time(20, 30)),
        ("time", "2030", time(20, 30)),
        ("time", "14hr", time(14)),
        ("datetime", "23", datetime(2025, 3, 5, 6, tzinfo=UTC)),
        ("date", "3rd", date(2025, 4, 3)),
        ("date", "15", date(2025, 3, 15)),
        ("date", "sat", date(2025, 3, 8)),
    ],
)
def test_bare_forms_count_only_as_answers(read, kind, text, value):
    assert read(kind, text, expected=True) == [value]
    assert read(kind, text.replace("[", "").replace("]", "")) == []


def test_a_full_form_beats_a_bare_one(read):
    assert read("time", "a table for 2 at [8]", expected=True) == [time(20)]
    assert read("date", "a table for 5 at noon", expected=True) == []


def test_date_and_time_each_take_their_own_words(read):
    assert read("date", "[tomorrow] at 5pm") == [date(2025, 3, 5)]
    assert read("time", "tomorrow at [5pm]") == read("time", "next week at [5pm]") == [time(17)]
    assert read("time", "[8:00] tonight") == read("time", "[in half an hour]") == [time(20)]
    assert read("time", "from [3] to [5pm]") == [time(15), time(17)]
    assert read("time", "Sunday at [2:30am]") == [time(2, 30)]


def test_a_lone_day_and_a_lone_time_give_one_value(read, now):
    friday = now.replace(day=7, hour=19, minute=0)
    assert read("datetime", "book [Friday] for 4 people at [7pm]") == [friday, friday]
    assert read("time", "book Friday for 4 people at [7pm]") == [time(19)]
    assert read("datetime", "remind me at [7pm] to buy tickets for [Friday]")[1] == friday.date()


def test_days_in_a_list_share_their_month(read):
    assert read("date", "[the 5th] or [6th of May]") == [date(2025, 5, 5), date(2025, 5, 6)]
    assert read("date", "am [5.] oder [6. Mai]", language="de") == [date(2025, 5, 5), date(2025, 5, 6)]


def test_a_return_follows_its_departure_but_a_move_need_not(read):
    assert read("date", "from [Friday] to [Thursday]") == [date(2025, 3, 7), date(2025, 3, 13)]
    assert read("date", "move it from [Friday] to [Thursday]") == [date(2025, 3, 7), date(2025, 3, 6)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Monday", "2025-03-03"),
        ("Tuesday", "2025-02-25"),
        ("December 25", "2024-12-25"),
        ("the 15th", "2025-02-15"),
        ("9pm", "2025-03-03T21:00:00-07:00"),
        ("tomorrow", "2025-03-05"),
    ],
)
def test_prefer_past(read, text, value):
    assert to_json(read("datetime", text, prefer="past")) == [value]


@pytest.mark.parametrize(("language", "month"), [("en", 3), ("en-US", 3), ("en-GB", 4), ("en_au", 4)])
def test_the_region_orders_day_and_month(read, language, month):
    assert read("date", "03/04", language=language) == [date(2025, month, 7 - month)]
    assert read("date", "3.4.2026", language=language) == [date(2026, month, 7 - month)]


def test_regional_holidays_keep_to_their_region(read):
    assert read("date", "Thanksgiving", language="en-CA") == [date(2025, 10, 13)]
    assert read("date", "Independence Day", language="en-IN") == [date(2025, 8, 15)]
    assert read("date", "Independence Day", language="en-GB") == []
    assert read("date", "Australia Day", language="en-AU") == [date(2026, 1, 26)]
    assert read("date", "Labour Day", language="en-AU") == []  # Each state has its own.
    assert read("date", "Christmas", language="en-001") == [date(2025, 12, 25)]


def test_a_month_on_is_a_calendar_month(read):
    assert read("date", "in a month", now=datetime(2025, 1, 31, tzinfo=UTC)) == [date(2025, 2, 28)]


ZONES = st.sampled_from(["America/Denver", "Europe/London", "Australia/Lord_Howe", "Asia/Kathmandu"])
NOWS = st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1), timezones=ZONES.map(ZoneInfo))


@settings(derandomize=True, deadline=None)
@given(now=NOWS, hours=st.integers(1, 5000))
def test_hours_are_hours_that_pass(read, now, hours):
    [value] = read("datetime", f"in {hours} hours", now=now)
    assert value.timestamp() - now.replace(microsecond=0).timestamp() == hours * 3600


@settings(derandomize=True, deadline=None)
@given(now=NOWS, day=st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_written_dates_read_back(read, now, day):
    for layout in ("%Y-%m-%d", "%m/%d/%Y", "%B %d, %Y", "%a, %d %b %Y"):
        assert read("date", day.strftime(layout), now=now) == [day]


@settings(derandomize=True, deadline=None)
@given(now=NOWS, ahead=st.integers(1, 7))
def test_a_weekday_is_within_the_coming_week(read, now, ahead):
    day = now.date() + timedelta(days=ahead)
    assert read("date", day.strftime("%A"), now=now) == [day]
