"""Where clauses begin and end, and whether one says anything."""

import re

_BREAK = re.compile(
    r"""
    [;!?] | [,.:](?!\d) | \s[-–—]+\s
    | \b(?: but | just | so | because | since | instead | (?<!d\ )rather
          | and(?=\s+(?:i|then|please|do|don|dont|no)\b) )\b
    | (?<=\s)(?= i\s+(?:only|just|want|need|would|can)\b | i['’]d\s | (?:can|could|would)\s+you\b )
    | (?<=\bit\s)(?= \w{4,}(?<!with)(?<!from)(?<!into)\s+(?:my|the)\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = re.compile(
    r"""
    \b(?: no | nope | nah | please | pls | thanks | thank\s+you | ok | okay | oh | hi | hey | hello | actually
        | wait | sorry | well | um | but | so | and | just | instead | now | yet | though | after\s+all
        | never\s?mind | i(?:['’]ve|\s+have)?\s+changed\s+my\s+mind )\b
    | [^\w?'’]
    """,
    re.IGNORECASE | re.VERBOSE,
)


def around(text: str, start: int, end: int) -> tuple[int, int]:
    """The clause that holds this span."""
    before = [found.end() for found in _BREAK.finditer(text, 0, start)]
    after = _BREAK.search(text, end)
    # A question mark stays with its clause.
    return before[-1] if before else 0, after.start() + (after[0] == "?") if after else len(text)


def split(text: str) -> list[str]:
    return [said for part in _BREAK.split(text) if (said := substance(part))]


def is_vague(text: str) -> bool:
    """Whether the text only points at something, as "that" does."""
    return (
        re.fullmatch(r"(?i)(?:(?:to|do|it|that|this|one|any|more|anymore|right|of)\b\s*)*", substance(text))
        is not None
    )


def substance(text: str) -> str:
    """The text without greetings, manners and joining words. Empty if nothing else is said."""
    return " ".join(_FILLER.sub(" ", text).split()).lstrip("?'’ ")
