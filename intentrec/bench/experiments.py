"""From a corpus and a protocol to rows of results."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from intentrec import progress
from intentrec.bench import protocols
from intentrec.bench.corpora import Corpus
from intentrec.bench.protocols import HELD_OUT, Split, System
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.formats import Row

Record = dict[str, Any]

_MOST_ROUNDS = 100


@dataclass(frozen=True)
class Plan:
    protocol: str | None = None  # None is `full` for a corpus with a test split, else `folds`
    domains: Sequence[str] = ()
    sizes: Sequence[int] = range(3, 21)
    seeds: int = 1
    rounds: int | None = None
    train: Sequence[str] = ()
    test: Sequence[str] = ()
    threshold: float = 0.5


class _Task(NamedTuple):
    labels: Record
    splits: Callable[[], Iterable[Split]]


def run(corpora: Sequence[Corpus], systems: Mapping[str, System], plan: Plan) -> Iterator[Record]:
    """One summary for each system on each task. Every system gets the same splits."""
    tasks = [task for corpus in corpora for task in _tasks(corpus, plan)]
    for name, system in systems.items():
        for labels, splits in tasks:
            progress.announce(f"Running {', '.join(map(str, [name, *labels.values()]))}")
            runs = (protocols.run(system, split, plan.threshold) for split in islice(splits(), plan.rounds))
            kept = protocols.until_settled(runs) if labels["protocol"] == "sampling" else runs
            yield {"system": name, **labels, **protocols.summarize(list(kept))}


def _tasks(corpus: Corpus, plan: Plan) -> Iterator[_Task]:
    tested = plan.test or [split for split in corpus.splits if split == "test"]
    protocol = plan.protocol or ("full" if tested else "folds")
    if protocol == "full" and not tested:
        raise IntentRecError(f"{corpus.name} has no test split. Choose another --protocol, such as folds.")
    train, test = corpus.rows(plan.train or ["train"]), corpus.rows(tested)
    for domain in _domains(plan.domains, train, corpus.name):
        labels = {"corpus": corpus.name, "protocol": protocol} | ({"domain": domain} if domain else {})
        split = Split(_within(domain, train), _within(domain, test))
        if tested and not split.test:
            raise IntentRecError(
                f"No test sentence of {corpus.name} has the domain {domain!r}. Choose another."
            )
        pool = [*split.train, *split.test]
        if protocol == "folds":
            yield _Task(labels, partial(_folds, pool, plan.seeds))
        elif protocol == "sampling":
            pool = _large_intents(pool, max(plan.sizes))
            for size in plan.sizes:
                yield _Task(labels | {"examples": size}, partial(_samples, pool, size, plan.rounds))
        elif protocol == "full":
            yield _Task(labels, partial(list, [split]))
        else:
            size = int(protocol.partition("-")[0])
            names = [] if plan.train else [name for name in corpus.splits if name == f"train_{size}"]
            yield _Task(labels, partial(_shots, split, _within(domain, corpus.rows(names)), size, plan.seeds))


def _folds(rows: Sequence[Row], seeds: int) -> Iterator[Split]:
    for seed in range(seeds):
        yield from protocols.folds(rows, seed)


def _samples(rows: Sequence[Row], size: int, rounds: int | None) -> Iterator[Split]:
    return islice(protocols.samples(rows, size), rounds or _MOST_ROUNDS)


def _shots(split: Split, standard: Sequence[Row], size: int, seeds: int) -> Iterator[Split]:
    """The first draw is the corpus's own, where it has one. With no test split, the rest is tested."""
    for seed in range(seeds):
        train = standard if standard and not seed else protocols.shots(split.train, size, seed)
        if not (test := split.test or protocols.without(split.train, train)):
            raise IntentRecError(
                f"Training on {size} sentences an intent leaves none to test. "
                "Score a small bot with `intentrec test`."
            )
        yield Split(train, test)


def _large_intents(rows: Sequence[Row], size: int) -> list[Row]:
    """The same intents at every size, so that the points of a curve can be compared."""
    groups = protocols.by_intent(row for row in rows if row.intent is not None)
    small = [str(name) for name, group in groups.items() if len(group) < HELD_OUT + size]
    need = f"Sampling {size} and holding out {HELD_OUT} takes {HELD_OUT + size} different sentences an intent"
    if len(small) == len(groups):
        raise IntentRecError(f"{need}, and no intent has so many. Lower --sizes, or use --protocol folds.")
    if small:
        warnings.warn(f"{need}, so these are left out: {', '.join(small)}.", IntentRecWarning, stacklevel=2)
    return [row for group in groups.values() if len(group) >= HELD_OUT + size for row in group]


def _domains(asked: Sequence[str], rows: Sequence[Row], corpus: str) -> list[str]:
    known = sorted({_domain(row) for row in rows} - {""})
    for name in (name for domain in asked for name in domain.split("+")):
        if name not in known and not (known and name in ("each", "all") and name in asked):
            has = f"Choose from: each, all, {', '.join(known)}." if known else "Its rows need a `domain` key."
            raise IntentRecError(f"{corpus} has no domain {name!r}. {has}")
    return [name for domain in asked for name in (known if domain == "each" else [domain])] or [""]


def _within(domain: str, rows: Sequence[Row]) -> Sequence[Row]:
    return rows if domain in ("", "all") else [row for row in rows if _domain(row) in domain.split("+")]


def _domain(row: Row) -> str:
    return next((str(value) for key, value in row.extra.items() if key.lower() == "domain" and value), "")
