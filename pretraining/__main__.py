"""Makes every weight that intentrec ships, in intentrec/weights. Run it again to go on after a stop."""

import argparse
from pathlib import Path

import torch
from rich.progress import track
from safetensors import numpy as safetensors

from intentrec.encoder import adapter, catalog
from intentrec.encoder.cached import CachedEncoder
from pretraining import checking, judging, tagging
from pretraining.corpus import Bot, read_bots
from pretraining.encoded import Encoded
from pretraining.network import Network
from pretraining.trials import Trials
from pretraining.tuning import Recipe, tune

# In order, since `accurate` teaches `fast`.
RECIPES = {
    "accurate": Recipe(64, 1_800, 1.3e-3, {"bots": 5, "families": 4, "public": 3, "slots": 1}, topic=1),
    "fast": Recipe(96, 3_600, 2.5e-3, {"bots": 5, "families": 5, "public": 4, "slots": 1}, topic=2),
    "multilingual": Recipe(
        64, 2_200, 1.8e-3, {"bots": 4, "families": 3, "public": 2, "slots": 1, "languages": 3}, topic=0.5
    ),
}
_DENIALS = {"denials": 3, "bots": 1, "public": 1}
_DESKS = {"desks": 2, "denials": 3, "bots": 1, "families": 1, "public": 1, "slots": 1}
# Short later runs, in each of which the adapter is its own teacher, and so keeps what it knew.
POLISH = {
    "fast": (
        Recipe(96, 260, 4e-4, _DENIALS, topic=2, dropout=False),
        Recipe(96, 700, 5e-4, _DESKS, topic=2, taught=2, dropout=False),
    ),
}
TEACHERS = {"fast": "accurate"}
# The marked data is English, and a tagger that had learnt from it did no better in other languages.
TAGGERS = ("accurate", "fast")
# The judge for encoders without an adapter.
PLAIN = "plain"
_TRIALS = {"fast": 500, "multilingual": 250, PLAIN: 60}


def make_adapter(preset: str, bots: list[Bot], checkpoints: Path) -> None:
    torch.manual_seed(0)
    recipe, source = RECIPES[preset], catalog.PRESETS[preset][0]
    teaching = catalog.PRESETS[TEACHERS.get(preset, preset)][0]
    student = Network(catalog.download(source), recipe.rank)
    teacher = Network(catalog.download(teaching), finished=teaching.adapter if preset in TEACHERS else None)
    tune(student, teacher, bots, recipe, checkpoints / f"{preset}.safetensors")
    assert source.adapter
    adapter.save(student.adapter(), source.adapter)
    for number, recipe in enumerate(POLISH.get(preset, ())):
        student, teacher = (
            Network(catalog.download(source), rank, source.adapter) for rank in (recipe.rank, 0)
        )
        tune(student, teacher, bots, recipe, checkpoints / f"{preset}-polish-{number}.safetensors")
        adapter.save(student.adapter(), source.adapter)


def make_judge(preset: str, bots: list[Bot]) -> None:
    """Features are cached, so a second run soon reaches where the first stopped."""
    gathered = []
    for name in ("fast", "multilingual") if preset == PLAIN else (preset,):
        sources = catalog.PRESETS[name]
        sources = (sources[0]._replace(tuned_as=None),) if preset == PLAIN else sources
        count = _TRIALS[preset]
        trials = track(Trials(bots, name == "multilingual").draw(count), "Held-out bots", count)
        gathered.append(judging.gather(trials, catalog.load(sources)[0]))
    cases = judging.Cases(*map(torch.cat, zip(*gathered, strict=True)))
    sources[0].judge.write_bytes(safetensors.save(judging.fit(cases, hidden=preset != PLAIN)))


def make_tagger_and_checker(preset: str, bots: list[Bot], only: str | None) -> None:
    source = catalog.PRESETS[preset][0]
    data = Encoded(bots, CachedEncoder(catalog.load((source,))[0]))
    if only != "checkers":
        source.tagger.write_bytes(safetensors.save(tagging.pretrain(data)))
    if only != "taggers":
        source.checker.write_bytes(checking.pretrain(data))


def main() -> None:
    parser = argparse.ArgumentParser("python -m pretraining", description=__doc__)
    parser.add_argument("public", type=Path, metavar="PUBLIC", help="the folder of public corpora")
    parser.add_argument("--presets", nargs="+", choices=[*RECIPES, PLAIN], default=[*RECIPES, PLAIN])
    parser.add_argument("--only", choices=["adapters", "taggers", "checkers", "judges"])
    parser.add_argument("--checkpoints", type=Path, default=Path("build/pretraining"))
    options = parser.parse_args()
    try:
        bots = read_bots(options.public)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. docs/pretraining.md lists the public corpora.")
    options.checkpoints.mkdir(parents=True, exist_ok=True)
    for preset in options.presets:
        print(f"## {preset}", flush=True)
        if preset != PLAIN and options.only in (None, "adapters"):
            make_adapter(preset, bots, options.checkpoints)
        if preset in TAGGERS and options.only in (None, "taggers", "checkers"):
            make_tagger_and_checker(preset, bots, options.only)
        if preset in _TRIALS and options.only in (None, "judges"):
            make_judge(preset, bots)


if __name__ == "__main__":
    main()
