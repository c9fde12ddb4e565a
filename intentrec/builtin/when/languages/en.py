"""English."""

from intentrec.builtin.when.languages import ANY_LANGUAGE
from intentrec.builtin.when.wording import DAY_NAME, HOUR, Rule, Token, Wording, word_set

_MONTHS = (
    "january jan,february feb febuary,march mar,april apr,may,june jun,july jul,august aug,"
    "september sep sept,october oct,november nov,december dec"
)
_WEEKDAYS = (
    "monday mon,tuesday tue tues,wednesday wed weds wensday,thursday thu thur thurs,friday fri,"
    "saturday sat,sunday sun"
)
_WORDS = {
    **{f"M{i}": names.replace(" ", ", ") for i, names in enumerate(_MONTHS.split(","), start=1)},
    **{f"W{i}": names.replace(" ", ", ") for i, names in enumerate(_WEEKDAYS.split(","))},
    "Usecond": "seconds, sec(|s)",
    "Uminute": "minute(|s), min(|s)",
    "Uhour": "hour(|s), hr(|s), h",
    "Uday": "day(|s)",
    "Uweek": "week(|s), wk(|s)",
    "Ufortnight": "fortnight(|s)",
    "Umonth": "month(|s), mos, mth(|s)",
    "Uyear": "year(|s), yr(|s)",
    "weekdays": "(mon|tues|wednes|thurs|fri|satur|sun)days, weekday(|s), weekends, "
    "(business|working) day(|s)",
    "season": "spring, summer, autumn, winter",
    "today": "2day, tdy, todays",
    "tomorrow": "tmrw, tmr, tmw, tmrow, tmoro, tomoz, tomo, tomoro, tomorow, tommorow, tommorrow, tomorrows, "
    "2moro, 2morro, 2morrow, 2morow, 2mrw, 2mr",
    "tonight": "tonite, 2nite, 2night, tonights",
    "yesterday": "yday, yest, yesterdays",
    "weekend": "wknd, wkend, week - end",
    "morning": "morn",
    "afternoon": "arvo",
    "night": "nite",
    "lunchtime": "lunch time",
    "at lunchtime": "at lunch",
    "noon": "midday",
    "next": "nxt",
    "last": "previous",
    "2th last": "(next|second) to last, penultimate",
    "coming": "upcoming",
    "every": "each",
    "few": "several",
    "until": "till, til, untill, up to",
    "through": "thru",
    "-": "~",
    "at": "@",
    "and": "&",
    "a": "an",
    "by": "(no|not) later than, not after, on or before",
    "starting": "(no|not) (earlier|sooner) than, not (before|until), on or after, as early as, as of, "
    "(starting|beginning) (from|on)",
    "after": "later than",
    "before": "(earlier|sooner) than, prior to",
    "backwards": "at the latest",
    "onwards": "onward, at the earliest",
    "Uweek of": "week (beginning|commencing), w / c",
    "orthodox_": "orthodox",
    "calendar_": "chinese, lunar, jewish, islamic, persian",
    "wake": "wake (me|us) (|up), wake up",
    "dinner": "supper",
    "H12/24": "(christmas|xmas) eve",
    "H12/25": "(christmas|xmas) (|day)",
    "H12/26": "boxing day",
    "H12/31": "new year(|s) eve, nye",
    "H1/1": "new year(|s) day",
    "H2/14": "valentine(|s) (|day)",
    "H3/17": "(st|saint) patrick(|s) day",
    "H10/31": "halloween",
    "H11/23W4": "black friday",
    "H11/26W0": "cyber monday",
    "H-47": "(shrove|pancake) tuesday, pancake day",
    "H-46": "ash wednesday",
    "H-7": "palm sunday",
    "H-3": "(maundy|holy) thursday",
    "H-2": "good friday",
    "H-1": "holy saturday",
    "H+0": "easter (|sunday)",
    "H+1": "easter monday",
    "H+49": "whit sunday, pentecost",
    "H+50": "whit monday",
}
_OVER = r"(?=[.,!?)] |$|please )"
_RULES = (
    # "At 9p" is a time, and "seat 9a" is none.
    Rule(
        rf"(?<=\b(?:at|from|around|by|until|before|after|{DAY_NAME}|(?:[ap]_|from \d+) (?:to|-)) "
        r"(?:1[0-2]|0?\d) |\d:\d\d )([ap])_ ",
        r"\1m",
    ),
    Rule(r"\S+ [ap]_ ", "_"),
    Rule(r"(?<=\d )([ap]) m ", r"\1m"),
    Rule(rf"(?<= M\d+ (?:\d\d?(?:th)? )?(?:, )?)19 (\d\d) (?<!{HOUR} \d\d (?=am |pm ))", r"19\1"),
    Rule(r"(?:(?<=\bthe )|(?=\d+ coming ))(\d+) (next|coming|last|past) (U\w+|quarter) ", r"\2 \1 \3"),
    Rule(rf"(?:or|and) (?:later|after) {_OVER}", "onwards"),
    Rule(rf"(?:or|and) (?:earlier|sooner|before) {_OVER}", "backwards"),
    Rule(r"(?<!U\w+ (?:- )?)to date ", "to now"),
    *ANY_LANGUAGE,
)
_SUBJECTS = word_set("i we you he she it they who that")
_NOT_BEFORE_A_DAY = _SUBJECTS | word_set("the a my have has had was were been be just get some any no much")
_AFTER_THE_VERB_MAY = _SUBJECTS | word_set("be have not need want take come also as well go")
_BEFORE_A_MONTH = word_set("in of until since next last early late mid from to during")
# These count only where they touch their number: "90s", "5m", "9p".
_SUFFIXES = {"s": "Usecond", "m": "Uminute", "d": "Uday", "w": "Uweek", "mo": "Umonth", "y": "Uyear"}
_SUFFIXES |= {"a": "a_", "p": "p_"}


