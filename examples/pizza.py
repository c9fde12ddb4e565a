"""A pizza bot that holds a conversation: it asks for what is missing, takes corrections, and confirms."""

import sys

from intentrec import Entity, Intent, IntentRec, Result

size = Entity(
    "size", {"small": [], "medium": ["regular"], "large": ["big"], "family": ["jumbo"]}, closed=True
)
topping = Entity("topping", ["ham", "olives", "onions", "mushrooms", "pepperoni", "peppers"])
crust = Entity("crust", ["classic", "thin", "stuffed"], closed=True)

order = Intent("order_pizza", ["I'd like to order a pizza", "can I get a pizza"])
order.add_template(
    "(I want|get me|send me) a [{size}] pizza [with {toppings}]",
    size=size.slot("size", required=True),
    toppings=topping.slot("toppings", required=True, many=True),
)
order.add_template("a {size} {toppings} pizza")
order.add_template("one pizza on a {crust} crust", crust=crust.slot("crust", default="classic"))
order.add_template("deliver a pizza at {time}", time=Entity.builtin("time").slot("time", required=True))

model = IntentRec("pizza")
model.add(
    order,
    Intent("hours", ["when are you open", "what time do you close", "are you open on Sundays"]),
    Intent("confirm", ["yes", "yes please", "that's right", "sounds good", "go ahead"]),
    Intent("cancel", ["no", "cancel the order", "forget it", "never mind", "I changed my mind"]),
)

QUESTIONS = {"size": "What size?", "toppings": "Which toppings?", "time": "When shall we bring it?"}


def question(pending: Result) -> str:
    if pending.missing:
        return QUESTIONS.get(pending.missing[0], f"Which {pending.missing[0]}?")
    slots = pending.slots
    toppings = " and ".join(slots["toppings"])
    return (
        f"A {slots['size']} {slots['crust']} pizza with {toppings} at {slots['time']:%H:%M}. Is that right?"
    )


def respond(text: str, pending: Result | None) -> tuple[str, Result | None]:
    """The reply, and the order that is still being taken."""
    possible = ["order_pizza", "hours"]
    if pending:
        possible += ["cancel"] if pending.missing else ["cancel", "confirm"]
    result = model.parse(text, only=possible, after=pending)
    match result.intent:
        case "order_pizza":
            return question(result), result
        case "confirm":
            return "It is on its way.", None
        case "cancel":
            return "Nothing is ordered.", None
        case "hours":
            reply = "We are open from noon to midnight."
        case _:
            reply = "Sorry, I didn't get that."
    return (f"{reply} {question(pending)}" if pending else reply), pending


if __name__ == "__main__":
    model.train()
    print("What can I get you?")
    pending = None
    for line in sys.stdin:
        reply, pending = respond(line.strip(), pending)
        print(reply, flush=True)
