"""Fitting a judge on the evidence that the package itself gathers for held-out bots."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.network import Encoder
from intentrec.intents import judge
from intentrec.intents.embedder import Embedder
from intentrec.intents.scoring import Scorer
from intentrec.intents.train import fit_intents
from pretraining.trials import Query, Trial

# The traffic that a confidence assumes. A bot with many intents serves most of what is near them, unless it
# is a help desk, which gets every matter that its customers have.
TRAFFIC = {"own": 0.58, "declined": 0.05, "near": 0.3, "unrelated": 0.07}
_FEW_INTENTS = 8

_OTHER = len(judge.OUTCOMES)
_OUTCOME_OF_KIND = {
    "own": judge.ASKS,
    "declined": judge.DECLINES,
    "about": judge.MENTIONS,
    "report": judge.MENTIONS,
}
_CANDIDATES = 6
_HIDDEN, _STEPS, _BATCH, _RATE, _DECAY = 32, 3_000, 1_024, 0.01, 0.05


class Cases(NamedTuple):
    evidence: Tensor  # (queries, candidates, rows of evidence)
    right: Tensor  # (queries, candidates, outcomes + 1): which outcomes are; none, past the bot's last intent
    weights: Tensor
    traits: Tensor  # (queries, traits of the bot)


def gather(trials: Iterable[Trial], encoder: Encoder) -> Cases:
    cached, draw = CachedEncoder(encoder), np.random.default_rng(0)
    evidence, right, weights, traits = [], [], [], []
    for trial in trials:
        meta, arrays = fit_intents(trial.bot.spec(), cached, {})["intents"]
        embedder, scorer = Embedder(arrays), Scorer(arrays)
        groups = [query.kind if query.kind in TRAFFIC else "near" for query in trial.queries]
        sizes = Counter(groups)
        uncovered = 1 if trial.shape == "desk" else min(1, _FEW_INTENTS / scorer.intents)
        shares = TRAFFIC | {"near": TRAFFIC["near"] * uncovered}
        weights += [shares[group] / sizes[group] for group in groups]
        traits += [arrays["traits"][: judge.BOT_TRAITS, 0]] * len(groups)
        texts = [query.text for query in trial.queries]
        for query, features in zip(trial.queries, cached.stream(texts), strict=True):
            found = scorer.evidence(scorer.likeness(embedder(query.text, features))).T
            order = np.argsort(-found[:, judge.FIT] - found[:, judge.CLOSENESS])
            # One candidate is any far intent, so that the judge is sound there too.
            chosen = [*order[: _CANDIDATES - 1], *draw.permutation(order[_CANDIDATES - 1 :])[:1]]
            padding = (0, _CANDIDATES - len(chosen)), (0, 0)
            evidence.append(np.pad(found[chosen], padding, "edge"))
            right.append(
                np.pad([_right(query, meta["names"][label], trial.shape) for label in chosen], padding)
            )
    return Cases(*(torch.from_numpy(np.stack(part)) for part in (evidence, right, weights, traits)))


def _right(query: Query, intent: str, shape: str) -> np.ndarray:
    outcomes = np.zeros(_OTHER + 1, bool)
    outcomes[_OUTCOME_OF_KIND.get(query.kind, _OTHER) if query.intent == intent else _OTHER] = True
    # In a family, nothing says which request a remark or a refusal is about.
    if shape == "family" and query.intent != intent:
        outcomes[[judge.DECLINES, judge.MENTIONS]] = True
    return outcomes


def fit(cases: Cases, *, hidden: bool) -> dict[str, np.ndarray]:
    """Without a hidden layer it is linear, and tells only whether a text is about an intent."""
    torch.manual_seed(0)
    mean, spread = _moments(cases.evidence.flatten(0, 1))
    usual, variety = _moments(cases.traits)
    evidence, traits = (cases.evidence - mean) / spread, (cases.traits - usual) / variety
    outcomes, kinds = len(judge.OUTCOMES), judge.LIKENESSES if hidden else judge.PLAIN_LIKENESSES
    weights = {"direct": torch.zeros(outcomes, len(mean)), "bias": torch.full((outcomes, 1), -4.0)}
    weights |= {"leads": torch.zeros(judge.BOT_TRAITS, kinds), "leads_bias": torch.zeros(kinds)}
    right, shares = cases.right, cases.weights
    if hidden:
        weights["hidden"] = torch.randn(_HIDDEN, len(mean)) / len(mean) ** 0.5
        weights |= {"hidden_bias": torch.zeros(_HIDDEN, 1), "out": torch.zeros(outcomes, _HIDDEN)}
    else:
        # An encoder without an adapter cannot tell these from requests, and must not doubt all for them.
        shares = shares * (right[..., _OTHER] | ~right[..., judge.DECLINES :].any(-1)).all(1)
    optimizer = torch.optim.AdamW(
        [tensor.requires_grad_() for tensor in weights.values()], weight_decay=_DECAY
    )
    for step, batch in enumerate(torch.multinomial(shares, _STEPS * _BATCH, replacement=True).split(_BATCH)):
        odds = judge.judge(weights, evidence[batch].flatten(0, 1).T).T.reshape(_BATCH, _CANDIDATES, outcomes)
        leads = judge.leads(torch, weights, traits[batch])
        odds[..., judge.ASKS] += judge.trailing(torch, leads, cases.evidence[batch].mT)
        _loss(odds, right[batch]).backward()
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        optimizer.step()
        optimizer.zero_grad()
    weights = {name: tensor.detach() for name, tensor in weights.items()}
    for matrix, bias in (("direct", "bias"), ("hidden", "hidden_bias"))[: 1 + hidden]:
        weights[matrix] /= spread
        weights[bias] -= weights[matrix] @ mean[:, None]
    weights["leads"] /= variety[:, None]
    weights["leads_bias"] -= usual @ weights["leads"]
    if not hidden:
        weights["direct"][judge.DECLINES :], weights["bias"][judge.DECLINES :] = 0, judge.NEVER
    return {name: tensor.numpy() for name, tensor in weights.items()}


def _moments(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each column's mean and spread. One that never varies gets no weight."""
    return rows.mean(0), rows.std(0).where(rows.std(0) > 1e-6, torch.inf)


def _loss(odds: Tensor, right: Tensor) -> Tensor:
    """Each candidate gets a right outcome, and the one that is asked for ranks first."""
    chances, real = torch.nn.functional.pad(odds, (0, 1)).log_softmax(-1), right.any(-1)
    judged = -chances.masked_fill(~right, -1e4).logsumexp(-1)[real].sum()
    logits = chances[..., judge.ASKS] - chances[..., judge.DECLINES :].logsumexp(-1)
    ranked = -logits.masked_fill(~real, -1e4).log_softmax(1)[right[..., judge.ASKS]].sum()
    return (judged + ranked) / len(odds)
