from datetime import timedelta

import pytest

MINUTES = {
    0.5: ["30s", "a [thirty second] timer", "half a minute"],
    15: ["quarter of an hour", "a quarter hour", "fifteen mins", "a [15-minute] break", "15 more minutes"],
    30: ["in [half an hour]", "half hour", "a half hour", "0.5 hrs", "30m"],
    45: ["three quarters of an hour", "forty-five min", "3/4 hour"],
    90: [
        "1 hour 30 minutes",
        "an hour and a half",
        "1.5h",
        "1h30",
        "1h30m",
        "1 hr. 30 min",
        "1 1/2 hours",
        "one hour thirty",
    ],
    125: ["2 hrs and 5"],
    480: ["[8 hours] a day"],
    2000: ["2 thousand minutes", "2k minutes"],
    105: ["one and three quarter hours", "1 and 3 quarters of an hour"],
    150: ["2 and a half hours", "two hours and thirty minutes"],
    2 * 24 * 60: ["a couple of days", "2 nights", "1 day, 23 hours and 60 minutes"],
    14 * 24 * 60: ["a fortnight", "2 wks"],
    180 * 24 * 60: ["6 months"],
}


@pytest.mark.parametrize(("text", "minutes"), [(text, n) for n, texts in MINUTES.items() for text in texts])
def test_durations(read, text, minutes):
    assert read("duration", text) == [timedelta(minutes=minutes)]


@pytest.mark.parametrize(
    "text",
    [
        "a second pizza",
        "the twenty second of May",
        "twice a day",
        "$5 a month",
        "5 years old",
        "music from the 90s",
        "2-3 hours",
        "2 to 3 hours",
        "an hour and a bit",
        "a third of an hour",
        "1,5 hours",
        "a few minutes",
        "20 odd minutes",
        "at 14h30",
        "remind me in 900000 years",
    ],
)
def test_no_duration(read, text):
    assert read("duration", text) == []
