"""The values that a caller lists for one call."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice, zip_longest

from intentrec.declare.checks import check_list, check_text
from intentrec.errors import IntentRecError
from intentrec.slots import lexicon
from intentrec.slots.lexicon import Lexicon
from intentrec.slots.schema import Kind

MOST_TEXTS = 100_000  # values and synonyms of one entity
# Indexing a list takes longer than a parse, so the latest are kept: many short ones, and a few long ones.
_SHORT, _KEPT_SHORT, _KEPT_LONG = 5_000, 128, 4

Synonyms = tuple[tuple[str, ...], ...]


class CallLists:
    """An index is found again by the whole content of its list, so no call can get another's values."""

    def __init__(self, kinds: list[Kind]) -> None:
        self._kinds = kinds
        self.entities = frozenset(kind.name for kind in kinds)
        self._short, self._long = (lru_cache(size)(self._index) for size in (_KEPT_SHORT, _KEPT_LONG))

    def lexicon(self, entity: str, listed: object) -> Lexicon:
        what = f"values[{entity!r}]"
        synonyms: Synonyms = ()
        if isinstance(listed, Mapping):
            values = tuple(islice(listed, MOST_TEXTS + 1))
            others = list(islice(listed.values(), MOST_TEXTS + 1))
            if not {list, tuple}.issuperset(map(type, others)):
                others = [check_list(texts, f"The synonyms in {what}") for texts in others]
            synonyms = tuple(map(tuple, others))
        else:
            values = tuple(check_list(listed, what))
        count = len(values) + sum(map(len, synonyms))
        if count > MOST_TEXTS:
            raise IntentRecError(
                f"{what} has more than {MOST_TEXTS:,} values and synonyms. List them in the entity instead."
            )
        try:
            return (self._short if count <= _SHORT else self._long)(entity, values, synonyms)
        except TypeError:
            # Something cannot be hashed, so it is no string, and indexing will say so.
            return self._index(entity, values, synonyms)

    def _index(self, entity: str, values: tuple[str, ...], synonyms: Synonyms) -> Lexicon:
        numbers = [
            number
            for number, kind in enumerate(self._kinds)
            if kind.name == entity and not (kind.pattern or kind.builtin)
        ]
        if not numbers:
            raise IntentRecError(
                f"values names {entity!r}, which is built in or a pattern, and lists nothing. Leave it out."
            )
        what = f"Each text in values[{entity!r}]"
        entries = sorted(
            (check_text(value, what), [check_text(text, what) for text in others])
            for value, others in zip_longest(values, synonyms, fillvalue=())
        )
        return Lexicon(lexicon.pack(dict.fromkeys(numbers, entries), self._kinds))
