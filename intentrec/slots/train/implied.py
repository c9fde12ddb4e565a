"""Sentences that an intent's name and description imply, for the slots that its examples do not show.

Without them the tagger sees such a slot only as a bare answer, and takes a whole request for its value.
"""

from dataclasses import replace

from intentrec.declare.sentence import join
from intentrec.declare.spec import Gap, Group, IntentSpec, SlotSpec
from intentrec.lang.clauses import SENTENCE_END
from intentrec.lang.en import roles
from intentrec.slots.train.values import Supply
from intentrec.text import spoken


def with_implied(intent: IntentSpec, supplies: dict[str, Supply], english: bool) -> IntentSpec:
    if not (unshown := intent.implied_slots()):
        return intent
    name = spoken(intent.name)
    stems = [name, *filter(None, SENTENCE_END.split(intent.description or "")[:1])]
    stems = [stem.rstrip(".").lower() for stem in stems]
    groups: list[Group] = [((stem,),) for stem in stems]
    named = {slot.name: _named_cues(slot) if english else [] for slot in intent.slots}
    taken = {cue for cues in named.values() for cue in cues}
    for slot in unshown:
        supply, gap = supplies[slot.name], Gap(slot.name)
        alike = [s for s in intent.slots if _kind(s, supplies[s.name]) == _kind(slot, supply)]
        cues, openings = named[slot.name], []
        # Where two slots take the same values, a guessed cue would swap them.
        if len(alike) == 1 and english:
            cues = cues + [
                c for c in roles.BY_FAMILY.get(supply.family or "", roles.OTHERWISE) if c not in taken
            ]
            if slot.required and supply.family not in ("place", "text") and not slot.entity.builtin:
                openings = [name.split()[0], name]
        openings += [f"{stem} {cue}" for stem in stems for cue in cues or [spoken(slot.name)]]
        groups.append(tuple(join([opening, gap]) for opening in openings))
    return replace(intent, groups=(*intent.groups, *groups))


def _named_cues(slot: SlotSpec) -> list[str]:
    """`from_city`, `origin` and "the city to fly from" all say "from"."""
    for words in (spoken(slot.name).split(), spoken(slot.description or "").split()[-1:]):
        if cues := [cue for cue, names in roles.BY_NAME.items() if set(words) & set(names)]:
            return cues
    return []


def _kind(slot: SlotSpec, supply: Supply) -> object:
    return supply.family or slot.entity.builtin or slot.entity.pattern or slot.entity.values
