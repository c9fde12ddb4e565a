"""A typed function as an intent: its signature read as slots, and a result's slots as its arguments."""

import inspect
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from types import NoneType, SimpleNamespace
from typing import Any, NamedTuple, NewType, get_args, get_origin, get_type_hints

import docstring_parser
from typing_inspection import introspection, typing_objects

from intentrec.declare import tools
from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.errors import IntentRecError
from intentrec.result import Result
from intentrec.values import Money, Range, Temperature

_BOUNDS = ("gt", "ge", "lt", "le")
_NUMBERS = ("number", "ordinal", "percentage", None)
# The kinds of entity that can give each type; the first is its own. None stands for all but built-ins.
_KINDS: dict[type, tuple[str | None, ...]] = {
    str: (None, "email", "phone", "url"),
    int: _NUMBERS,
    float: _NUMBERS,
    Decimal: _NUMBERS,
    date: ("date",),
    time: ("time",),
    datetime: ("datetime",),
    timedelta: ("duration",),
    Money: ("money",),
    Range: ("datetime_range",),
    Temperature: ("temperature",),
}


class _Parameter(NamedTuple):
    slot: Slot
    type: Any  # of one value
    members: Mapping[str, Any]  # of a Literal or an Enum, by listed value
    bounds: list[tuple[str, Any]]  # such as ("ge", 1)

    def argument(self, value: Any) -> Any:
        return [*map(self._one, value)] if self.slot.many else self._one(value)

    def _one(self, value: Any) -> Any:
        if self.members:
            return self.members[value]
        if not all(getattr(operator, name)(value, bound) for name, bound in self.bounds):
            raise ValueError
        if self.type is int and Decimal(value) != int(value):
            raise ValueError
        if self.type in (int, float, Decimal):
            return self.type(str(value) if self.type is Decimal else value)
        if self.type is datetime and not isinstance(value, datetime):
            return datetime.combine(value, time()).astimezone()
        return value


class Function:
    """`names` holds the local variables that annotations written as strings may use."""

    def __init__(
        self,
        function: Callable[..., Any],
        templates: tuple[str, ...],
        threshold: float | None,
        names: Mapping[str, Any],
    ) -> None:
        if not inspect.isroutine(inspect.unwrap(function)) or not function.__name__.isidentifier():
            raise IntentRecError(f"on declares a function that has a name, not {function!r:.60}. Use def.")
        self._function, self._signature = function, inspect.signature(function)
        doc = docstring_parser.parse(inspect.getdoc(function) or "")
        told = {param.arg_name: tools.description(param.description, param.arg_name) for param in doc.params}
        description = tools.description(doc.description, function.__name__)
        self.intent = Intent(function.__name__, description=description, threshold=threshold)
        self._parameters: dict[str, _Parameter] = {}
        scopes = getattr(inspect.unwrap(function), "__globals__", {}), names
        for name, parameter in self._signature.parameters.items():
            try:
                self._parameters[name] = _read(parameter, _hint(parameter, *scopes), told.get(name))
            except IntentRecError as error:
                raise IntentRecError(f"Parameter {name!r} of {function.__name__}: {error}") from None
            self.intent.add_slot(self._parameters[name].slot)
        for template in templates:
            self.intent.add_template(template)

    def call(self, result: Result) -> Any:
        bound = self._signature.bind_partial()
        for name, parameter in self._parameters.items():
            if name in result.missing or (parameter.slot.required and name not in result.slots):
                raise IntentRecError(
                    f"{result.intent} cannot be called without {name!r}. "
                    "Ask for each slot in result.missing, and parse the answer with after=result."
                )
            if name in result.slots:
                try:
                    bound.arguments[name] = parameter.argument(result.slots[name])
                except (ValueError, KeyError, TypeError, ArithmeticError):
                    if result.slots[name] == parameter.slot.default:
                        continue  # The function's own default need not be of its type.
                    raise IntentRecError(
                        f"{result.intent} cannot be called: {str(result.slots[name])!r:.60} is no value "
                        f"for its {self._signature.parameters[name]}. Ask for {name!r} again."
                    ) from None
        bound.apply_defaults()
        return self._function(*bound.args, **bound.kwargs)


