"""What one stretch of text does with each intent."""

import re
from typing import NamedTuple

import numpy as np

from intentrec.encoder import views
from intentrec.encoder.network import Encoder, Features
from intentrec.intents.declared import Declared, Skeleton, literal_keys
from intentrec.intents.embedder import Embedder, Vector
from intentrec.intents.judge import ASKS, DECLINES, MENTIONS, NEVER
from intentrec.intents.scoring import Likeness, Scorer
from intentrec.intents.spelling import Speller
from intentrec.lang.clauses import REFUSAL
from intentrec.slots import SlotFiller
from intentrec.storage.artifact import Artifact
from intentrec.text import blank, normalise, sentence_key
from intentrec.turn import Turn

# All of these are log-odds.
CERTAIN = 40.0
SETTLED = 3.0
_OVERRULED = -6.0
_PER_LITERAL_WORD, _MOST_FOR_WORDING = 1.5, 6.0
_MEANINGLESS = -3.0
# A remark or a refusal may be a request after all, so its intent ranks above those that it is not about.
_MISREAD = -4.0

_INTENTS_TRIED = 3
# A text that may refuse something is only read more closely. On held-out bots, that finds more down to here.
_MAY_REFUSE = 0.05
# How far the judgement of a text with a familiar value stands for that of the text, if its own is unlisted.
_UNLISTED = 0.5
# An encoder makes little of a lone letter, and nothing of signs and emoji, yet puts them near "hi" and "ok".
_MEANINGFUL = re.compile(r"\d|[^\W_]{2}|[^\W\x00-\u052f]")
_SOCIAL = views.ACT_LOGITS.start + views.ACTS.index("social")


class Reading(NamedTuple):
    text: str
    start: int  # where it stands in the message
    features: Features
    likeness: Likeness
    odds: Vector  # as the judge gives them; minus infinity for an intent that `only` excludes
    logits: Vector  # that each intent is asked for
    top: int
    declared: bool
    refuses: bool  # whether some part of it may turn something down

    @property
    def logit(self) -> float:
        return float(self.logits[self.top])

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)

    @property
    def social(self) -> bool:
        """Whether it only greets, thanks or the like."""
        return len(self.likeness.views) > 0 and bool(self.likeness.views[_SOCIAL] > 0.5)

    def chances(self) -> Vector:
        """(outcomes, intents)"""
        powers = np.exp(self.odds.clip(max=CERTAIN))
        chances: Vector = powers / (1 + powers.sum(0))
        return chances


