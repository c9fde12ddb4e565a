"""What a trained model remembers of its entities and slots."""

from typing import Any, NamedTuple


class Kind(NamedTuple):
    """An entity, without its values."""

    name: str
    open: bool  # accepts values that only the tagger found
    fuzzy: bool
    pattern: str | None
    builtin: str | None
    prefer: str
    countable: bool = False  # its values are no proper names, even if they have capitals
    case_sensitive: bool = False


class Role(NamedTuple):
    """A slot of one intent."""

    name: str
    kind: int
    label: int  # the tagger's row; intents that share a slot share what is learnt about it
    required: bool
    default: Any  # as `dump_default` gives it
    many: bool
    negatable: bool
    free: bool  # almost any words can be its value, as with a title
    prose: bool  # even a whole sentence, as with a message
    cues: list[str]  # the words that announce it in the examples
    shown: bool = True  # whether some example has it
    hears_unlisted: bool = False  # it is closed, but the tagger has learnt to notice values beyond its list
    takes_bounds: bool = True  # its examples show that it is the edge of a time: "by {deadline}"


class Schema(NamedTuple):
    language: str
    kinds: list[Kind]
    roles: dict[str, list[Role]]  # of each intent that has slots, in the order of the tagger's rows
    gain: float = 6.0  # the log odds that a listed, pattern or built-in match gains
    doubt: float = 0.0  # how much less a number gains
    few_examples: bool = False  # with many, the tagger knows the bot's roles better than the checker does

    @classmethod
    def restore(cls, stored: list[Any]) -> "Schema":
        language, kinds, roles, *rest = stored
        return cls(
            language,
            [Kind(*kind) for kind in kinds],
            {intent: [Role(*role) for role in slots] for intent, slots in roles.items()},
            *rest,
        )
