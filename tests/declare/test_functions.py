import asyncio
import re
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NewType

import pydantic
import pytest
from click.testing import CliRunner

import intentrec
from intentrec import (
    Entity,
    Intent,
    IntentRec,
    IntentRecError,
    IntentRecWarning,
    Money,
    Range,
    Result,
    Temperature,
)
from intentrec.cli import main

if TYPE_CHECKING:
    from fractions import Fraction

ORDER = Entity("order_id", pattern=r"\d{5}")


class Payment(Enum):
    CREDIT_CARD = "cc"
    GIFT_VOUCHER = "gift_voucher"


class Urgency(IntEnum):
    LOW = 1
    VERY_HIGH = 3


def result(intent, missing=(), **slots):
    return Result("", intent, 1.0, [], None, slots, [], list(missing))


def taking(hint, *default):
    """A model whose function `take` returns its one argument."""

    def take(value, /):
        return value

    take.__annotations__, take.__defaults__ = {"value": hint}, default
    model = IntentRec()
    model.on()(take)
    return model


def test_a_function_gives_the_declarations_that_one_would_write():
    typed, written = IntentRec(), IntentRec()

    def cancel_order(order: Annotated[str, ORDER], refund_to: Literal["card", "voucher"] = "card"):
        """Cancels an order.

        Args:
            refund_to: Where the money goes.

        Returns:
            A sentence for the customer.
        """

    assert typed.on("cancel {order} [to my {refund_to}]", threshold=0.8)(cancel_order) is cancel_order
    intent = Intent("cancel_order", description="Cancels an order.")
    intent.add_template(
        "cancel {order} [to my {refund_to}]",
        order=ORDER.slot("order", required=True),
        refund_to=Entity("refund_to", ["card", "voucher"], closed=True).slot(
            "refund_to", default="card", description="Where the money goes."
        ),
    )
    written.add(intent)
    assert typed.spec().parts() == written.spec().parts()
    assert typed.thresholds == {"cancel_order": 0.8}


@pytest.fixture(scope="module")
def bare():
    """No function has a template."""
    model = IntentRec()

    @model.on()
    def get_weather(where: Annotated[str, "The city to look up"], day: date | None = None):
        """Gives the weather forecast."""
        return where, day

    @model.on()
    def book_flight(origin: str, destination: str):
        """Books a flight."""
        return origin, destination

    @model.on()
    async def pay_bill(amount: Money, method: Payment = Payment.GIFT_VOUCHER):
        """Pays the bill."""
        return amount, method

    return model


def test_functions_are_learnt_from_their_signatures(bare):
    def answer(text, only):
        return bare.call(bare.parse(text, only=only, now=datetime(2030, 1, 1, tzinfo=UTC)))

    assert answer("get the weather in Bergen tomorrow", "get_weather") == ("Bergen", date(2030, 1, 2))
    assert answer("book a flight to Rome from Oslo", "book_flight") == ("Oslo", "Rome")
    paid = answer("pay the bill of $20 by credit card", "pay_bill")
    assert asyncio.run(paid) == (Money(Decimal(20), "USD"), Payment.CREDIT_CARD)
    assert bare.parse("I want to book a flight").missing == ["destination", "origin"]


def test_listed_values_tell_functions_apart():
    model = IntentRec()

    @model.on()
    def order_a(item: Literal["latte", "croissant"]): ...
    @model.on()
    def order_b(item: Literal["haircut", "massage"]): ...

    texts = "order two lattes", "I want to order a massage"
    assert [model.parse(text).ranking[0][0] for text in texts] == ["order_a", "order_b"]


@pytest.mark.parametrize(
    ("hint", "slot", "expected"),
    [
        (float, Decimal("2.5"), 2.5),
        (float, 2, 2.0),
        (Decimal, 2, Decimal(2)),
        (int, Decimal("2.0"), 2),
        (Annotated[int, ORDER], "48213", 48213),
        (Literal[1, 2], "2", 2),
        (Urgency, "very_high", Urgency.VERY_HIGH),
        (list[Payment] | None, ["cc"], [Payment.CREDIT_CARD]),
        (datetime, date(2030, 1, 2), datetime(2030, 1, 2).astimezone()),
        (time, time(8), time(8)),
        (timedelta, timedelta(1), timedelta(1)),
        (Range, Range(None, None), Range(None, None)),
        (Temperature, Temperature(Decimal(3), "C"), Temperature(Decimal(3), "C")),
    ],
)
def test_arguments_have_the_annotated_types(hint, slot, expected):
    assert repr(taking(hint).call(result("take", value=slot))) == repr(expected)


