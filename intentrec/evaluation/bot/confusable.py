"""Examples that look mislabelled, and intents that overlap."""

from collections import Counter
from collections.abc import Iterator, Sequence

from intentrec.encoder.network import Encoder
from intentrec.evaluation.bot.advice import Advice
from intentrec.evaluation.bot.declared import Declaration
from intentrec.evaluation.bot.rivals import Rival, rivals
from intentrec.formats import Row
from intentrec.text import sentence_key

# Chosen with wrong labels planted in public training sets. The smaller margin needs the model to agree.
_CLEAR_MARGIN, _LIKELY_MARGIN = 0.25, 0.15

# Two intents overlap when this many of their sentences, and this share, go to the other.
_OVERLAP_COUNT, _OVERLAP_SHARE = 3, 0.2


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
    overlaps = _overlaps(
        [rival for rival in near if told.isdisjoint([_key(rival.row), _key(rival.nearest)])],
        [(row.intent, top) for row, top in tested if _key(row) not in told],
    )
    for rival in sorted(wrong, key=lambda rival: -rival.margin):
        if _pair(rival) not in overlaps:
            yield _relabel(rival)
    yield from overlaps.values()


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


def _overlaps(near: Sequence[Rival], answers: list[tuple[str | None, str | None]]) -> dict[Pair, Advice]:
    """Pairs that the model mixes up, or whose examples lie among each other; the worst first."""
    mixed = _crossings(answers)
    mingled = _crossings([(r.row.intent, (r.nearest if r.margin > 0 else r.row).intent) for r in near])
    closest = {_pair(rival): rival for rival in sorted(near, key=lambda rival: rival.similarity)}
    found = {}
    for pair, (crossed, total) in sorted(
        (mingled | mixed).items(), key=lambda item: -item[1][0] / item[1][1]
    ):
        if pair in closest:
            row, other = closest[pair].row, closest[pair].nearest
            how = "tested sentences went to" if pair in mixed else "examples are more like"
            found[pair] = Advice(
                "overlap",
                row.origin,
                f"{row.intent} and {other.intent} overlap: {crossed} of {total} {how} the other. "
                f"The closest examples are {row.text!r} here and {other.text!r} at {other.origin}. "
                "Merge the two and tell them apart with a slot, or reword such examples.",
            )
    return found


def _crossings(pairs: list[tuple[str | None, str | None]]) -> dict[Pair, tuple[int, int]]:
    sizes = Counter(label for label, _ in pairs)
    crossed = Counter(frozenset(pair) for pair in pairs if pair[0] != pair[1] and None not in pair)
    counts = {pair: (count, sum(sizes[name] for name in pair)) for pair, count in crossed.items()}
    return {
        pair: (n, total)
        for pair, (n, total) in counts.items()
        if n >= max(_OVERLAP_COUNT, _OVERLAP_SHARE * total)
    }
