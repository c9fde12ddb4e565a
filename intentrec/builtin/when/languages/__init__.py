"""A module for each language, named by its code, with its `WORDING`. This one has the rules they share."""

from intentrec.builtin.when.wording import DAY_NAME, HOUR, LENGTH, PART, Rule

MOMENTS = ("date", "time", "datetime", "datetime_range")
CLOCK = rf"(?:{HOUR}(?::\d\d)?|noon|midnight)"
_CYCLE = r"(?:Uweek|Umonth|Uyear|weekend|quarter|[MW]\d+|H\S+)"

_RANGES = ("datetime_range",)
_PERIOD = r"M|\d{4} |(?:this|next|last|the) U(?:week|month|year) "
_NO_BOUND = r"(?<!\b(?:by|until|before|after|since|starting|between|from|to|and) (?:the )?)"
ANY_LANGUAGE = (
    Rule(r"orthodox_ (H[+-]\d+) |(H[+-]\d+) orthodox_ ", r"\1\2o"),
    # Another calendar's Christmas or New Year is on another day.
    Rule(r"(?:orthodox_|calendar_) (H\S+) |(H\S+) (?:orthodox_|calendar_) ", "_"),
    Rule(rf"today (?=in {LENGTH})", ""),
    Rule(r"later (?:on )?(?=today )", "right now until", _RANGES),
    Rule(rf"(early|late) ({DAY_NAME}) ({PART}) ", r"\2 \1 \3", _RANGES),
    # On its own, the end of a month is its last days. As a bound, it is its last instant.
    Rule(rf"{_NO_BOUND}(?:start|beginning) of (?={_PERIOD})", "early", _RANGES),
    Rule(rf"{_NO_BOUND}end of (?={_PERIOD})", "late", _RANGES),
)
# CLDR's abbreviations are often words too ("so", "mar", "jeu"), so they count only beside a date or a time.
ABBREVIATIONS = (
    Rule(r"(?<=\d(?:th)? (?:of |- )?)m(\d+)_ |m(?!3_)(\d+)_ (?=\d+ (?![U_]))", r"M\1\2"),
    Rule(
        r"w(\d)_ (?=(?:, |at |the )?\d|(?:-|to|until) w\d_ )"
        r"|(?<=w\d_ (?:-|to|until) )w(\d)_ |(?<=^ )w(\d)_ $",
        r"W\1\2\3",
    ),
    Rule(r"(?<=on the |next |this |last )w(\d)_ ", r"W\1"),
)
# "15.10." and "am 15.10" are dates, and "um 15.10" is a time.
DOTTED_DATES = (
    Rule(r"(?<=at |around )(\d\d?)\.(\d\d)(?:th)? ", r"\1:\2"),
    Rule(r"(\d\d?)\.0?(\d|1[0-2])th |(?<=the )(\d\d?)[./]0?(\d|1[0-2]) (?!oclock |U|of )", r"\1\3th M\2\4"),
)
# "Hace dos días", "la semaine prochaine" and "übernächsten Montag", in the order of the English.
WORD_ORDER = (
    Rule(rf"ago_ (?:around )?({LENGTH})", r"\1 ago"),
    Rule(r"(?<=the |^ )(\d+) (next|last|gone_) (U\w+) ", r"\2 \1 \3"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:next|following) (?!{_CYCLE} )", r"next \1"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:last|gone_) (?!{_CYCLE} )", r"last \1"),
    Rule(rf"(?:the )?gone_ ({_CYCLE}) |gone_ (?=\d+ U)", r"last \1"),
    Rule(r"the (next|coming) (?!\d)", r"\1"),
    Rule(rf"(\d+) (U\w+) (next|last) (?!{_CYCLE} )", r"\3 \1 \2"),
    Rule(rf"(?:the )?second_next_ ({_CYCLE}) ", r"the \1 after next"),
    Rule(rf"(?:the )?second_last_ ({_CYCLE}) ", r"the \1 before last"),
    Rule(r"the (?=W\d (?!after |before )|H|M|this |last (?:W\d|weekend) (?!of |in ))", ""),
    Rule(r"(?<=W\d )(?=the \d\d? )the (\d\d?) ", r"the \1th"),
)
# Where the article marks the day of the month, and "de ... à" a range.
ROMANCE_DATES = (
    Rule(r"(?<=the |W\d )([012]?\d|3[01]) (?![UW]|next |last |oclock |am |pm |things_ |% )", r"\1th"),
    Rule(r"(?<=the \d+th )0?(\d|1[0-2]) (?=\d|$|[.,!?] )", r"M\1"),
    Rule(rf"(?<={DAY_NAME} |\d |th )at (?={DAY_NAME} )", "to"),
    Rule(rf"(?<=(?:of|from) {CLOCK} (?:oclock )?(?:in the {PART} )?)at (?={CLOCK} )", "to"),
    Rule(
        rf"(?:(?<!\d |th )of (?=(?:the )?(?:{DAY_NAME}|\d))|of (?={CLOCK} ))"
        r"(?=(?:(?!of [^M])[^_ ]+ ){1,7}(?:to|until) )",
        "from",
    ),
)
