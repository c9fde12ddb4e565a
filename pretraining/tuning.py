"""Training one adapter."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import torch as safetensors
from torch import Tensor

from intentrec.encoder import views
from pretraining import losses
from pretraining.corpus import Bot
from pretraining.episodes import Episodes
from pretraining.network import Network, Teacher

_WEIGHTS = {"meaning": 1, "subject": 0.4, "thing": 0.2, "acts": 0.4, "values": 0.3}
_WARM_UP = 0.05
_REPORT_EVERY, _CHECKPOINT_SECONDS = 100, 120
_BATCHES_FOR_VIEWS = 4


@dataclass(frozen=True)
class Recipe:
    rank: int
    steps: int
    rate: float
    mix: dict[str, int]  # how many bots of each source a batch has
    topic: float  # the weight of the loss that keeps the teacher's topics
    taught: float = 4  # and of that which keeps its views
    dropout: bool = True


def tune(student: Network, teacher: Network, bots: Sequence[Bot], recipe: Recipe, checkpoint: Path) -> None:
    """Goes on from any checkpoint. The teacher keeps topics, and teaches the views if it has them."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    student.to(device).eval()
    teaching = Teacher(teacher.to(device).eval())
    weights = _WEIGHTS | {"topic": recipe.topic, "taught": recipe.taught}
    trained: dict[str, Tensor] = {
        name: tensor for name, tensor in student.named_parameters() if tensor.requires_grad
    }
    optimizer = torch.optim.AdamW(
        trained.values(), recipe.rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )

    def batches(steps: range, workers: int = 0) -> "torch.utils.data.DataLoader[losses.Batch]":
        episodes = Episodes(bots, recipe.mix, steps, student.tokenizer)
        return torch.utils.data.DataLoader(episodes, None, num_workers=workers, pin_memory=bool(workers))

    done = _resume(checkpoint, trained, optimizer) if checkpoint.exists() else 0
    if not done and not student.has_views:
        with torch.no_grad():
            first = (_on(device, batch) for batch in batches(range(_BATCHES_FOR_VIEWS)))
            student.start_views(torch.cat([student(batch["ids"]).means for batch in first]))
    student.train(recipe.dropout)
    started = saved = time.monotonic()
    for step, batch in enumerate(batches(range(done, recipe.steps), 2 * (device.type == "cuda")), done + 1):
        parts = _losses(_on(device, batch), student, teaching)
        torch.stack([weights[name] * loss for name, loss in parts.items()]).sum().backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        progress = step / (recipe.steps + 1)
        optimizer.param_groups[0]["lr"] = recipe.rate * min(progress / _WARM_UP, 1 - progress)
        optimizer.step()
        optimizer.zero_grad()
        if step % _REPORT_EVERY == 0:
            shown = ", ".join(f"{name} {loss.item():.2f}" for name, loss in parts.items())
            print(f"step {step} of {recipe.steps}, {time.monotonic() - started:.0f} s: {shown}", flush=True)
        if time.monotonic() > saved + _CHECKPOINT_SECONDS or step == recipe.steps:
            _save(checkpoint, trained, optimizer)
            saved = time.monotonic()
    student.eval()


def _losses(batch: losses.Batch, student: Network, teacher: Teacher) -> dict[str, Tensor]:
    ours, theirs = student(batch["ids"]), teacher(batch["clean"])
    parts = losses.contrasts(batch, ours, theirs)
    parts |= {"acts": losses.acts(batch, ours), "values": losses.values(batch, ours)}
    parts["topic"] = losses.likeness(ours.means, theirs.means)
    if teacher.network.has_views:
        meaning, subject, thing = (
            losses.likeness(ours.views[:, view], theirs.views[:, view]) for view in views.VIEWS
        )
        parts["taught"] = meaning + _WEIGHTS["subject"] * subject + _WEIGHTS["thing"] * thing
    return parts


def _on(device: torch.device, batch: losses.Batch) -> losses.Batch:
    moved = {
        name: value.to(device, non_blocking=True) for name, value in batch.items() if torch.is_tensor(value)
    }
    return batch | moved | {"ids": [group.to(device, non_blocking=True) for group in batch["ids"]]}


def _save(path: Path, trained: dict[str, Tensor], optimizer: torch.optim.Optimizer) -> None:
    state = {
        f"{key}/{name}": value.detach()
        for name, tensor in trained.items()
        for key, value in {"value": tensor, **optimizer.state[tensor]}.items()
    }
    safetensors.save_file(state, path.with_suffix(".new"))
    path.with_suffix(".new").replace(path)


def _resume(path: Path, trained: dict[str, Tensor], optimizer: torch.optim.Optimizer) -> int:
    """The number of steps that are done."""
    state = safetensors.load_file(path)
    for key, value in state.items():
        part, _, name = key.partition("/")
        if part == "value":
            trained[name].data.copy_(value)
        else:
            optimizer.state[trained[name]][part] = value.to(trained[name].device)
    return max(int(value) for key, value in state.items() if key.startswith("step/"))