def test_a_slot_that_is_left_out_takes_the_default():
    assert taking(str | None, None).call(result("take")) is None


def test_string_annotations_may_name_locals_and_the_return_type_is_not_read():
    model, code = IntentRec(), Entity("code", pattern="[A-Z]{3}")

    @model.on()
    def look_up(it: "Annotated[str, code, pydantic.Field(description='A code')]") -> "Fraction": ...

    (tool,) = model.tools()
    assert tool["parameters"]["properties"]["it"] == {
        "type": "string",
        "pattern": "^[A-Z]{3}$",
        "description": "A code",
    }


@pytest.mark.parametrize(
    "hint",
    [bool, dict, list, list[list[str]], set[str], int | str, Path, Literal[True], "Nowhere",
     Annotated[date, ORDER], Annotated[str, Entity.builtin("date")], Annotated[str, ORDER.slot("order")]],
)  # fmt: skip
def test_any_other_type_is_an_error_at_declaration(hint):
    with pytest.raises(IntentRecError, match="Parameter 'value' of take"):
        taking(hint)


def test_a_refused_function_declares_nothing():
    def untyped(value): ...
    def starred(*values: str): ...
    def plain(): ...

    model = IntentRec()
    for declare, cause in [
        (lambda: model.on()(untyped), "has no type"),
        (lambda: model.on()(starred), "any number of arguments"),
        (lambda: model.on()(lambda: None), "has a name"),
        (lambda: model.on("take {it}")(plain), "{it}"),
        (lambda: model.on(plain), r"@model.on\(\)"),
    ]:
        with pytest.raises(IntentRecError, match=cause.replace("{", r"\{")):
            declare()
    assert not model.intents


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (result(None), "no intent"),
        (result("greet"), "has no function"),
        (result("take"), "without 'value'"),
        (result("take", value=Decimal("2.5")), "'2.5' is no value for its value: int"),
        ("take 2", "takes the Result"),
    ],
)
def test_call_refuses_what_it_cannot_run(given, cause):
    model = taking(int)
    model.add(Intent("greet", ["hello"]))
    with pytest.raises(IntentRecError, match=cause):
        model.call(given)


def test_a_refused_default_is_not_used():
    with pytest.raises(IntentRecError, match="without 'value'"):
        taking(Payment, Payment.CREDIT_CARD).call(result("take", missing=["value"]))


def test_a_file_adds_to_declared_intents_and_declares_new_ones(tmp_path):
    model, file = IntentRec(), tmp_path / "labels.jsonl"

    @model.on("cancel order {order}")
    def cancel_order(order: Annotated[int, ORDER]):
        return order

    file.write_text(
        '{"text": "bin 11111", "intent": "cancel_order", "slots": {"order": "11111"}}\n'
        '{"text": "howdy", "intent": "greet"}\n{"text": "cancel my gym", "intent": null}\n'
    )
    model.train()
    model.add_file(file)
    assert model.call(model.parse("bin 11111")) == 11111
    assert model.parse("howdy").intent == "greet"
    assert model.parse("cancel my gym").intent is None
    assert model.tools()[0]["parameters"]["properties"].keys() == {"order"}


BOT = """
import sys
from typing import Literal
from intentrec import IntentRec
model = IntentRec()
@model.on("turn the {room} light on", threshold=0.6)
def light_on(room: Literal["hall", "porch"]):
    "Switches a light on."
    return room
model.add_file(f"{folder}/labels.jsonl")
model.use_bundle(f"{folder}/bundle")
print(model.call(model.parse("turn the porch light on")), model.train().trained)
"""


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    """A bot's file, which exports although it names a bundle that is not there yet."""
    folder = tmp_path_factory.mktemp("deployed")
    (folder / "labels.jsonl").write_text('{"text": "hello", "intent": "greet"}\n')
    (folder / "bot.py").write_text(f"folder = {str(folder)!r}{BOT}")
    done = CliRunner().invoke(main, ["export", str(folder / "bot.py"), str(folder / "bundle")])
    assert done.exit_code == 0, done.output
    return folder


