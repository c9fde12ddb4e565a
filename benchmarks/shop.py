"""An online shop's bot: 20 intents of five examples, with lists, patterns, built-ins and free text.

All of it is model-written. It is there to be timed, and no accuracy is reported on it.
"""

import re

from intentrec import Entity, Intent, IntentRec

PRODUCTS = ["jacket", "raincoat", "hiking boots", "sandals", "backpack", "tent", "fleece", "scarf", "gloves"]
SLOTS = {
    "product": Entity("product", PRODUCTS),
    "colour": Entity("colour", ["black", "white", "red", "navy", "green", "grey", "yellow"], closed=True),
    "size": Entity("size", {"S": ["small"], "M": ["medium"], "L": ["large"]}, closed=True),
    "town": Entity("town", ["Leeds", "Bristol", "Dublin", "Glasgow", "Antwerp", "Lyon"]),
    "method": Entity("method", ["credit card", "PayPal", "bank transfer", "gift card"]),
    "order": Entity("order", pattern=r"\d{6}"),
    "code": Entity("code", pattern=r"[A-Z]{4}\d\d"),
    "address": Entity("address")("14 Mill Lane, Otley"),
    "fault": Entity("fault")("the zip is stuck"),
    "count": Entity.builtin("number"),
    "least": Entity.builtin("money"),
    "most": Entity.builtin("money"),
    "amount": Entity.builtin("money"),
    "day": Entity.builtin("date"),
    "hour": Entity.builtin("time"),
    "phone": Entity.builtin("phone"),
    "email": Entity.builtin("email"),
}
EXAMPLES = {
    "search": [
        "show me a {colour} {product}",
        "I'm looking for a {product} under {most}",
        "do you sell a {product}",
        "any {product} over {least}",
        "find a {product} between {least} and {most}",
    ],
    "check_stock": [
        "is the {product} in stock",
        "do you have the {product} in {size}",
        "any {colour} ones left",
        "when is the {product} back",
        "is it available in {town}",
    ],
    "ask_price": [
        "how much is the {product}",
        "what does the {colour} one cost",
        "price of the {product} please",
        "what would {count} of them cost",
        "is the {product} on sale",
    ],
    "add_to_basket": [
        "add a {product} to my basket",
        "I'll take {count} in {size}",
        "I want the {colour} {product}",
        "put {count} {product} in the cart",
        "buy the {size} one",
    ],
    "remove_from_basket": [
        "take the {product} out of my basket",
        "remove {count} of those",
        "empty my cart",
        "drop the {colour} one",
        "delete the {product} from the cart",
    ],
    "check_out": [
        "I'm ready to pay",
        "check out with {method}",
        "pay by {method}",
        "place the order",
        "finish buying",
    ],
    "use_voucher": [
        "apply code {code}",
        "I have a voucher",
        "use {code} on this order",
        "redeem my coupon",
        "my discount code is {code}",
    ],
    "buy_gift_card": [
        "I'd like a gift card for {amount}",
        "send a {amount} voucher to {email}",
        "buy a gift card",
        "get me a voucher worth {amount}",
        "email a present of {amount}",
    ],
    "track_order": [
        "where is my order",
        "track {order}",
        "has order {order} shipped",
        "my parcel hasn't come",
        "when will the {product} arrive",
    ],
    "cancel_order": [
        "cancel my order",
        "stop order {order}",
        "I ordered the {product} by mistake",
        "cancel {order}",
        "call off my purchase",
    ],
    "change_address": [
        "send it to {address} instead",
        "I gave the wrong address",
        "we have moved house",
        "change the address on {order} to {address}",
        "deliver to {address}",
    ],
    "move_delivery": [
        "deliver it {day} instead",
        "can it come at {hour}",
        "move order {order} to {day}",
        "pick another delivery day",
        "bring it {day} at {hour}",
    ],
    "return_item": [
        "I want to return the {product}",
        "send back order {order}",
        "how do returns work",
        "print a return label",
        "take back {count} of them",
    ],
    "exchange_item": [
        "swap it for a {size}",
        "exchange the {product} for a {colour} one",
        "I need another size",
        "change order {order} to {size}",
        "can I trade it for {colour}",
    ],
    "refund_status": [
        "where is my refund",
        "has the {amount} been paid back",
        "refund status for {order}",
        "I'm still waiting for my money",
        "when do I get refunded",
    ],
    "report_fault": [
        "my {product} is faulty: {fault}",
        "it arrived damaged",
        "there's a problem, {fault}",
        "order {order} came broken",
        "report a defect",
    ],
    "shipping_cost": [
        "how much is shipping to {town}",
        "do you deliver to {town}",
        "is postage free over {least}",
        "what does delivery cost",
        "price of express shipping",
    ],
    "opening_hours": [
        "when are you open",
        "is the {town} shop open {day}",
        "are you open at {hour}",
        "what time do you close",
        "opening hours in {town}",
    ],
    "call_back": [
        "call me on {phone}",
        "ring me {day} at {hour}",
        "I want to talk to a person",
        "phone me back",
        "have someone call {phone} at {hour}",
    ],
    "subscribe": [
        "sign me up for the newsletter",
        "add {email} to your list",
        "send offers to {email}",
        "keep me posted about sales",
        "subscribe me",
    ],
}
MESSAGES = """\
hi, have you got any green raincoats for less than £80?
looking for a waterproof tent, at least 150 euros
is the navy fleece available in medium
are the gloves coming back in stock soon?
how much for two pairs of sandals
what's the yellow backpack going for
please add 3 grey scarves to my basket
I'll have the black jacket in a large
actually take the tent out again
get rid of one of the fleeces
ok that's everything, I'll pay with PayPal
can I use WINT25 on this
I need a £40 gift card for my sister, her email is jo@example.org
any news on 481220? it was meant to be here by now
my boots still haven't turned up
please cancel 902113, I picked the wrong thing
could you ship 550871 to 7 Harbour View, Whitby instead
I won't be home, can you come on Friday at 4pm
make the delivery next Tuesday please
the sandals don't fit so I'd like to send them back
could I swap the red jacket for a small
you owe me £59.99 for order 310478, when is it coming
the tent from last week is no good, one of the poles snapped
what do you charge to send things to Rotterdam
is the Bristol store open on Sunday?
can somebody ring me tomorrow at 10 on +44 20 7946 0958
put sam@example.com on the mailing list
thanks, that's all
don't cancel it, I only want to know where it is
who won the match last night""".splitlines()
EDITS = [
    ("track_order", "check on parcel 771204 for me", {"order": "771204"}),
    ("search", "what scarf do you have in red", {"product": "scarf", "colour": "red"}),
    ("move_delivery", "postpone the parcel until Monday", {"day": "Monday"}),
    ("shipping_cost", "what's the postage to Cork", {"town": "Cork"}),
]


def bot():
    model = IntentRec()
    for name, examples in EXAMPLES.items():
        model.add(intent := Intent(name))
        for example in examples:
            intent.add_template(example, **{slot: SLOTS[slot] for slot in re.findall(r"\{(\w+)}", example)})
    return model


def rows():
    """The edits, with their labels, and then the messages."""

    def span(text, name, value):
        return {"name": name, "start": text.index(value), "end": text.index(value) + len(value)}

    edits = [
        {"text": text, "intent": intent, "entities": [span(text, *slot) for slot in slots.items()]}
        for intent, text, slots in EDITS
    ]
    return edits + [{"text": text} for text in MESSAGES]
