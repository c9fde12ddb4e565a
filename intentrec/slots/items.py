"""One request for several items: "a large latte and a small mocha"."""

from dataclasses import replace
from itertools import pairwise

from intentrec.lang.clauses import JOINT
from intentrec.result import EntityMatch, Result
from intentrec.slots import english, form
from intentrec.slots.schema import Role
from intentrec.slots.words import Words


def split(result: Result, roles: list[Role], in_english: bool) -> list[Result]:
    """A result for each item, if the text joins several that each give a slot its one value."""
    single = {role.name for role in roles if not role.many}
    if form.fill(roles, result.entities)[0] != result.slots:
        return [result]  # it continues an earlier turn
    pieces, worded = [result.entities[:1]], False
    for before, match in pairwise(result.entities):
        between = result.text[before.end : match.start]
        joints = list(JOINT.finditer(between))
        if joints and _opens_an_item(joints[-1][0], between[joints[-1].end() :], in_english):
            pieces.append([])
            worded = worded or joints[-1][0].strip() != ","
        pieces[-1].append(match)
    items: list[list[EntityMatch]] = [pieces[0]]
    for piece in pieces[1:]:
        if single & _filled(items[-1]) & _filled(piece):
            items.append([])
        items[-1] += piece
    # Commas alone may set off a second thought.
    if len(items) < 2 or not worded:
        return [result]
    filled = (form.fill(roles, matches) for matches in items)
    return [
        replace(result, slots=slots, entities=matches, missing=missing)
        for matches, (slots, missing) in zip(items, filled, strict=True)
    ]


def _opens_an_item(joint: str, lead: str, in_english: bool) -> bool:
    """Whether only an article or a preposition stands between the joint and the next value."""
    if not in_english:
        return len(lead.split()) < 2
    return bool(english.NEXT_ITEM.fullmatch(Words(f"{joint} {lead}").phrase()))


def _filled(matches: list[EntityMatch]) -> set[str]:
    return {match.slot for match in matches if not match.negated}
