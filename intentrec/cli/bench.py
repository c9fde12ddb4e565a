"""`intentrec bench`: the theses' experiments on a corpus."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from intentrec.bench.protocols import System

# Garg's conditions (4.2.2), as (similar sentences, dissimilar sentences).
_DATA = {
    "original": (False, False),
    "similar": (True, False),
    "dissimilar": (False, True),
    "both": (True, True),
}


def _numbers(_context: click.Context, option: click.Parameter, text: str) -> list[int]:
    ranges = [re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part.strip()) for part in text.split(",")]
    numbers = sorted({n for m in ranges if m for n in range(int(m[1]), int(m[2] or m[1]) + 1)})
    if not all(ranges) or not numbers or (option.name == "sizes" and not numbers[0]):
        raise click.BadParameter(f"{text!r} is no list of counts, such as 3,5,10 or 3-20.")
    return numbers


def experiment_options(function: Callable[..., None]) -> Callable[..., None]:
    """What to run any system on. The function passes these on to `report`."""
    options = [
        click.argument("corpus", default="ir"),
        click.option(
            "--protocol",
            type=click.Choice(["folds", "sampling", "5-shot", "10-shot", "full"]),
            help="Default: full where the corpus has a test split, else folds (one of five trains).",
        ),
        click.option(
            "--domain", "domains", multiple=True, help="A domain, several joined by +, each or all."
        ),
        click.option(
            "--sizes",
            default="3-20",
            show_default=True,
            callback=_numbers,
            help="Sentences an intent, for sampling.",
        ),
        click.option(
            "--seeds",
            type=click.IntRange(1),
            default=1,
            help="Repeat the folds or shots with this many seeds.",
        ),
        click.option("--rounds", type=click.IntRange(1), help="Stop each result after this many runs."),
        click.option("--train", multiple=True, metavar="SPLIT", help="Train on this split, or several."),
        click.option("--test", multiple=True, metavar="SPLIT", help="Test on this split, or several."),
        click.option("--threshold", type=click.FloatRange(0, 1), default=0.5, show_default=True),
        click.option(
            "--mirror",
            envvar="INTENTREC_MIRROR",
            show_envvar=True,
            help="A folder or URL to fetch the public corpora from.",
        ),
        click.option(
            "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the curves in this file."
        ),
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
    ]
    for option in reversed(options):
        function = option(function)
    return function


@click.command()
@experiment_options
@click.option(
    "--sweep",
    type=click.Choice(["scaling", "data"]),
    help="Garg's experiments: each of --factors, or with and without similar and dissimilar sentences.",
)
@click.option(
    "--factors", default="0,1,2,4,8", show_default=True, callback=_numbers, help="For --sweep scaling."
)
@click.option("--augment", type=click.IntRange(0), default=0, help="Similar sentences to make from each.")
@click.option("--negation/--no-negation", default=True, help="Keep declined requests from firing.")
@click.option("--encoder", help="A preset, a Hugging Face id or a folder.")
@click.option("--language", default="en", show_default=True)
def bench(
    sweep: str | None,
    factors: list[int],
    augment: int,
    negation: bool,
    encoder: str | None,
    language: str,
    **options: Any,
) -> None:
    """Run the theses' experiments on a corpus.

    CORPUS is ir (built in, model-written, and the default), a file or folder of your own, or one of
    banking77, clinc150, hwu64, atis, snips, braun and hint3, which are downloaded.
    """
    from intentrec.bench.protocols import intentrec_system

    conditions = {"intentrec": (augment, negation)}
    if sweep == "scaling":
        conditions = {f"scaling {factor}": (factor, negation) for factor in factors}
    elif sweep == "data":
        conditions = {
            name: (similar and (augment or True), negated) for name, (similar, negated) in _DATA.items()
        }
    settings = {
        name: {"encoder": encoder, "language": language, "augment": factor, "negation": negated}
        for name, (factor, negated) in conditions.items()
    }
    systems = {name: intentrec_system(**chosen) for name, chosen in settings.items()}
    report(systems, settings, scaling=sweep == "scaling", **options)


def report(
    systems: Mapping[str, "System"],
    settings: Mapping[str, Mapping[str, Any]],
    *,
    corpus: str,
    mirror: str | None,
    plot: Path | None,
    as_json: bool,
    scaling: bool = False,
    **choices: Any,
) -> None:
    """Run the experiment and print it. `settings` adds keys to the results of each system."""
    from intentrec.bench import corpora, experiments, results

    plan, chosen = experiments.Plan(**choices), corpora.load(corpus, mirror)
    if plot:
        if not (scaling or plan.protocol == "sampling"):
            raise click.UsageError("--plot draws a curve. Add --protocol sampling, or --sweep scaling.")
        results.check_plot(plot)
    credits = list(dict.fromkeys(one.credit for one in chosen if one.credit))
    for credit in credits:
        click.echo(credit + "\n", err=as_json)
    records = [{**r, **settings.get(r["system"], {})} for r in experiments.run(chosen, systems, plan)]
    if as_json:
        click.echo(json.dumps({**_overall(records), "credits": credits, "results": records}))
    else:
        click.echo(f"Protocol: {records[0]['protocol']}. Scores are in percent, except MCC.\n")
        click.echo(results.as_text(records))
    if plot:
        results.plot(records, "augment" if scaling else "examples", plot)


def _overall(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return results[0] if len(results) == 1 else {"accuracy": fmean(r["accuracy"] for r in results)}
