"""The one training loop of the neural systems."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import torch


def fit(
    model: torch.nn.Module, loss: Callable, items: Sequence, *, steps: int, batch: int, rate: float
) -> None:
    """Adam, with a rate that falls to zero. An item is a tuple that starts with its tokens."""
    optimizer = torch.optim.Adam(model.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    model.train()
    for chosen in islice(_batches(items, batch), steps):
        optimizer.zero_grad()
        loss(*zip(*chosen, strict=True)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    model.eval()


@torch.no_grad()
def apply(read: Callable, inputs: Sequence[torch.Tensor]) -> list:
    """`read` on batches of like length, with its answers in the order of the inputs."""
    order = sorted(range(len(inputs)), key=lambda i: len(inputs[i]))
    answers = (a for at in range(0, len(order), 64) for a in read([inputs[i] for i in order[at : at + 64]]))
    return [answer for _, answer in sorted(zip(order, answers, strict=True), key=lambda pair: pair[0])]


def _batches(items: Sequence, size: int) -> Iterator[list]:
    """Endless epochs. Sorting four batches at a time saves most of the padding."""
    draw = random.Random(0)
    while True:
        mixed = draw.sample(items, len(items))
        for start in range(0, len(mixed), 4 * size):
            pool = sorted(mixed[start : start + 4 * size], key=lambda item: len(item[0]))
            batches = [pool[at : at + size] for at in range(0, len(pool), size)]
            yield from draw.sample(batches, len(batches))
