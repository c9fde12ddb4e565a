"""What the rules for slots and dialogue know of English. Other languages go without these rules."""

import re

from intentrec.text import EMOJI

# No value is made of these alone, unless the author says so.
FUNCTION_WORDS = frozenset(
    """
    a about after again all also am an and any anybody anyone anything anywhere are as at be because been
    before both but by can could d did do does doing don down else ever everyone everything for from get
    had has have he hello her here hers hey hi him his hmm how i if in instead into is isn it its just let ll
    m maybe me might mine more much must my myself no nobody none nope nor not nothing now nowhere of off
    oh ok okay on once one only onto or other our ours out over please pls re really s shall she should so
    some somebody someone something somewhere sorry sure t than thank thanks that the their them then there
    these they this those to too uh um up us ve very was we well were what whatever when where which who whom
    why with without would yeah yep yes yet you your
    """.split()  # noqa: SIM905
)

ARTICLES = frozenset(["a", "an", "the", "my"])
PREPOSITIONS = frozenset(
    """
    about after around at before between by called for from in into named near of on onto over since till to
    under until via with without
    """.split()  # noqa: SIM905
)
NO, OR, POSSESSIVE = "no", "or", ["'", "s"]
# After a value: what refuses it, and what carries a list on.
FREE_OF, LIST_GOES_ON = ["-", "free"], ([","], ["or"], ["nor"], ["and"])

# Names that are everyday words too.
_HOMOGRAPHS = frozenset(
    """
    amber apple april art august bar bath best bill bob boots buffalo carol chad chase china christian cork
    dawn deal derby drew earl faith frank gap gene grace grant guy hazel holly home hope hull iris ivy jack
    jersey joy june march mark max may miles mobile next nice nick normal orange page pat penny phoenix ray
    reading rich rob rose ruby sale sandy shell sky split square sue summer surprise target tours turkey wells
    will
    """.split()  # noqa: SIM905
)

# The patterns below read folded words with a space after each, so "don't" is "don ' t ".
_NOT = r"(?:not|never|(?:do|does|ca|wo)n ' t|dont|doesnt|cant|cannot)"
_BETWEEN = r"(?:(?:a|an|the|any|more|extra|some|added|my|of|to|from|in|on|at|for|with|by|via) ){0,3}"
REFUSAL = re.compile(
    r"(?<!\S)(?:not|without|w / o|except|excluding|minus|sans|neither|nor|instead of|rather than|"
    r"other than|apart from|(?:any|every)\w* but|hold the|skip the|leave (?:out|off)|allergic to) "
    rf"{_BETWEEN}$|(?<!\S)no (?:more |extra |added )?$"
)
# These can decline the whole request just as well: "I don't want a large pizza".
DISLIKE = re.compile(
    rf"(?<!\S)(?:{_NOT} (?:really )?(?:want|like|need|eat|add|put|include|use)|hate|avoid) {_BETWEEN}$"
)
# These take a value out only in a follow-up. Elsewhere they are what the request is about.
REMOVAL = re.compile(rf"(?<!\S)(?:remove|drop|lose|forget|scrap|take (?:off|out|away)) {_BETWEEN}$")
NO_REFUSAL = re.compile(rf"(?<!\S)(?:why not|if not|or not|no no|{_NOT} (?:forget|remove|skip)) {_BETWEEN}$")
LIST_JOINT = re.compile(r"(?:, )?(?:(?:or|nor|and|&|/) )?(?:(?:any|the) )?")
NEXT_ITEM = re.compile(rf"(?:(?:[,;&]|and|then|also|plus|as well as) )+(?:(?:one|another) )?{_BETWEEN}")

CORRECTION = re.compile(
    r"^(?:no|nope|nah|not|sorry|oops|wait) |"
    r"(?<!\S)(?:actually|instead|rather|i meant?|i said|make (?:it|that)|change|switch|should be) "
)
ADDITION = re.compile(r"(?<!\S)(?:also|add|too|as well|plus|extra) |^and ")
# These speak of the request before: "yes, go on and book", "cancel it please".
AGREEMENT = re.compile(r"(?:yes|yeah|yep|yup|sure|correct|go ahead) ")
POINTING = re.compile(
    r"(?<!\S)(?:it|that|them|(?:that|this) one) (?:(?:[^\w\s]|please|now|then|for me|thanks) )*$"
)
# "Change it to Oslo" names no destination.
CHANGE_CUE = "change to"
CHANGE_TO = re.compile(r"(?<!\S)(?:change|switch|move|set|update|correct) (?:(?!to )\S+ ){0,3}to $")

# What stands round a bare answer.
LEAD_IN = re.compile(
    r"(?:(?:[^\w\s]|no|nope|nah|yes|yeah|yep|ok|okay|sure|oh|um+|uh+|hm+|well|sorry|oops|wait|actually|"
    r"maybe|probably|just|please|and|also|add|plus|how about|what about|i (?:meant?|said|think|guess)|"
    r"(?:it|that) (?:is|' s|was|' ll be|will be|would be|should be)|its|this is|i (?:am|' m)|im|"
    r"(?:i|we) (?:want|prefer|(?:' d|would) (?:like|prefer)|(?:' ll|will) (?:have|take|go with))|"
    r"(?:(?:can|could) you )?(?:make (?:it|that)|(?:change|switch) (?:(?!to )\w+ ){0,3}to|call (?:it|me))|"
    r"let ' s (?:say|do|go with)|(?:my|the|his|her) (?:\w+ ){1,2}(?:is|' s)) )*"
)
LEAD_OUT = re.compile(
    rf"(?<!\S)(?:(?:[.,;:!?{EMOJI}]|please|pls|thanks|thank you|instead|then|too|as well|actually|"
    r"i (?:think|guess)|(?:is|would be|sounds) (?:fine|good|great)) )*$"
)
GIVING_UP = re.compile(
    r"(?:never ?mind|forget (?:it|that|about it)|(?:i (?:' m |am )?)?not sure(?: yet)?|"
    r"(?:i have )?(?:no )?idea|"
    r"dunno|(?:i )?(?:don ' t|dont|do not) know|(?:cancel|stop|quit|help|skip)(?: (?:it|that|this|me))?|"
    r"bye|goodbye|go back|start over) "
)
# A whole clause is no bare answer, unless the slot takes prose.
CLAUSE = re.compile(r"(?:what|who|why|how|when|where|which|can|could|do|does|did|is|are|i|you|tell me) ")
VERBS = frozenset(["is", "are", "was", "were", "has", "have", "does", "did"])
QUESTION = re.compile(r"(?:what|who|why|how|when|where|which) (?!about )")
# A text of values and these words asks for nothing new.
LINKING_WORDS = frozenset(
    """
    a add also an and any around at but by drop extra for from hold in instead just more no not of on one or
    please remove some the to us with without
    """.split()  # noqa: SIM905
)


def may_be_a_word(typed: list[str], value: object) -> bool:
    """Whether a listed name, typed without its capital, is as likely to be the everyday word."""
    return len(typed) == 1 and typed[0] in _HOMOGRAPHS and value == typed[0].title()


def singular(word: str) -> str:
    """Enough to make "room" and "rooms" one."""
    return word.removesuffix("s")
