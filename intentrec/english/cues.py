"""Words that decline a request, and words that only deny a fact."""

import re
from typing import NamedTuple

_FLAGS = re.IGNORECASE | re.VERBOSE
_A = "['’`´]?"
_NOT = rf"(?:\s?n{_A}t|\s+not)"
_ADVERB = r"(?:(?:really|actually|even|ever|quite|currently|necessarily|particularly|exactly|just|yet)\s+)?"

_OPENING = r"""
    (?: ^ | (?<=[,.;:!?]) | (?<=\s[-–—])
      | \b(?: please | pls | plz | but | and | so | just | no | now | actually | wait | ok | okay | hey | oh
            | then | also | sorry | kindly | thanks | do | sure\s+you | said )(?=\s) ) \s*
"""
# These turn a negative round: "don't forget to pay" asks to pay.
_DOUBLE = r"""
    (?! \s+ (?: to\s+ | (?:let|want)\s+(?:me|us)\s+(?:to\s+)? )?
        (?: forget | miss | hesitate | fail | wait | be\s+late )\b )
"""
# After a dropped "I", these report a problem: "dont know my pin", "never received it".
_REPORTS = r"""
    (?! \s+ (?:really\s+)?
        (?: know | understand | remember | recall | recogni[sz]e | see | think | mind | care | like | work
          | seem | get\s+(?:it|why|how) | have\s+(?!to\b) | got | been | had | made | heard | came | saw
          | \w+[^e\W]ed | i | we | they | you )\b )
"""
_WISH = rf"""
    (?: (?:do|does|would|will|wo){_NOT} | no\s+longer | never ) \s+ {_ADVERB} (?:think\s+(?:i|we)\s+)?
        (?: want | wanna | need | wish | require | intend | plan(?:\s+on)? | care\s+(?:to|for)
          | feel\s+like | fancy )
    | (?:do|does|wo|will){_NOT} \s+ {_ADVERB} (?: have\s+to | bother | be\s+(?:needing|wanting) )
    | (?: would{_NOT} | d\s+not ) \s+ like
    | did{_NOT} \s+ (?: (?:ask|tell)\s+you | mean(?=\s+to\b) )
    | no \s+ (?: need | wish | desire | intention | plans?\s+to | interest\s+in | reason\s+to | point )
    | (?: not | (?:is|are){_NOT} | no\s+longer ) \s+ {_ADVERB}
        (?: necessary | needed | required | interested | wanted )
    | (?:i|we) (?: {_A}(?:m|re) | \s+(?:am|are) ) \s+ not \s+ {_ADVERB}
        (?: looking | going\s+to(?!\s+(?:be|make\s+it)\b) | trying | asking | ready | planning
          | in\s+the\s+mood )
    | (?:i|we|you) \s+ (?:should|must|need|shall){_NOT} (?!\s+(?:have|be)\b)
    | (?<!\bi\s) (?:should|must){_NOT} \s+ be (?=\s+\w+ed\W*$)
    | (?:i|we) \s+ w(?:on{_A}t|ill\s+not) (?: \s+be(?=\s+\w+ing) | (?!\s+(?:be|make\s+it|have|get)\b) )
    | (?: forget(?:\s+about)? | skip | never\s?mind ) (?=\s+\w{{3,}}ing\s+(?:a|an|the|my)\b)
    | (?: never\s?mind(?:\s+about)? | (?<![\w\ ]{{2}}) forget\s+about ) (?=\s+(?:the|my)\b)
    | (?<![\w\ ]{{2}}) no (?= \s+\w+\s+(?:please|thanks|for\s+(?:me|us))\W*$ )
    | (?: let{_A}s | let\s+us | rather | prefer | better | decided | please
        | (?:can|could|would|will)\s+(?:you|we) ) \s+ not
    | (?:like|want|need|ask|asked|told) \s+ you \s+ (?: not\s+to | to\s+not )
    | (?:prefer|decided|want|like) \s+ to \s+ not
    | (?:prefer|rather) \s+ (?:that\s+|if\s+)? you \s+ (?:did|do){_NOT}
    | refrain\s+from | hold\s+off(?:\s+on)? | refuse\s+to | decided\s+against | under\s+no\s+circumstances?
"""
_DECLINE = rf"""
    (?: {_OPENING} (?P<command> (?:do{_NOT}|never) (?:\s+you\s+dare)? \b ) {_DOUBLE} {_REPORTS}
        (?: \s+ (?:have\s+to|need|want|bother|worry\s+about) \b {_DOUBLE} )?
      | \b (?:{_WISH}) \b {_DOUBLE} )
    (?: \s+ (?:(?:you|me)\s+)? to \b )?
"""
_SUPPOSED = r"\b(?:if|when|why|whether|unless|case|saying|says)\s+(?:\w+\s+)?$"
# The negative is only manners, or a leading "no,".
_POLITE = rf"""
    \b why \s+ (?: not | (?:do|ca){_NOT}\s+(?:you|we) )
    | \b (?:ca|could|wo|would|do)n{_A}t \s+ you (?!\s+dare)
    | \b (?: would{_NOT} | if\s+you\s+do{_NOT} ) \s+ mind | \b or\s+not \b
    | ^\W* (?:no+|nope|nah) \b (?= \s*[,.;:!-] | \s+(?:i|we|please|just|thanks)\b
                                  | \s+(?!need)\w+\s+(?:my|the|an?|it)\b )
"""
_NEGATIVE = r"""
    n['’`´]t\b
    | \b(?: not | no | never | cannot | nothing | none | unable
          | (?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|need|must|ai)nt )\b
"""
_HINT = (
    rf"{_NEGATIVE} | refrain | hold\s+off | refuse\s+to | decided\s+against | forget | skip | never\s?mind"
)
# Whoever cannot, does not know how, or did not get what was due, still wants it.
_STUCK = rf"""
    \b(?: (?:ca|can|could|wo){_NOT} | cannot | unable | should{_NOT}\s+have | no\s+(?:idea|clue|reason|option)
        | (?:\w*{_NOT} | never) \s+ (?:be\s+|been\s+)? {_ADVERB}
            (?: able | know | sure | understand | remember | forget | let | allow | mind
              | get | got | gotten | g[ai]ven? | receiv\w+ | visible )
        | (?:that|which|if) \s+ (?:i|we) (?:['’]ve|\s+\w+)? (?:{_NOT} | \s+never) )\b
"""
# A terse report with no verb of its own, such as "email not verified", is a complaint too.
_PENDING = (
    r"\b(?:yet|still)\b | ^\W* (?: (?!(?:is|was|are|were|am|im|its)\b) \w+\s+ ){0,2} not \s+ \w+ed \W*$"
)
_MOOT = r"\b(?: already | by\s+(?:mistake|accident) | mistakenly | accidentally )\b"
_KNOWN = r"""
    ^\W* i (?: \s+(?:already\s+|now\s+)?(?:know|understand) | (?:\s+am|['’]m)\s+(?:aware|clear) )\b
"""
_TROUBLE = r"""
    \b(?: stop\w* | quit\w* | fail\w* | yet | still | wait\w* | trouble | problems? | issues? | barely
        | refus\w+ | but | without | until | used\s+to | supposed | should | wrong | broken? | lost | stolen
        | missing | declined | error | strange | too | twice | before | thought | usually
        | hardly | though | however )\b
"""
_WELL = r"""
    \b(?: fine | correct(?:ly)? | the\s+right | properly | success\w* | succeeded | resolved | fixed | sorted
        | accepted | approved | completed? | finished | cleared | accurate | as\s+expected | work(?:s|ed|ing)
        | (?:went|gone|goes|came|come)\s+through | arrived | found | remembered | show(?:ed|n)\s+up )\b
"""