def _settle(tokens: list[Token]) -> list[Token]:
    """The words that have a second meaning: "may I", "the sun", "a thirty second timer"."""
    words = ["", "", *(token.word for token in tokens), ""]
    settled = []
    for i, token in enumerate(tokens):
        earlier, before, word, after = words[i : i + 4]
        typed = token.typed
        if typed in _SUFFIXES and before[:1].isdigit() and tokens[i - 1].end == token.start:
            settled.append(token._replace(word=_SUFFIXES[typed]))
        elif _is_ordinary_word(typed, earlier, before, after):
            settled.append(token._replace(word=typed))
        elif typed.endswith("second") and word.endswith("2th") and not _is_rank(typed, before, after):
            unit = Token(token.end - len("second"), token.end, "Usecond", "second")
            count = Token(token.start, unit.start - 1, str(int(word[:-2]) - 2), typed)
            settled += [unit] if typed == "second" else [count, unit]
        else:
            settled.append(token)
    return settled


def _is_ordinary_word(typed: str, earlier: str, before: str, after: str) -> bool:
    if after[:1].isdigit() or (earlier, before) in (("make", "it"), ("make", "that")):
        return False
    if typed == "may":
        dated = before in _BEFORE_A_MONTH or (before[:1].isdigit() and earlier in ("on", "the"))
        return before in _SUBJECTS or (after in _AFTER_THE_VERB_MAY and not dated)
    return typed in ("sat", "sun", "wed", "march") and before in _NOT_BEFORE_A_DAY


def _is_rank(typed: str, before: str, after: str) -> bool:
    if before[:1] in ("M", "W") or before == "the" or after[:1] in ("M", "W") or after == "of":
        return True
    is_counted = before[:1].isdigit() or before in ("a", "-", "in", "for")
    return not is_counted and (typed == "second" or not after)


WORDING = Wording(
    "US", _WORDS, _RULES, word_set("sat sun wed mon may mar march april june august jan"), settle=_settle
)
