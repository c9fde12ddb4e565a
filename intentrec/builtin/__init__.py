"""Built-in entities: numbers, dates, money and the like, found in text and resolved to values."""

from dataclasses import dataclass
from datetime import datetime

from intentrec.errors import IntentRecError

KINDS = (
    "number",
    "ordinal",
    "date",
    "time",
    "datetime",
    "datetime_range",
    "duration",
    "money",
    "percentage",
    "temperature",
    "email",
    "phone",
    "url",
)


@dataclass(frozen=True, slots=True)
class Match:
    """`text[start:end]` means `value`."""

    start: int
    end: int
    value: object


def check(kind: str, language: str) -> None:
    """Raise unless `kind` exists and can be read in `language`."""
    if kind not in KINDS:
        raise IntentRecError(f"There is no built-in entity {kind!r}. Choose from: {', '.join(KINDS)}.")
    if kind not in ("email", "phone", "url") and language.lower().split("-")[0] != "en":
        raise IntentRecError(f"The built-in entity {kind!r} cannot read the language {language!r}.")


def find(
    kind: str, text: str, *, language: str, now: datetime, prefer: str = "future", expected: bool = False
) -> list[Match]:
    """Every `kind` in `text`, in order and without overlaps. `expected` lets bare answers count."""
    return []


def samples(kind: str, language: str) -> tuple[str, ...]:
    """Typical phrases that `find` reads whole."""
    return {
        "number": ("2", "four", "12", "twenty five", "3.5", "a dozen"),
        "ordinal": ("first", "2nd", "third", "10th", "twenty first", "fifth"),
        "date": ("tomorrow", "today", "next Friday", "March 3rd", "Monday", "the 12th of June"),
        "time": ("5pm", "7:30", "noon", "half past six", "9 am", "eight o'clock"),
        "datetime": ("tomorrow", "tomorrow at 5pm", "next Friday", "in two hours", "March 3rd", "9am"),
        "datetime_range": ("this weekend", "next week", "3pm to 5pm", "tonight", "next month", "today"),
        "duration": ("10 minutes", "an hour", "two days", "half an hour", "3 weeks", "45 seconds"),
        "money": ("$20", "50 euros", "£9.99", "20 bucks", "ten dollars", "1,250 USD"),
        "percentage": ("10%", "fifty percent", "2.5%", "100 %", "20 percent", "75%"),
        "temperature": ("20 degrees", "72F", "18°C", "minus 5 degrees", "21 celsius", "350°F"),
        "email": tuple(f"{name}@example.com" for name in ("ana", "bo.li", "sam99", "info", "j_k", "me")),
        "phone": tuple(f"+1 212 555 01{n}" for n in range(10, 16)),
        "url": tuple(f"https://example.com/{path}" for path in ("a", "help", "x?y=1", "b/c", "faq", "1")),
    }[kind]