class Reader:
    def __init__(self, artifact: Artifact, encoder: Encoder, slots: SlotFiller) -> None:
        meta, arrays = artifact["intents"]
        self.names: list[str] = meta["names"]
        self.intents = {name: label for label, name in enumerate(self.names)}
        self.embedder, self.scorer = Embedder(arrays), Scorer(arrays)
        self.declared = Declared(artifact["declared"])
        self._encoder, self._slots = encoder, slots
        self._speller = Speller(meta["vocabulary"], encoder.knows)
        self._stand_ins: dict[str, dict[str, str]] = meta["stand_ins"]
        self._negation: bool = meta["negation"]
        self._refusing: list[int] = meta["refusing"]

    def read(self, text: str, turn: Turn, start: int = 0) -> Reading:
        clean = normalise(text)
        features = self._encoder.encode(text)
        likeness, odds = self._judge(clean, turn, features)
        key = sentence_key(text)
        owners = self.declared.labels(text, key)
        if not owners and clean != text:
            owners = self.declared.labels(clean, key := sentence_key(clean))
        if not owners and not _is_settled(odds):
            if (mended := self._speller.mend(clean)) != clean:
                likeness, odds = self._judge(mended, turn)
            if self._stand_ins and not _is_settled(odds):
                self._weigh_values(clean, features, odds, turn)
        if not _MEANINGFUL.search(text):
            _lower(odds, _MEANINGLESS)
        owners = owners or self._by_wording(text, key, features, odds, turn)
        owners = [label for label in owners if label == len(self.names) or odds[ASKS, label] > -np.inf]
        refuses = False
        if owners:
            _settle(odds, owners)
        elif self._negation and self.scorer.has_views:
            refuses = bool(likeness.views[views.REFUSES] > _MAY_REFUSE)
        elif self._negation:
            refuses = self._by_rule(clean, odds, turn)
        if not owners and (label := self.scorer.opposed(likeness)) is not None:
            _decline(odds[:, label])
        logits = _logits(odds)
        return Reading(
            text, start, features, likeness, odds, logits, int(logits.argmax()), bool(owners), refuses
        )

    def _judge(self, text: str, turn: Turn, features: Features | None = None) -> tuple[Likeness, Vector]:
        likeness = self.scorer.likeness(self.embedder(text, features or self._encoder.encode(text)))
        if turn.only is None:
            odds = self.scorer.odds(likeness)
        else:
            odds = np.full((3, len(self.names)), -np.inf, np.float32)
            if allowed := sorted(self.intents[name] for name in turn.only):
                narrowed = self.scorer.among(likeness, allowed, self.declared.twins)
                odds[:, allowed] = self.scorer.odds(narrowed, allowed)
        if not self._negation:
            odds[ASKS], odds[DECLINES] = np.logaddexp(odds[ASKS], odds[DECLINES]), -np.inf
        return likeness, odds

    def _by_rule(self, text: str, odds: Vector, turn: Turn) -> bool:
        """Whether the text holds a plain refusal, which then takes the odds, in place."""
        if not (cues := [cue.span() for cue in REFUSAL.finditer(text)]):
            return False
        # The cue is left out: "don't turn on the lights" is nearer to lights_off than to lights_on.
        rest, top = self.read(blank(text, cues), turn).logits, odds[ASKS].argmax()
        # Some intents are asked for by refusing, and then the cue is what makes the text fit.
        if top in self._refusing and rest[top] < odds[ASKS, top]:
            return False
        odds[ASKS], odds[DECLINES] = np.minimum(rest, 0) + _OVERRULED, rest
        return True

    def _weigh_values(self, text: str, features: Features, odds: Vector, turn: Turn) -> None:
        """Judge the likeliest intents again, in place, with values that their examples have.

        Any value of a slot is as good as another, however strange its words are to the encoder.
        """
        ranked = [self.names[label] for label in (-odds[ASKS]).argsort(kind="stable")[: 4 * _INTENTS_TRIED]]
        listed = self._slots.known_values(text, turn)
        tried = [name for name in ranked if name in listed or name == ranked[0]][:_INTENTS_TRIED]
        takers = tuple(name for name in listed if turn.only is None or name in turn.only)
        for name in tried:
            label, stand_ins = self.intents[name], self._stand_ins.get(name)
            if not stand_ins or odds[ASKS, label] == -np.inf:
                continue
            # An intent that has no use for these values is no rival for them.
            spans, trust, among = listed.get(name), 1.0, turn._replace(only=takers)
            if not spans:
                matches = self._slots.entities(text, features, name, turn)
                spans, trust = [(match.start, match.end, match.slot) for match in matches], _UNLISTED
                among = turn
            if spans:
                familiar = _swapped(text, spans, stand_ins)
                other = self._judge(familiar, among, features if familiar == text else None)[1]
                odds[ASKS, label] += trust * (_logits(other[:, label]) - _logits(odds[:, label])).clip(0)

    def _by_wording(self, text: str, key: str, features: Features, odds: Vector, turn: Turn) -> list[int]:
        """The intents that declare this sentence with other known values.

        With unknown values, a declared wording is still evidence, and raises its intent's odds in place.
        """
        if not (skeletons := self.declared.skeletons(key)):
            return []
        settled = _is_settled(odds)
        best: dict[int, Skeleton] = {}
        for skeleton in skeletons:
            possible = odds[ASKS, skeleton.label] > -np.inf
            if possible and len(best) < _INTENTS_TRIED and (skeleton.known or turn.values or not settled):
                best.setdefault(skeleton.label, skeleton)
        if settled and list(best) == [odds[ASKS].argmax()] and _logits(odds).max() > SETTLED:
            return []
        owners = []
        for label, skeleton in best.items():
            name, filled = self.names[label], False
            if skeleton.known or turn.values or not skeleton.open:
                matches = self._slots.entities(text, features, name, turn)
                filled = (
                    literal_keys(text, [(match.start, match.end) for match in matches]) == skeleton.literals
                )
                if filled and all(self._slots.listed(match, name, turn) for match in matches):
                    owners.append(label)
            if not settled and (filled or skeleton.open):
                odds[ASKS, label] += skeleton.weight * min(
                    _PER_LITERAL_WORD * skeleton.words, _MOST_FOR_WORDING
                )
        return owners


def _logits(odds: Vector) -> Vector:
    spoken_of = np.logaddexp(odds[DECLINES], odds[MENTIONS])
    logits: Vector = np.logaddexp(odds[ASKS], spoken_of + _MISREAD) - np.logaddexp(0, spoken_of)
    return logits


def _is_settled(odds: Vector) -> bool:
    """Whether the text is surely about some intent, be it to ask for it or not."""
    return bool(odds.max() > SETTLED)


def _swapped(text: str, spans: list[tuple[int, int, str]], values: dict[str, str]) -> str:
    swapped, done = "", 0
    for start, end, slot in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done and slot in values:
            swapped, done = swapped + text[done:start] + values[slot], end
    return swapped + text[done:]


def _settle(odds: Vector, owners: list[int]) -> None:
    """Give the whole probability to those that declare the text, in equal shares, the model breaking ties."""
    asks = odds[ASKS]
    intents = sorted((label for label in owners if label < len(asks)), key=lambda label: float(asks[label]))
    share = CERTAIN if len(owners) <= 1 else -np.log(len(owners) - 1)
    _lower(asks, _OVERRULED)
    asks[intents] = share + 1e-5 * np.arange(len(intents))
    odds[DECLINES:].clip(max=NEVER, out=odds[DECLINES:])


def _decline(odds: Vector) -> None:
    """Turn the odds that one intent is asked for into odds that it is declined, unless it is excluded."""
    if odds[ASKS] > -np.inf:
        odds[ASKS], odds[DECLINES] = min(odds[ASKS], _OVERRULED), max(odds[ASKS], odds[DECLINES], SETTLED)


def _lower(odds: Vector, ceiling: float) -> None:
    """Shift all odds, keeping their order, so that none is above the ceiling."""
    odds -= max(0.0, float(odds.max()) - ceiling)
