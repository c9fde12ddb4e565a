"""Which intent a text is about, and how surely."""

import re
from typing import NamedTuple

import numpy as np

from intentrec.encoder.network import Encoder, Features
from intentrec.english import mood
from intentrec.intents.declared import Declared, Skeleton, literal_keys
from intentrec.intents.embedder import Embedder, Vector
from intentrec.intents.scoring import Evidence, Scorer
from intentrec.result import Decision
from intentrec.slots import SlotFiller
from intentrec.storage.artifact import Artifact
from intentrec.text import sentence_key
from intentrec.turn import Turn

# All of these are log-odds.
CERTAIN = 40.0
_OVERRULED = -6.0
_SETTLED = 3.0
_FOR_STATING = 3.5
_PER_LITERAL_WORD, _MOST_FOR_WORDING = 1.5, 6.0
_MEANINGLESS = -3.0
_SKELETONS_TRIED = 3

# An encoder makes little of a lone letter, and nothing of signs and emoji, yet puts them near "hi" and "ok".
_MEANINGFUL = re.compile(r"\d|[^\W_]{2}|[^\W\x00-\u052f]")


class Reading(NamedTuple):
    """A text, scored as if it held no negation."""

    text: str
    features: Features
    evidence: Evidence
    logits: Vector  # minus infinity for an intent that `only` excludes
    top: int
    declared: bool

    @property
    def logit(self) -> float:
        return float(self.logits[self.top])


class Decider:
    def __init__(self, artifact: Artifact, encoder: Encoder, slots: SlotFiller) -> None:
        section = artifact["intents"]
        self.names: list[str] = section.meta["names"]
        self.intents = {name: label for label, name in enumerate(self.names)}
        self.embedder, self.scorer = Embedder(section.arrays), Scorer(section)
        self.declared = Declared(artifact["declared"])
        self._encoder, self._slots = encoder, slots
        self._asking = np.array(section.meta["asking"], np.intp)
        self._names = np.array(self.names, object)

    def read(self, text: str, turn: Turn) -> Reading:
        features = self._encoder.encode(text)
        evidence = self.scorer.evidence(self.embedder(text, features))
        if turn.only is None:
            logits = self.scorer.logits(evidence)
        else:
            allowed = sorted(self.intents[name] for name in turn.only)
            logits = np.full(len(self.names), -np.inf, np.float32)
            logits[allowed] = self.scorer.among(evidence, allowed, self.declared.twins)
        if len(self._asking) and mood.is_statement(text):
            logits[self._asking] = logits[self._asking].clip(max=_SETTLED) - _FOR_STATING
        if not _MEANINGFUL.search(text):
            _lower(logits, _MEANINGLESS)
        key = sentence_key(text)
        owners = self.declared.labels(text, key) or self._by_wording(text, key, features, logits, turn)
        owners = [label for label in owners if label == len(self.names) or logits[label] > -np.inf]
        if owners:
            _settle(logits, owners)
        return Reading(text, features, evidence, logits, int(logits.argmax()), bool(owners))

    def decide(self, reading: Reading, turn: Turn) -> Decision:
        count = len(self.names) if turn.only is None else len(turn.only)
        order = (-reading.logits).argsort(kind="stable")[:count]
        scores = 1 / (1 + np.exp(-reading.logits[order].clip(-CERTAIN, CERTAIN), dtype=np.float64))
        ranking = list(zip(self._names[order].tolist(), scores.tolist(), strict=True))
        name, confidence = ranking[0] if ranking else (None, 0.0)
        return Decision(name if confidence >= turn.threshold else None, confidence, ranking, None)

    def _by_wording(self, text: str, key: str, features: Features, logits: Vector, turn: Turn) -> list[int]:
        """The intents that declare this sentence with other known values.

        With unknown values, a declared wording is still evidence, and raises its intent's logit in place.
        """
        top = int(logits.argmax())
        settled = logits[top] > _SETTLED
        if settled and not self.declared.has_known_values:
            return []
        best: dict[int, Skeleton] = {}
        for skeleton in self.declared.skeletons(key):
            if (
                logits[skeleton.label] > -np.inf
                and len(best) < _SKELETONS_TRIED
                and (skeleton.known or not settled)
            ):
                best.setdefault(skeleton.label, skeleton)
        if settled and list(best) == [top]:
            return []
        owners = []
        for label, skeleton in best.items():
            name, filled = self.names[label], False
            if skeleton.known or not skeleton.open:
                matches = self._slots.entities(text, features, name, turn)
                filled = (
                    literal_keys(text, [(match.start, match.end) for match in matches]) == skeleton.literals
                )
                if filled and all(self._slots.listed(match, name) for match in matches):
                    owners.append(label)
            if not settled and (filled or skeleton.open):
                logits[label] += skeleton.weight * min(_PER_LITERAL_WORD * skeleton.words, _MOST_FOR_WORDING)
        return owners


def _settle(logits: Vector, owners: list[int]) -> None:
    """Give the whole probability to those that declare the text, in equal shares, the model breaking ties."""
    intents = sorted(
        (label for label in owners if label < len(logits)), key=lambda label: float(logits[label])
    )
    share = CERTAIN if len(owners) <= 1 else -np.log(len(owners) - 1)
    _lower(logits, _OVERRULED)
    logits[intents] = share + 1e-5 * np.arange(len(intents))


def _lower(logits: Vector, ceiling: float) -> None:
    """Shift all logits, keeping their order, so that none is above the ceiling."""
    logits -= max(0.0, float(logits.max()) - ceiling)
