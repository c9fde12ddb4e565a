"""A shop's support bot in typed functions. It asks for what is missing, and confirms before it cancels."""

import os
import sys
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal

from intentrec import Entity, Intent, IntentRec, Result

ORDERS = {"48213": "being packed", "51877": "on its way", "30592": "delivered"}

model = IntentRec("support")
Order = Annotated[str, Entity("order_id", pattern=r"\d{5}"), "The five-digit order number"]


class Reason(Enum):
    DAMAGED = "broken"
    WRONG_SIZE = "too small"
    UNWANTED = "not needed"


@model.on(
    "where is my (order|parcel)", "(track|what's the status of) order {order}", "has {order} shipped yet"
)
def track_order(order: Order) -> str:
    """Tells where an order is."""
    return f"Order {order} is {ORDERS.get(order, 'unknown to us')}."


@model.on(
    "cancel my order",
    "(cancel|call off|stop) order {order}",
    "cancel {order} and refund it (to my|as a) {refund_to}",
    threshold=0.7,
)
def cancel_order(order: Order, refund_to: Literal["card", "voucher"] = "card") -> str:
    """Cancels an order that has not shipped."""
    if ORDERS.get(order) != "being packed":
        return f"{track_order(order)} It cannot be cancelled."
    ORDERS[order] = "cancelled"
    return f"Order {order} is cancelled, with a refund to your {refund_to}."


@model.on("I want to (return|send back) (something|order {order})", "return {order}, it is {reason}")
def return_order(order: Order, reason: Reason = Reason.UNWANTED) -> str:
    """Starts the return of a delivered order."""
    if ORDERS.get(order) != "delivered":
        return f"{track_order(order)} It cannot be returned."
    return f"A {'paid' if reason is Reason.UNWANTED else 'free'} return label for {order} is in your inbox."


@model.on("let me (talk|speak) to a (person|human)", "get me an agent")
def contact_agent() -> str:
    """Hands the conversation to a person."""
    return "A colleague will write to you shortly."


REQUESTS = list(model.intents)
model.add(
    Intent("yes", ["yes", "yes please", "that's right", "go ahead", "yes, cancel it"]),
    Intent("no", ["no", "no thanks", "never mind", "no, keep it", "leave it"]),
)
if (LABELS := Path(__file__).with_name("labels.jsonl")).exists():  # from `intentrec review`
    model.add_file(LABELS)
if bundle := os.environ.get("SUPPORT_BUNDLE"):
    model.use_bundle(bundle)

QUESTIONS = {
    "order": "Which order number?",
    "refund_to": "Card or voucher?",
    "reason": "What is wrong with it?",
}


def shrug(result: Result) -> Result | str:
    return "All right, I won't." if result.reason == "declined" else "Sorry, I didn't get that."


def question(pending: Result) -> str:
    if pending.missing:
        return QUESTIONS[pending.missing[0]]
    return f"Cancel order {pending.slots['order']}, with a refund to your {pending.slots['refund_to']}?"


def answers(pending: Result | None) -> list[str]:
    return [] if pending is None else ["no"] if pending.missing else ["no", "yes"]


def respond(
    text: str, pending: Result | None, fallback: Callable[[Result], Result | str] = shrug
) -> tuple[str, Result | None]:
    """The reply, and the request that waits for an answer. `fallback` gives a request, or a reply."""
    result = model.parse(text, only=REQUESTS + answers(pending), after=pending)
    if pending and (result.intent == "no" or (result.negated and not result.intent)):
        return "Nothing has changed.", None
    if pending and result.intent == "yes":
        # "Yes, but make it a voucher" changes the request, which must then be confirmed again.
        result = model.parse(text, only=pending.intent, after=pending)
        if not result.intent or result.slots == pending.slots:
            return model.call(pending), None
    request = result if result.intent else fallback(result)
    if isinstance(request, str):
        return (f"{request} {question(pending)}" if pending else request), pending
    if request.missing or request.intent == "cancel_order":
        return question(request), request
    return model.call(request), None


def chat(fallback: Callable[[Result], Result | str] = shrug) -> None:
    model.train()
    print("How can I help?")
    pending = None
    for line in sys.stdin:
        reply, pending = respond(line.strip(), pending, fallback)
        print(reply, flush=True)


if __name__ == "__main__":
    chat()