def _hint(parameter: inspect.Parameter, module: dict[str, Any], names: Mapping[str, Any]) -> Any:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        raise IntentRecError("it takes any number of arguments. Give each slot a parameter of its own.")
    if parameter.annotation is parameter.empty:
        if parameter.name in ("self", "cls"):
            raise IntentRecError("it belongs to a method. Declare the bound one: model.on(...)(shop.method).")
        raise IntentRecError(f"it has no type. Write one, such as `{parameter.name}: str`.")
    # One at a time, since the return type may be known only to a type checker.
    holder = SimpleNamespace(__annotations__={"hint": parameter.annotation})
    try:
        return get_type_hints(holder, module, names, include_extras=True)["hint"]
    except (NameError, AttributeError, TypeError, SyntaxError) as error:
        raise IntentRecError(f"its type cannot be read ({error}). Define it above the function.") from None


def _read(parameter: inspect.Parameter, hint: Any, description: str | None) -> _Parameter:
    kind, notes = _bare(hint)
    if many := get_origin(kind) is list and len(get_args(kind)) == 1:
        kind, inner = _bare(*get_args(kind))
        notes = inner + notes
    members = _members(kind)
    kinds = (None,) if members else _KINDS.get(kind) if isinstance(kind, type) else None
    if kinds is None:
        raise IntentRecError(
            f"its type {inspect.formatannotation(kind)} is no kind of slot. Use Literal, an Enum, "
            f"{', '.join(known.__name__ for known in _KINDS)}, or a list of one of these."
        )
    name, entity = parameter.name, None
    # A pydantic Field keeps its constraints as notes of their own.
    notes = [one for note in notes for one in (*getattr(note, "metadata", ()), note)]
    for note in notes:
        if isinstance(note, Slot):
            raise IntentRecError("the parameter is the slot. Annotate it with the entity alone.")
        if isinstance(note, list | tuple | set | re.Pattern) or note is Entity:
            raise IntentRecError(f"{note!r:.60} is not read. Annotate it with an Entity({name!r}, ...).")
        if entity is None and kind is str and (pattern := getattr(note, "pattern", None)):
            entity = Entity(name, pattern=pattern)
        # A string, or pydantic's Field(description=...).
        text = note if isinstance(note, str) else getattr(note, "description", None)
        entity, description = note if isinstance(note, Entity) else entity, text or description
    if entity is None and members:
        entity = tools.choices(
            name, {key: [m.name] if isinstance(m, Enum) else [] for key, m in members.items()}
        )
    entity = entity or (Entity.builtin(kinds[0]) if kinds[0] else Entity(name))
    if entity.kind not in kinds:
        raise IntentRecError(f"{entity} gives no {inspect.formatannotation(kind)}. Change one of the two.")
    required = parameter.default is parameter.empty
    default = None if required else _stored(parameter.default, members)
    slot = entity.slot(name, required=required, default=default, many=many, description=description)
    bounds = [(key, b) for note in notes for key in _BOUNDS if (b := getattr(note, key, None)) is not None]
    return _Parameter(replace(slot, schema=_schema(kind, members)), kind, members, bounds)


def _bare(hint: Any) -> tuple[Any, list[Any]]:
    """The type inside any aliases, `Annotated` and `| None`, and what it was annotated with."""
    kind, _, notes = introspection.inspect_annotation(
        hint, annotation_source=introspection.AnnotationSource.ANY, unpack_type_aliases="eager"
    )
    if isinstance(kind, NewType):
        kind, inner = _bare(kind.__supertype__)
        return kind, inner + notes
    if introspection.is_union_origin(get_origin(kind)):
        options = [option for option in get_args(kind) if option is not NoneType]
        if len(options) == 1:
            kind, inner = _bare(*options)
            return kind, inner + notes
    return kind, notes


def _members(kind: Any) -> dict[str, Any]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {_listed(member): member for member in kind}
    if typing_objects.is_literal(get_origin(kind)):
        values = [value for value in introspection.get_literal_values(kind) if value is not None]
        if all(type(value) in (str, int) or isinstance(value, Enum) for value in values):
            return {_listed(value): value for value in values}
    return {}


def _listed(member: Any) -> str:
    if isinstance(member, Enum):
        return (member.value if isinstance(member.value, str) else member.name.lower()).strip()
    return str(member).strip()


def _stored(default: Any, members: Mapping[str, Any]) -> Any:
    if isinstance(default, list | tuple):
        return [_stored(item, members) for item in default]
    return _listed(default) if members and default is not None else default


def _schema(kind: Any, members: Mapping[str, Any]) -> tools.Json | None:
    """What the type says that its entity does not."""
    if members and all(type(member) is int for member in members.values()):
        return {"type": "integer", "enum": list(members.values())}
    if members:
        return {"type": "string", "enum": list(members)}
    return {"type": "integer"} if kind is int else None
