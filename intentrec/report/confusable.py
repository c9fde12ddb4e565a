"""Examples that look mislabelled, and intents that overlap."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from intentrec.encoder.network import Encoder
from intentrec.formats import Row
from intentrec.report.advice import Advice
from intentrec.report.cross_validation import Declaration
from intentrec.report.rivals import Rival, rivals, unit_vectors
from intentrec.text import sentence_key

# Chosen with wrong labels planted in public training sets. The smaller margin needs the model to agree.
_CLEAR_MARGIN, _LIKELY_MARGIN = 0.25, 0.15

# Two intents overlap when this many of their sentences, and this share, go to the other.
_OVERLAP_COUNT, _OVERLAP_SHARE = 3, 0.2
# A rule that gets this share of two intents' examples wrong does hardly better than a coin.
_INSEPARABLE = 0.4
_PROBED, _RIDGE = 400, 0.05

Pair = frozenset[str | None]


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
    near = list(rivals(list({_key(row): row for row in firsts if owners[_key(row)] == 1}.values()), encoder))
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
    rows = rows[:: 1 + len(rows) // _PROBED]
    vectors, signs = (
        unit_vectors(rows, encoder),
        np.array([row.intent == rows[0].intent for row in rows]) * 2 - 1,
    )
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
