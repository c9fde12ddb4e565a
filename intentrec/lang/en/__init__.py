"""English, for the built-in entities. Each other subject has its module in this folder."""

from intentrec.lang.wording import (
    ANY_LANGUAGE,
    DAY_NAME,
    HOUR,
    LUNAR_NEW_YEAR,
    OVER,
    PART,
    Amounts,
    Meanings,
    Rule,
    Times,
    word_set,
)

_SCALE = r"(?:dozen|hundred|thousand|grand\b(?! [a-z]{4})|lakh|crore|[mb]illion|trillion)\b"
_DENOMINATOR = (
    r"(?:half|third|quarter|(?:four|fif|six|seven|eigh|nin|ten|twelf|\w+(?:teen|tie|red|and|llion))th)"
)
_PARTS = {3: "third", 4: "quarter", 5: "fifth", 6: "sixth", 8: "eighth", 10: "tenth"}
AMOUNTS = Amounts(
    article="an?",
    minus="minus|negative",
    point="point",
    conjunction="and",
    between="between",
    range_from="from|for|of|around|about",
    range_to="to|or",
    ordinal="st|nd|rd|th",
    few="few|several|many|some",
    added=Meanings(
        {0.5: "and (?:a |one )?half", 0.25: "and (?:a|one)[ -]quarter", 0.75: "and three[ -]quarters?"}
    ),
    # "One fifth of" is a fraction, and "one third party claim" has none.
    parts=Meanings({n: rf"{w}s|{w}(?= of\b| {_SCALE})|(?<!\ba ){w}(?=\W*$)" for n, w in _PARTS.items()}),
    percent="percent(?:age points?)?|per cent|pct",
    degrees="degrees?|degs?",
    below_zero="below(?: zero| 0|(?! ?(?:the|that|normal|average|freezing|[0-9])))",
    cents="cents?",
    other_units=r"[ap]\.?m|o'? ?clock|people|times|min|(?:minute|hour|day|week|month|year)s?|basis points",
    of="of(?: an?)?",
    idioms=Meanings(
        {
            2: rf"(?:a )?couple(?: of|(?= {_SCALE}))|a couple",
            0.5: rf"half an?|(?:a |one )?half(?= of\b| {_SCALE}|\W*$)",
            0.25: r"(?:a )?quarter of an?",
        }
    ),
    scales=Meanings(
        {
            12: "dozens?|doz",
            10**3: "grand(?! [a-z]{4})",
            10**5: "lakhs?|lacs?",
            10**6: "mill?",
            10**7: "crores?|cr",
            10**12: "trillion|t[lr]?n",
        }
    ),
    goes_on=rf"(?:(?:and|of)[ -])?(?:{_DENOMINATOR}s|halves|(?:an? )?{_SCALE}|hundreds|thousands|millions)"
    rf"|and[ -](?:a|one)[ -]{_DENOMINATOR}\b(?![ -][a-z]+ [a-z])|odd|something|umpteen",
    goes_back=rf"(?:{_DENOMINATOR}s|halves)(?: of)?|(?:^|(?:zero|n[ao]ught) )point"
    r"|(?<!\ba )(?:double|triple)",
    binds="oh|over",
    counted=r"-[a-z]| (?!(?:and|but|each|for|from|into|per|please|the|with)\b)[a-z]+[a-rt-z] [a-z]",
    spellings={"^ninty": "ninety", "^hundread": "hundred"},
    often_mistyped=("hundred", "thousand", "million", "billion"),
    no_number=r"o|\w+s",
    only_a_word=r"(?:the|this|that|which|no|any|every|each|some|another"
    r"|(?:the|an?|which) (?!(?:for|of|to|is|at|by|number|just|only) )[a-z]+)[ -]one",
    no_rank=r"(?:(?<=\ba )|(?<=\ban ))[a-z]+[ -]second|(?<=\ba )second(?! (?!please)[a-z]{3})"
    r"|(?<=\d[ -]|(?:\bone|five|\bten|teen|\bper|plit)[ -])second",
    labels="seat|row|gate|room|flat|apt|apartment|unit",
    money_scales=Meanings({10**6: "mm?|mn", 10**9: "b"}),
    pence=r"p\b(?!\.m)| ?(?:pence|penny)\b",
    after_a_price="to|for|please|each|on|from|in|at",
    no_money=r"pounds? (?:of (?!credit|cash|my|the|that|it)|heavier|lighter|overweight)"
    r"|(?<=\b(?:weigh|gain).{0,32})pounds?",
    currency_slang={
        "buck": "dollar",
        "bucks": "dollars",
        "american dollars": "us dollars",
        "aussie dollars": "australian dollars",
    }
    | dict.fromkeys(("quid", "sterling", "pounds sterling"), "british pounds"),
)
SAMPLES = {
    "number": "two|three|five|twenty five|3.5|a dozen",
    "ordinal": "first|2nd|third|10th|second|fifth|1st|twenty first",
    "date": "tomorrow|today|next Friday|March 3rd|Monday|the 12th of June|in 3 days|2030-05-14|Saturday"
    "|yesterday|9 October|the day after tomorrow",
    "time": "5pm|7:30|noon|half past six|9 am|eight o'clock|18:45|6:15 pm|7 in the evening|midnight",
    "datetime": "tomorrow|tomorrow at 5pm|next Friday|in two hours|March 3rd|9am|Monday at 10:30|tonight"
    "|in 20 minutes|7:30 pm|noon on June 12|Saturday morning",
    "datetime_range": "this weekend|next week|between 3pm and 5pm|tonight|last month|from Monday to Friday"
    "|tomorrow morning|March 3 to 7|the last 30 days|9am-11am|today|after 6pm",
    "duration": "10 minutes|an hour|two days|half an hour|3 weeks|45 seconds|1 hour 30 minutes|5 mins",
    "money": "£9.99|20 bucks|ten dollars|$1,250.50|50 euros|300 dollars",
    "percentage": "fifty percent|20 percent|2.5%",
    "temperature": "20 degrees|68F|minus 5 degrees|21 celsius|seventy degrees fahrenheit",
}

