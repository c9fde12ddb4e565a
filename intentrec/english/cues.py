"""Words that decline a request, and words that only deny a fact."""

import re
from typing import NamedTuple

_A = "['’`´]?"
_NOT = rf"(?:\s?n{_A}t|\s+not)"
_ADVERB = r"(?:(?:really|actually|even|ever|quite|currently|necessarily|particularly|exactly|just|yet)\s+)?"
_WANT = r"(?:want|wanna|need|wish|require|intend|plan(?:\s+on)?|care\s+(?:to|for)|feel\s+like|fancy)"
# These turn a negative round: "don't forget to pay" asks to pay.
_DOUBLE = (
    r"(?!\s+(?:to\s+|(?:let|want)\s+(?:me|us)\s+(?:to\s+)?)?(?:forget|miss|hesitate|fail|wait|be\s+late)\b)"
)
# After a dropped "I", these report a problem: "dont know my pin".
_REPORTS = (
    r"(?!\s+(?:really\s+)?(?:know|understand|remember|recall|recogni[sz]e|see|think|mind|care|like|get\s+(?:it|why|how)"
    r"|have\s+(?!to\b)|work|seem|got|been|had|made|heard|came|saw|\w*[^e\W]ed|i|we|they|you|\w+s\s+\w+ing)\b)"
)
_OPENING = (
    r"(?:^|(?<=[,.;:!?])|(?<=\s[-–—])|\b(?:please|pls|plz|but|and|so|just|no|now|actually|wait|ok|okay|hey|oh"
    r"|then|also|sorry|kindly|thanks|do|sure\s+you)(?=\s))\s*"
)

_COMMAND = rf"{_OPENING}(?P<command>(?:do{_NOT}|never)(?:\s+you\s+dare)?\b{_DOUBLE}{_REPORTS})"
_WISH = "|".join(
    [
        rf"(?:(?:do|does|would|will|wo){_NOT}|no\s+longer|never)\s+{_ADVERB}(?:think\s+(?:i|we)\s+)?{_WANT}",
        rf"(?:do|does|wo|will){_NOT}\s+{_ADVERB}(?:have\s+to|bother|be\s+(?:needing|wanting))",
        rf"(?:would{_NOT}|{_A}d\s+not)\s+like",
        rf"did{_NOT}\s+(?:ask|tell)\s+you",
        r"no\s+(?:need|wish|desire|intention|plans?\s+to|interest\s+in|reason\s+to|point)",
        rf"(?:not|(?:is|are){_NOT}|no\s+longer)\s+{_ADVERB}(?:necessary|needed|required|interested|wanted)",
        rf"(?:(?:i|we){_A}(?:m|re)|(?:i|we)\s+(?:am|are))\s+not\s+{_ADVERB}"
        r"(?:looking|going\s+to|gonna|trying|asking|ready|planning|in\s+the\s+mood)",
        rf"(?:i|we|you)\s+(?:should|must|need|shall){_NOT}(?!\s+(?:have|be)\b)",
        rf"(?:i|we)\s+w(?:on{_A}t|ill\s+not)(?=\s+be\s+\w+ing)",
        rf"(?:let{_A}s|let\s+us|rather|prefer|better|decided|please|(?:can|could|would|will)\s+(?:you|we))\s+not",
        r"(?:like|want|need|ask|asked|told)\s+you\s+(?:not\s+to|to\s+not)|(?:prefer|decided|want)\s+to\s+not",
        r"(?:prefer|rather)\s+(?:that\s+|if\s+)?you\s+" + rf"(?:did|do){_NOT}",
        r"refrain\s+from|hold\s+off(?:\s+on)?|refuse\s+to|decided\s+against|under\s+no\s+circumstances?",
    ]
)
_DECLINE = re.compile(
    rf"(?:{_COMMAND}(?:\s+(?:have\s+to|need|want|bother|worry\s+about)\b)?|\b(?P<wish>(?:{_WISH})\b){_DOUBLE})"
    r"(?P<verb>\s+(?:(?:you|me)\s+)?to\b)?",
    re.IGNORECASE,
)
# The negative is only manners, or a question about somebody's wishes.
_POLITE = re.compile(
    rf"\bwhy\s+(?:not|(?:do|ca){_NOT}\s+(?:you|we))|\b(?:ca|could|wo|would|do){_NOT}\s+you(?!\s+dare)"
    rf"|\b(?:if\s+(?:you|it){_A}\w*\s+)(?:\w+{_NOT}|not)|\bwould{_NOT}\s+mind|\bor\s+not\b"
    rf"|^\W*(?:no+|nope|nah)\b(?=\s*[,.;:!-]|\s+(?:i|we|please|just|thanks)\b)",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"n['’`´]t\b|\b(?:not|no|never|cannot|nothing|none|unable|(?:do|does|did|is|are|was|were|has|have|had|ca|wo"
    r"|could|would|should|need|must|ai)nt)\b",
    re.IGNORECASE,
)
_HINT = re.compile(rf"{_NEGATIVE.pattern}|refrain|hold\s+off|refuse\s+to|decided\s+against", re.IGNORECASE)
_SUPPOSED = re.compile(
    r"\b(?:if|when|why|whether|unless|case|saying|says|that)\s+(?:\w+\s+)?$", re.IGNORECASE
)


class Cue(NamedTuple):
    start: int
    end: int
    takes_verb: bool  # "don't book", "no need to book"; not "I don't need a table"


def declines(text: str) -> list[Cue]:
    """Each place where the speaker turns something down."""
    if not _HINT.search(text):
        return []
    plain = _without_manners(text)
    cues = []
    for match in _DECLINE.finditer(plain):
        start = match.start("command") if match["command"] else match.start()
        if not _SUPPOSED.search(plain[max(0, start - 30) : start]):
            bare = match["command"] is not None and match.end("command") == match.end()
            cues.append(
                Cue(
                    start,
                    match.end(),
                    bare or bool(match["verb"]) or match[0].lower().endswith((" not", " to")),
                )
            )
    return cues


def negatives(text: str) -> list[tuple[int, int]]:
    """Each negative word, except for mere manners and a leading "no,"."""
    if not _NEGATIVE.search(text):
        return []
    return [match.span() for match in _NEGATIVE.finditer(_without_manners(text))]


def _without_manners(text: str) -> str:
    return _POLITE.sub(lambda match: "_" * len(match[0]), text)
