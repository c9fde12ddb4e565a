"""`IntentRec`: declare, then load or build.

Declaring needs neither numpy nor the encoder's runtime, so what does is imported where it is used.
"""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from intentrec.declare import checks, tools
from intentrec.declare.intent import Intent
from intentrec.declare.spec import Spec
from intentrec.declare.tracking import Origin, Setting, Tracked, caller
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.parser import Parser
from intentrec.result import Result
from intentrec.text import MAX_EXAMPLE_LENGTH, is_english

if TYPE_CHECKING:
    from intentrec.building import TrainReport
    from intentrec.bundle import Declarations, Model
    from intentrec.declare.functions import Function
    from intentrec.encoder.catalog import Source
    from intentrec.engine import Engine
    from intentrec.formats import Project

F = TypeVar("F", bound=Callable[..., Any])


class Generated(NamedTuple):
    text: str
    intent: str
    similar: bool  # false: it says the opposite, and was taught as a near miss


class IntentRec(Tracked, Parser):
    """A bot's intents. Parsing trains first if they have changed, so a stale model never answers."""

    name = Setting(checks.check_name)
    encoder = Setting(checks.check_encoder)
    language = Setting(checks.check_language)
    negation = Setting(checks.check_negation)
    augment = Setting(checks.check_augment)
    device = Setting(checks.check_device)

    def __init__(
        self,
        name: str | None = None,
        *,
        encoder: str | os.PathLike[str] | None = None,
        language: str = "en",
        threshold: float = 0.5,
        negation: bool = True,
        augment: bool | int = False,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        self._edits = 0
        self._current: tuple[int, Engine] | None = None
        self._intents: dict[str, Intent] = {}
        self._functions: dict[str, Function] = {}
        self._bundle: Model | None = None
        self._is_unpickled = False
        self._thresholds: Mapping[str, float] = {}
        self._none: dict[str, Origin] = {}
        self._unlabeled: set[str] = set()
        self.name, self.encoder, self.language, self.negation = name, encoder, language, negation
        self.augment, self.device, self.threshold = augment, device, threshold

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **settings: Any) -> Self:
        """Declarations from a file or folder in any supported format. More can be added afterwards."""
        from intentrec import formats

        project = formats.read(checks.check_path(path, "The file to read"), language=settings.get("language"))
        model = cls(**{"language": project.language or "en", **settings})
        model.add_project(project)
        return model

    @property
    def threshold(self) -> float:
        return self._threshold

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self._threshold = checks.check_threshold(threshold)

    @property
    def thresholds(self) -> Mapping[str, float]:
        return MappingProxyType(self._thresholds)

    @property
    def intents(self) -> Mapping[str, Intent]:
        """The declared intents by name, for adding examples to them."""
        return MappingProxyType(self._intents)

    @property
    def none_examples(self) -> Mapping[str, Origin]:
        """Each None example, with where it was declared."""
        return MappingProxyType(self._none)

    @property
    def unlabeled(self) -> frozenset[str]:
        return frozenset(self._unlabeled)

    @property
    def fingerprint(self) -> str:
        return self.engine().fingerprint

    def add(self, *intents: Intent) -> None:
        known = dict(self._intents)
        for intent in intents:
            if not isinstance(intent, Intent):
                hint = " Unpack the list: add(*intents)." if isinstance(intent, list | tuple) else ""
                raise IntentRecError(f"add takes Intent objects, not {intent!r:.60}.{hint}")
            if known.setdefault(intent.name, intent) is not intent:
                raise IntentRecError(
                    f"Two intents are named {intent.name!r}, at {known[intent.name].origin} and "
                    f"{intent.origin}. Rename one, or add all the examples to the first."
                )
            intent.check_language(self.language)
        for intent in intents:
            intent.add_user(self)
        self._intents = known
        if any(intent.threshold is not None for intent in intents):
            self.gather_thresholds()
        self.mark_changed()

    def on(self, *templates: str, threshold: float | None = None) -> Callable[[F], F]:
        """Declare a function as an intent, with a slot for each parameter. It is returned unchanged."""
        from intentrec.declare.functions import Function

        if any(map(callable, templates)):
            raise IntentRecError("on takes templates, and gives the decorator. Write @model.on().")

        def declare(function: F) -> F:
            declared = Function(function, templates, threshold, sys._getframe(1).f_locals)
            self.add(declared.intent)
            self._functions[declared.intent.name] = declared
            return function

        return declare

    def call(self, result: Result) -> Any:
        """Run the function of the result's intent, with values of the types that it asks for."""
        if not isinstance(result, Result):
            raise IntentRecError(f"call takes the Result of a parse, not {result!r:.60}.")
        if result.intent is None:
            raise IntentRecError(
                "The result has no intent, so there is nothing to call. Check result.intent."
            )
        if result.intent not in self._functions:
            raise IntentRecError(f"Intent {result.intent!r} has no function. Declare it with @model.on().")
        return self._functions[result.intent].call(result)

    def tools(self) -> list[dict[str, Any]]:
        """The intents with JSON Schema parameters, to hand to a language model. Nothing is trained."""
        return [*map(tools.write, self.spec().intents)] if self._intents else []

    def add_file(self, path: str | os.PathLike[str]) -> None:
        """Add a file's examples to the intents already declared, and declare those that are new."""
        from intentrec import formats

        project = formats.read(checks.check_path(path, "The file to read"), language=self.language)
        project.notes += project.misfits(self._intents, self.language)
        project.notes += (
            f"{intent.origin}: {intent.name} has no parameter {slot!r}, so call passes it no such value. "
            "Name the label after a parameter."
            for intent in project.intents
            for slot in intent.slots
            if intent.name in self._functions and slot not in self._intents[intent.name].slots
        )
        self.add_project(project)

    def add_none(self, utterances: Iterable[str]) -> None:
        """Add examples of what the bot must not act on."""
        texts = checks.check_list(utterances, "The examples of add_none")
        self._none |= dict.fromkeys([checks.check_text(text, "A None example") for text in texts], caller())
        self.mark_changed()

    def add_unlabeled(self, texts: Iterable[str]) -> None:
        """Add raw text from the bot's domain, such as chat logs. Blank and overlong lines are passed over."""
        if isinstance(texts, str | os.PathLike):
            raise IntentRecError("add_unlabeled takes a list of texts. For a file, pass its lines.")
        lines = checks.check_list(texts, "The texts of add_unlabeled")
        usable = [
            line for line in lines if not isinstance(line, str) or 0 < len(line.strip()) <= MAX_EXAMPLE_LENGTH
        ]
        self._unlabeled |= {checks.check_text(line, "An unlabelled text") for line in usable}
        self.mark_changed()

    def train(self) -> TrainReport:
        """Load the model for these declarations, or build it."""
        return self._update()[1]

    def generated(self) -> list[Generated]:
        """The sentences that `augment` made from the declared ones."""
        engine = self.engine()
        made = engine.artifact["intents"].meta["generated"]
        return [Generated(text, engine.reader.names[label], similar) for text, label, similar in made]

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write a self-contained bundle for `intentrec.load`, in place of a bundle or an empty folder."""
        from intentrec import bundle
        from intentrec.encoder import catalog

        if self._bundle:
            raise IntentRecError("The model answers from a bundle. Copy that, or export before use_bundle.")
        path = checks.check_path(folder, "A bundle's folder")
        model = bundle.Model(self.engine(), self._threshold, self.name, self._thresholds)
        networks = catalog.use_converted(self.encoder_sources(), bundle.network_files)
        bundle.write(path, model, self._declarations(), networks)

    def use_bundle(self, folder: str | os.PathLike[str]) -> None:
        """Answer from this bundle, and never train. It must have been exported from the same declarations."""
        from intentrec import bundle

        loaded = bundle.load(folder, device=self.device)
        if self._intents:
            loaded.engine_for(self._declarations())
        self._bundle = loaded
        self.mark_changed()

    def add_project(self, project: Project) -> None:
        """`add_file`, for declarations that have been read already."""
        known = self._intents
        self.add(*(intent for intent in project.intents if intent.name not in known))
        for intent in project.intents:
            if intent.name in known:
                known[intent.name].extend(intent)
        self._none = project.none | self._none
        self.mark_changed()
        for note in project.notes:
            warnings.warn(note, IntentRecWarning, stacklevel=3)

    def spec(self) -> Spec:
        """The declarations as they are now, frozen."""
        if not self._intents:
            raise IntentRecError(
                "The model has no intents. Declare one first: model.add(Intent('greet', ['hello', 'hi']))."
            )
        for intent in self._intents.values():
            intent.check_language(self.language)
        intents = tuple(intent.spec() for _, intent in sorted(self._intents.items()))
        none = tuple(sorted({" ".join(text.split()) for text in list(self._none)}))
        return Spec(intents, none, tuple(sorted(self._unlabeled)), self.language, self.negation, self.augment)

    def engine(self) -> Engine:
        current = self._current
        return current[1] if current and current[0] == self._edits else self._update()[0]

    def encoder_sources(self) -> tuple[Source, ...]:
        from intentrec.encoder import catalog

        return catalog.sources(self._encoder_name())

    def train_afresh(self, spec: Spec, threshold: float) -> Model:
        """A model for part of the data, with this one's encoder. Only features are cached."""
        from intentrec import building, bundle

        with _training_lock():
            return bundle.Model(building.train_afresh(spec, self.encoder_sources()), threshold)

    def gather_thresholds(self) -> None:
        """Kept at hand, so that a parse need not ask each intent."""
        own = ((name, intent.threshold) for name, intent in self._intents.items())
        self._thresholds = {name: threshold for name, threshold in own if threshold is not None}

    def mark_changed(self) -> None:
        self._edits += 1

    def __getstate__(self) -> dict[str, Any]:
        """Trains first, so that each process which gets the declarations finds their model in the cache."""
        fingerprint = self.fingerprint if self._intents else None
        return super().__getstate__() | {"_current": None, "_is_unpickled": True, "fingerprint": fingerprint}

    def __setstate__(self, state: dict[str, Any]) -> None:
        fingerprint = state.pop("fingerprint", None)
        vars(self).update(state)
        for intent in self._intents.values():
            intent.add_user(self)
        for device, engine in tuple(_unpickled):
            if (device, engine.fingerprint) == (self.device, fingerprint):
                self._current = self._edits, engine

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """An engine never changes, so the two share it until either is edited."""
        twin = memo[id(self)] = object.__new__(type(self))
        state = deepcopy(super().__getstate__() | {"_current": None}, memo)
        twin.__setstate__(state | {"_current": self._current})
        return twin

    def _update(self) -> tuple[Engine, TrainReport]:
        from intentrec import building
        from intentrec.encoder import catalog
        from intentrec.engine import Engine

        with _training_lock():
            edits, current = self._edits, self._current
            if current and current[0] == edits:
                return current[1], building.TrainReport(False, 0, current[1].fingerprint)
            if self._bundle:
                self._current = edits, (engine := self._bundle.engine_for(self._declarations()))
                return engine, building.TrainReport(False, 0, engine.fingerprint)
            spec, sources = self.spec(), self.encoder_sources()
            engine, report = building.load_or_train(spec, sources)
            if self.device != "cpu":
                engine = Engine(engine.artifact, catalog.load(sources, self.device)[0], engine.fingerprint)
            self._current = edits, engine
            if self._is_unpickled:
                _unpickled.append((self.device, engine))
        for conflict in engine.reader.declared.conflicts:
            warnings.warn(conflict, IntentRecWarning, stacklevel=3)
        return engine, report

    def _encoder_name(self) -> str:
        return self.encoder or ("fast" if is_english(self.language) else "multilingual")

    def _declarations(self) -> Declarations:
        from intentrec.bundle import Declarations

        return Declarations.of(self.spec(), self._encoder_name())


# A pool unpickles its model again for each task, and the copy takes the engine of an earlier one.
_unpickled: deque[tuple[str, Engine]] = deque(maxlen=4)
_locks: dict[int, threading.RLock] = {}


def _training_lock() -> threading.RLock:
    """One training at a time in a process. A forked child gets its own lock, whoever held the parent's."""
    return _locks.setdefault(os.getpid(), threading.RLock())