class Cue(NamedTuple):
    start: int
    end: int
    takes_verb: bool  # "don't book", "no need to book"; not "I don't need a table"
    needless: bool  # "no need", "not necessary"; not "I don't want"


def declines(text: str) -> list[Cue]:
    """Each place where the speaker turns something down."""
    if not re.search(_HINT, text, _FLAGS):
        return []
    plain = _masked(text, _POLITE)
    cues = []
    for match in re.finditer(_DECLINE, plain, _FLAGS):
        start = match.start("command") if match["command"] else match.start()
        if not re.search(_SUPPOSED, plain[max(0, start - 30) : start], _FLAGS):
            takes_verb = match.end("command") == match.end() or match[0].lower().endswith((" not", " to"))
            needless = re.search(r"need|necessary|have\s+to", match[0], _FLAGS) is not None
            cues.append(Cue(start, match.end(), takes_verb, needless))
    return cues


def negatives(text: str) -> list[tuple[int, int]]:
    """Each negative word, except for mere manners."""
    if not re.search(_NEGATIVE, text, _FLAGS):
        return []
    return [match.span() for match in re.finditer(_NEGATIVE, _masked(text, _POLITE), _FLAGS)]


def denials(text: str) -> list[tuple[int, int]]:
    """The negatives that could make a request needless. "Not yet" and "not correct" are complaints."""
    found = [] if re.search(_PENDING, text, _FLAGS) else negatives(_masked(text, _STUCK))
    return [(start, end) for start, end in found if not all_is_well(" ".join(text[end:].split()[:4]))]


def moot(text: str) -> tuple[int, int] | None:
    """Words that speak of a thing as done."""
    match = re.search(_MOOT, text, _FLAGS)
    return match and match.span()


def claims_to_know(text: str) -> bool:
    return re.search(_KNOWN, text, _FLAGS) is not None


def all_is_well(text: str) -> bool:
    return re.search(_WELL, text, _FLAGS) is not None


def hints_at_trouble(text: str) -> bool:
    """Whether the text is negative without a negative word, as "it stopped working" is."""
    return re.search(_TROUBLE, text, _FLAGS) is not None


def _masked(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda match: "_" * len(match[0]), text, flags=_FLAGS)