def test_the_same_file_answers_from_its_bundle_with_no_torch_cache_or_network(deployed, python, tmp_path):
    absent = ["torch", "transformers", "huggingface_hub", "onnx", "pydantic", "scipy", "socket"]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n{(deployed / 'bot.py').read_text()}"
    assert python(program, INTENTREC_CACHE=str(tmp_path / "none")) == "porch False"
    assert not (tmp_path / "none").exists()


def test_a_loaded_bundle_has_the_tools_and_needs_no_library_for_them(deployed, python):
    program = """
        import sys
        sys.modules.update(dict.fromkeys(["docstring_parser", "typing_inspection", "jsonpointer"]))
        import intentrec
        print(intentrec.load(sys.argv[1]).tools())
    """
    assert python(program, deployed / "bundle") == str(declared(deployed).tools())


def declared(folder):
    variables = {"folder": folder}
    exec(BOT.partition("model.use_bundle")[0], variables)
    return variables["model"]


def test_declarations_that_differ_from_the_bundle_never_answer(deployed):
    model = declared(deployed)
    model.use_bundle(deployed / "bundle")
    assert model.fingerprint == intentrec.load(deployed / "bundle").fingerprint
    model.intents["greet"].add_utterance("howdy")
    for use in (lambda: model.parse("hello"), lambda: model.use_bundle(deployed / "bundle")):
        with pytest.raises(IntentRecError, match="differ from the bundle's in intent 'greet'"):
            use()


def test_a_bundle_of_format_1_cannot_be_checked():
    with pytest.raises(IntentRecError, match="format 1"):
        taking(int).use_bundle(Path(__file__).parents[1] / "released" / "format-1")


def test_a_default_outside_the_type_is_passed_as_it_is():
    model, Seats = IntentRec(), NewType("Seats", int)

    @model.on()
    def book(cabin: Literal["first", "economy"] = "any", seats: Seats = 1):
        return cabin, seats

    assert model.call(Result("", "book", 1.0, [], None, {"cabin": "any", "seats": 2}, [], [])) == ("any", 2)


def test_a_method_is_declared_once_it_is_bound():
    class Shop:
        def greet(self, name: str): ...

    with pytest.raises(IntentRecError, match="Declare the bound one"):
        IntentRec().on()(Shop.greet)
    model = IntentRec()
    model.on()(Shop().greet)
    assert list(model.intents["greet"].slots) == ["name"]


def test_the_constraints_of_a_field_hold():
    model = IntentRec()

    @model.on()
    def pay(
        card: Annotated[str, pydantic.Field(pattern=r"L\d{6}")],
        amount: Annotated[float, pydantic.Field(gt=0, le=100)],
    ):
        return amount

    def paid(amount):
        return model.call(Result("", "pay", 1, [], None, {"card": "L123456", "amount": amount}, [], []))

    assert model.tools()[0]["parameters"]["properties"]["card"]["pattern"] == r"^L\d{6}$"
    assert (paid(100), paid(Decimal("0.5"))) == (100, 0.5)
    for amount in (-5, 0, Decimal("100.5")):
        with pytest.raises(IntentRecError, match="Ask for 'amount' again"):
            paid(amount)


@pytest.mark.parametrize("note", [["Oslo", "Rome"], re.compile("x"), Entity])
def test_values_that_are_in_no_entity_are_refused(note):
    def fly(city: Annotated[str, note]): ...

    with pytest.raises(IntentRecError, match=r"Annotate it with an Entity\('city'"):
        IntentRec().on()(fly)


def test_a_files_label_that_is_no_parameter_is_pointed_out(tmp_path):
    def fly(city: str): ...

    model, file = IntentRec(), tmp_path / "labels.jsonl"
    model.on()(fly)
    file.write_text('{"text": "to Oslo", "intent": "fly", "slots": {"town": "Oslo"}}')
    with pytest.warns(IntentRecWarning, match="labels.jsonl:1: fly has no parameter 'town'"):
        model.add_file(file)