_MONTHS = (
    "january jan,february feb,march mar,april apr,may,june jun,july jul,august aug,"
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
    "(business|working) day(|s), (morning|afternoon|evening)s",
    "season": "spring, summer, autumn, winter",
    "today": "2day, tdy, todays",
    "tomorrow": "tomorrow, tmrw, tmr, tmw, tmrow, tmoro, tomoz, tomo, tomoro, tommorow, tomorrows, "
    "2moro, 2morro, 2morrow, 2morow, 2mrw, 2mr",
    "tonight": "tonite, 2nite, 2night, tonights",
    "yesterday": "yesterday, yday, yest, yesterdays",
    "weekend": "wknd, wkend, week - end",
    "morning": "morn(|ing), forenoon",
    "afternoon": "afternoon, arvo",
    "evening": "evening",
    "night": "nite",
    "in the daytime": "during the day(|time)",
    "lunchtime": "lunch time",
    "at lunchtime": "(at|around) lunch",
    "noon": "midday, mid-day, noonish",
    "midnight": "mid-night",
    "end of the Uday": "eod, close of business",
    "end of the Uweek": "eow",
    "end of the Umonth": "eom",
    "end of the Uyear": "eoy",
    "next": "nxt",
    "last": "previous",
    "2th last": "(next|second) to last, penultimate",
    "coming": "upcoming",
    "rest": "remainder",
    "quarter": "qtr",
    "every": "each",
    "few": "several",
    "until": "till, til, untill, up to, (up to|until|through) and including",
    "between": "in between",
    "office_hours": "(business|working|office|work|opening) hours",
    "through": "thru",
    "-": "~",
    "at": "@",
    "and": "&",
    "a": "an",
    "by^": "(no|not) later than, not after, on or before, as late as",
    "starting^": "(no|not) (earlier|sooner) than, not (before|until), on or after, as early as",
    "starting": "as (of|from), (starting|beginning|commencing|effective) (from|on), commencing",
    "after": "later th(a|e)n",
    "before": "(earlier|sooner) than, (prior|previous) to",
    "backwards": "at the latest",
    "onwards": "onward, at the earliest, until further notice",
    "Uweek of": "week (beginning|commencing), w / c",
    "isoweek": "calendar week, cw, iso week",
    "dawn": "(at|around|before|after) (dawn|sunrise|sunset|dusk)",
    "orthodox_": "orthodox",
    "calendar_": "lunar, islamic, greek, coptic, tamil, thai",
    "wake": "wake (me|us) (|up), wake up",
    "dinner": "supper",
    "H12/24": "(christmas|xmas) eve",
    "H12/25": "(christmas|xmas) (|day)",
    "H12/26": "boxing day",
    "H12/31": "new year(|s) eve, nye",
    "H1/1": "new year(|s) day",
    "H2/14": "valentine(|s) (|day)",
    "H3/17": "(st|st.|saint) (patrick|paddy)(|s) day",
    "H10/31": "halloween",
    "H11/23W4": "black friday",
    "H11/26W0": "cyber monday",
    LUNAR_NEW_YEAR: "(chinese|lunar|chinese lunar) new year(|s) (|day)",
    "H@IL:Pesach:8": "passover",
    "H-47": "(shrove|pancake|fat) tuesday, pancake day, mardi gras",
    "H-21": "mothering sunday",
    "H11/8W6": "remembrance sunday",
    "H11/27W6": "advent sunday",
    "H-46": "ash wednesday",
    "H-7": "palm sunday",
    "H-3": "(maundy|holy) thursday",
    "H-2": "good friday",
    "H-1": "holy saturday",
    "H+0": "easter (|sunday)",
    "H+1": "easter monday",
    "H+49": "whit sunday, pentecost",
    "H+50": "whit monday",
    "H+56": "trinity sunday",
}
_AFTER_A_DATE = r" M\d+ (?:(?:the )?\d\d?(?:th)? )?(?:, )?"
_SUBJECT = "i|we|you|he|she|it|they|who|that"
_NO_DATE = r"(?!\d)(?<! make (?:it|that) \S+ )"
_COUNTED = r" (?:\d\S*|a|-|in|for) "
_NO_RANK = r"(?![MW]|of )(?<! (?:[MW]\d+|the) \S+ )"
_RULES = (
    # Words with a second meaning: "may I", "the sun", "a thirty second timer".
    Rule(rf"M5 (?<= (?:{_SUBJECT}) M5 ){_NO_DATE}", "may", typed="may"),
    Rule(
        rf"M5 (?=(?:{_SUBJECT}|be|have|not|need|want|take|come|also|as|well|go) ){_NO_DATE}"
        r"(?<! (?:in|of|until|since|next|last|early|late|mid|from|to|during|(?:on|the) \d\S*) M5 )",
        "may",
        typed="may",
    ),
    Rule(
        rf"[MW]\d (?<= (?:{_SUBJECT}|the|a|my|have|has|had|was|were|been|be|just|get|some|any|no|much) \S+ )"
        + _NO_DATE,
        "_",
        typed=r"\b(?:sat|sun|wed|march)\b",
    ),
    Rule(rf"(?<={_COUNTED})2th {_NO_RANK}", "Usecond", typed="second"),
    Rule(rf"(\d+)2th {_NO_RANK}(?:(?=\S)|(?<={_COUNTED}\S+ ))", r"\g<1>0 Usecond", typed="second"),
    # "At 9p" is a time, and "seat 9a" is none.
    Rule(
        rf"(?<=\b(?:at|from|around|by|until|before|after|{DAY_NAME}|(?:[ap]_|from \d+) (?:to|-)) "
        r"(?:1[0-2]|0?\d) |\d:\d\d )([ap])_ ",
        r"\1m",
    ),
    Rule(r"\S+ [ap]_ ", "_"),
    Rule(r"(?<=\d |oclock )([ap]) (?:\. )?m ", r"\1m"),
    Rule(rf"(?<={DAY_NAME} |this )am (?:{OVER}|(?=to |(?:at )?\d))", "morning"),
    Rule(rf"(?<={DAY_NAME} |this )pm (?:{OVER}|(?=to |(?:at )?\d))", "afternoon"),
    Rule(r"(?<=(?:past|quarter to) \d\d? |\d[ :][0-5]\d )night ", "at night"),
    Rule(r"(\d\d?) (?:st|nd|rd|th) (?:(?=(?:of )?M)|(?<=M\d+ \d+ \w+ ))", r"\1th"),
    Rule(r"(?<=(?:on|the) )(\d\d?) (?=of (?:this|next|last) Umonth )", r"\1th"),
    Rule(rf"(?<=\d |am |pm |oclock )in (?={PART} )", "in the"),
    Rule(r"(?<=U\w+ )away (?=from )", ""),
    Rule(r"(H\S+) eve ", r"the Uday before \1"),
    Rule(r"(?<=of )(?:the )?current (?=U)", "this"),
    Rule(r"(?<=of )(?:the )?(?:coming|following) (?=U)", "next"),
    Rule(r"(?<=of )(?:the last|the past|past) (?=U)", "last"),
    Rule(r"(?:the )?rest of (?:today|the Uday) ", "right now until today", ("datetime_range",)),
    # A year that is said in two halves.
    Rule(rf"(?<={_AFTER_A_DATE})20 (\d\d) (?!am |pm )", r"20\1", typed="twenty"),
    Rule(rf"(?<={_AFTER_A_DATE})(19|20) oh (\d) (?!am |pm )", r"\g<1>0\2"),
    Rule(rf"(?<={_AFTER_A_DATE})(1[0-8]\d\d) ", r", \1", typed="hundred|thousand"),
    Rule(rf"(?<={_AFTER_A_DATE})19 (\d\d) (?<!{HOUR} \d\d (?=am |pm ))", r"19\1"),
    Rule(r"(?:(?<=\bthe )|(?=\d+ coming ))(\d+) (next|coming|last|past) (U\w+|quarter) ", r"\2 \1 \3"),
    Rule(rf"(?:or|and) (?:later|after) {OVER}", "onwards"),
    Rule(rf"(?:or|and) (?:earlier|sooner|before) {OVER}", "backwards"),
    Rule(rf"(?<!U\w+ (?:- )?)to date |(?:to|until|through) (?:the )?present {OVER}", "to now"),
    Rule(
        r"[a-z]+ (?=H)",
        "calendar_",
        typed=r"(?:ian|(?<!amer)ican|ese|[dnrtk]ish|ench|utch|erman|\buk)\b(?<!finish)",
    ),
    Rule(r"(?:super(?: bowl)?|giving|bank holiday|small business) W\d ", "weekdays"),
    Rule(rf"(?<=from (?:{DAY_NAME}|now) )on {OVER}", "onwards"),
    Rule(r"H\S+ (?:break|holidays|vacation|season) ", "weekdays"),
    *ANY_LANGUAGE,
)
TIMES = Times(
    "US",
    _WORDS,
    _RULES,
    also_words=word_set("sat sun wed mon may mar march april june august jan"),
    suffixes={"s": "Usecond", "second": "Usecond", "m": "Uminute", "d": "Uday", "w": "Uweek", "mo": "Umonth"}
    | {"y": "Uyear", "a": "a_", "p": "p_"},
    odd_words=r"2(?:mor+ow?|mrw?|day|nite|night)\b|o'? ?clock\b|[a-z]+(?:'s\b|s'(?![a-z0-9]))",
    decimal_comma=False,
)
