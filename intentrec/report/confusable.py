"""Examples that look mislabelled, and intents that overlap."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.declare.pools import sample
from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.network import Encoder
from intentrec.formats import Row
from intentrec.report.advice import Advice
from intentrec.report.cross_validation import Declaration
from intentrec.text import sentence_key

# Chosen with wrong labels planted in public training sets. The smaller margin needs the model to agree.
_CLEAR_MARGIN, _LIKELY_MARGIN = 0.25, 0.15

# Two intents overlap when this many of their sentences, and this share, go to the other.
_OVERLAP_COUNT, _OVERLAP_SHARE = 3, 0.2
# A rule that gets this share of two intents' examples wrong does hardly better than a coin.
_INSEPARABLE = 0.4
_PROBED, _RIDGE = 400, 0.05

Pair = frozenset[str | None]

# Each example is compared with at most this many of an intent, so the work grows in step with the bot.
_COMPARED = 100
_CHUNK = 512


class Rival(NamedTuple):
    """An example, and the other intent whose examples it is most like."""

    row: Row
    nearest: Row  # the closest example of the other intent
    similarity: float
    margin: float  # how much more like that intent it is than like the rest of its own


def confusable(
    declared: Sequence[Declaration],
    encoder: Encoder,
    tested: Sequence[tuple[Row, str | None]],
    *,
    held_out: bool,
) -> Iterator[Advice]:
    """`tested` pairs each test sentence with its best intent; `held_out` says that these are the examples.

    Each fault is told once. A duplicate is not also mislabelled, and neither makes an overlap.
    """
    firsts = [declaration.rows[0] for declaration in declared if declaration.intent is not None]
    owners = Counter(key for key, _ in {(_key(row), row.intent) for row in firsts})
    near = list(_rivals(list({_key(row): row for row in firsts if owners[_key(row)] == 1}.values()), encoder))
    tops = {_key(row): top for row, top in tested if held_out}
    wrong = [rival for rival in near if _is_doubtful(rival, tops.get(_key(rival.row)))]
    told = {_key(rival.row) for rival in wrong} | {key for key, count in owners.items() if count > 1}
    near = [rival for rival in near if told.isdisjoint([_key(rival.row), _key(rival.nearest)])]
    mixed = _crossings([(row.intent, top) for row, top in tested if _key(row) not in told])
    mingled = _crossings([(r.row.intent, (r.nearest if r.margin > 0 else r.row).intent) for r in near])
    closest = {_pair(rival): rival for rival in sorted(near, key=lambda rival: rival.similarity)}
    close = {pair: counts for pair, counts in (mingled | mixed).items() if pair in closest}
    for rival in sorted(wrong, key=lambda rival: -rival.margin):
        if _pair(rival) not in close:
            yield _relabel(rival)
    for pair, (crossed, total) in sorted(close.items(), key=lambda item: -item[1][0] / item[1][1]):
        error = _error([row for row in firsts if row.intent in pair and _key(row) not in told], encoder)
        if pair in mixed or error >= _OVERLAP_SHARE:
            how = "tested sentences went to" if pair in mixed else "examples are more like"
            yield _overlap(closest[pair], f"{crossed} of {total} {how} the other", error >= _INSEPARABLE)


def _key(row: Row) -> str:
    return sentence_key(row.text)


def _pair(rival: Rival) -> Pair:
    return frozenset([rival.row.intent, rival.nearest.intent])


def _is_doubtful(rival: Rival, top: str | None) -> bool:
    margin = _LIKELY_MARGIN if top == rival.nearest.intent else _CLEAR_MARGIN
    return top != rival.row.intent and rival.margin > margin


def _relabel(rival: Rival) -> Advice:
    row, other = rival.row, rival.nearest
    return Advice(
        "mislabelled",
        row.origin,
        f"{row.text!r} looks mislabelled: it is under {row.intent}, but reads like {other.intent} "
        f"({other.text!r} at {other.origin}). "
        f"Move it or, if it is right, give {row.intent} more examples like it.",
    )


def _overlap(closest: Rival, evidence: str, inseparable: bool) -> Advice:
    row, other = closest.row, closest.nearest
    step = (
        "Nothing in their examples tells them apart. If they ask for the same, merge them; else reword."
        if inseparable
        else "They do differ, so give each more examples that show how."
    )
    return Advice(
        "overlap",
        row.origin,
        f"{row.intent} and {other.intent} overlap: {evidence}. "
        f"The closest examples are {row.text!r} here and {other.text!r} at {other.origin}. {step}",
    )


def _error(rows: Sequence[Row], encoder: Encoder) -> float:
    """The share of two intents' examples that a linear rule, fitted to the others, gets wrong.

    Nearness cannot tell opposites from synonyms: "volume up" is nearest to "volume down". But opposites all
    differ in one direction, which the rule finds.
    """
    rows = [rows[index] for index in _sampled(rows, range(len(rows)), _PROBED)]
    vectors = _unit_vectors(rows, encoder)
    signs = np.array([row.intent == rows[0].intent for row in rows]) * 2 - 1
    inverse = np.linalg.inv(vectors @ vectors.T + _RIDGE * np.eye(len(rows)))
    wrong = (signs - inverse @ signs / inverse.diagonal()) * signs < 0
    # Each intent counts alike, or always guessing the larger would pass for a rule.
    return float(np.mean([wrong[signs == sign].mean() for sign in set(signs)]))


def _crossings(pairs: list[tuple[str | None, str | None]]) -> dict[Pair, tuple[int, int]]:
    sizes = Counter(label for label, _ in pairs)
    crossed = Counter(frozenset(pair) for pair in pairs if pair[0] != pair[1] and None not in pair)
    counts = {pair: (count, sum(sizes[name] for name in pair)) for pair, count in crossed.items()}
    return {
        pair: (n, total)
        for pair, (n, total) in counts.items()
        if n >= max(_OVERLAP_COUNT, _OVERLAP_SHARE * total)
    }


def _sampled(rows: Sequence[Row], indices: Iterable[int], size: int) -> list[int]:
    by_text = {rows[index].text: index for index in indices}
    return [by_text[text] for text in sample(by_text, size)]


def _unit_vectors(rows: Sequence[Row], encoder: Encoder) -> NDArray[np.float32]:
    features = CachedEncoder(encoder).stream([row.text for row in rows])
    vectors = np.array([found.layers[:, -1].mean(axis=0, dtype=np.float32) for found in features])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def _rivals(rows: Sequence[Row], encoder: Encoder) -> Iterator[Rival]:
    """Likeness to an intent is the mean cosine to its two closest examples. It takes three to judge."""
    members: dict[str | None, list[int]] = {}
    for index, row in enumerate(rows):
        members.setdefault(row.intent, []).append(index)
    if len(members) < 2:
        return
    vectors = _unit_vectors(rows, encoder)
    compared = [np.array(_sampled(rows, own, _COMPARED)) for own in members.values()]
    position = {intent: k for k, intent in enumerate(members)}
    for start in range(0, len(rows), _CHUNK):
        chunk = np.arange(start, min(start + _CHUNK, len(rows)))
        likeness = np.stack([_likeness(vectors, chunk, others) for others in compared], axis=1)
        for index, scores in enumerate(likeness, start):
            row = rows[index]
            if len(members[row.intent]) >= 3:
                own, scores[position[row.intent]] = scores[position[row.intent]], -np.inf
                others = compared[scores.argmax()]
                cosines = vectors[others] @ vectors[index]
                yield Rival(
                    row, rows[others[cosines.argmax()]], float(cosines.max()), float(scores.max() - own)
                )


def _likeness(
    vectors: NDArray[np.float32], chunk: NDArray[np.intp], others: NDArray[np.intp]
) -> NDArray[np.float32]:
    cosines = np.where(chunk[:, None] == others, -1, vectors[chunk] @ vectors[others].T)
    closest: NDArray[np.float32] = np.sort(cosines, axis=1)[:, -2:].mean(axis=1)
    return closest
