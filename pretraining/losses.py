"""What an adapter is trained for."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as fn

from intentrec.encoder import views
from pretraining.episodes import KINDS, OUTSIDE, UNKNOWN
from pretraining.network import Output

Batch = dict[str, Any]

# What belongs together has a cosine above the bar, and all else below, so that one judge serves every bot.
_BAR, _BROAD_BAR, _TOKEN_BAR = 0.6, 0.45, 0.5
# Another bot's meaning that is this near in topic may be the same meaning.
_SAME_TOPIC = 0.5
_SHARPNESS, _TOKEN_SHARPNESS, _TEACHER_SHARPNESS = 24, 12, 12
_NEVER = -1e4


def contrasts(batch: Batch, student: Output, teacher: Output) -> dict[str, Tensor]:
    """In each view, a text is near the examples that it belongs with, and far from the others."""
    meaning, acts = batch["meaning"], batch["meaning_act"]

    def of_kind(*kinds: str) -> Tensor:
        return torch.stack([batch["kind"] == KINDS.index(kind) for kind in kinds], 1).any(1, keepdim=True)

    related = ~of_kind("unrelated")
    parent = fn.one_hot(meaning, len(acts)).bool() & related
    examples = parent & batch["example"][:, None]
    same_bot = (batch["bot"][meaning, None] == batch["bot"]) & related
    siblings = same_bot & ~parent
    social = acts == views.ACTS.index("social")
    far = ~same_bot & (_cosines(teacher.means, examples) < _SAME_TOPIC) & ~(social[meaning, None] & social)
    # In a family, a question or a report shares its subject with some request, and nothing says which.
    doing = acts == views.ACTS.index("do")
    other_subject = siblings & (~batch["family"] | (doing[meaning, None] & doing))
    own, spoken_of = of_kind("own"), of_kind("own", "about", "report", "declined")
    same_thing = ~of_kind("object")
    bars = torch.where(batch["broad"], _BROAD_BAR, _BAR)
    return {
        name: _barred(
            _SHARPNESS * (_cosines(student.views[:, view], examples) - bars), parent & near, apart | far
        )
        for name, view, near, apart in (
            ("meaning", views.MEANING, own, siblings | (parent & ~own)),
            ("subject", views.SUBJECT, spoken_of, other_subject | (parent & ~spoken_of)),
            ("thing", views.THING, same_thing, parent & ~same_thing),
        )
    }


def acts(batch: Batch, student: Output) -> Tensor:
    act = fn.cross_entropy(student.views[:, views.ACT_LOGITS], batch["act"], label_smoothing=0.05)
    return act + _flag(student.views[:, views.REFUSES], batch["refuses"])


def values(batch: Batch, student: Output) -> Tensor:
    """A value's token is near its slot's tokens in the examples, and every other token is far from them."""
    row, position, slot, refused = batch["tokens"].T
    vectors = student.tokens[row, position].float()
    if not len(batch["slot_meaning"]):
        return vectors.sum() * 0
    member = fn.one_hot(slot - OUTSIDE, len(batch["slot_meaning"]) + 1)[:, 1:].bool()
    example = batch["example"][row, None]
    examples = member & example
    shown = (batch["meaning"][row, None] == batch["slot_meaning"]) & examples.any(0) & ~example
    logits = _TOKEN_SHARPNESS * (_cosines(vectors[:, 1:], examples) - _TOKEN_BAR)
    return _barred(logits, shown & member, shown & ~member) + _flag(vectors[:, 0], refused)


def likeness(student: Tensor, teacher: Tensor) -> Tensor:
    """The student finds the same texts alike as the teacher does, and as much so."""
    ours, theirs = (fn.normalize(vectors) @ fn.normalize(vectors).T for vectors in (student, teacher))
    itself = _NEVER * torch.eye(len(ours), device=ours.device)
    first, second = ((_TEACHER_SHARPNESS * cosines + itself).log_softmax(1) for cosines in (ours, theirs))
    return fn.kl_div(first, second, reduction="batchmean", log_target=True) + 20 * fn.mse_loss(ours, theirs)


def _cosines(vectors: Tensor, examples: Tensor) -> Tensor:
    """To the centre of each group's examples. An example is left out of its own group."""
    vectors, members = fn.normalize(vectors), examples.float()
    sums = members.T @ vectors
    dots = vectors @ sums.T
    return (dots - members) * (sums.square().sum(1) - members * (2 * dots - 1)).clamp(min=1e-2).rsqrt()


def _barred(logits: Tensor, near: Tensor, apart: Tensor) -> Tensor:
    """The one that is near must beat the bar and all others; and with it taken away, the bar must win."""
    own, rest = (logits * near).sum(1), logits.masked_fill(~apart, _NEVER).logsumexp(1)
    rejected = fn.softplus(rest)
    served = fn.softplus(rejected - own)
    return (served * near.any(1) + rejected).sum() / (near | apart).any(1).sum().clamp(min=1)


def _flag(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    losses = fn.binary_cross_entropy_with_logits(logits, labels.clamp(0.01, 0.99), reduction="none")
    return (losses * known).sum() / known.sum().clamp(min=1)
