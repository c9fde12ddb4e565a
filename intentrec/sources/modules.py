"""Importing a bot's own modules: afresh each time, and so that they can be stopped."""

import ast
import importlib
import os
import site
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from intentrec.sources.syntax import HALT, add_halts

# An audit event that tells a watcher which file would make a failed import work.
MISSING = "intentrec.missing"


def is_local(path: str) -> bool:
    """Whether an absolute path is the author's, and not part of Python or of an installed package."""
    return not path.startswith(_libraries())


@cache
def _libraries() -> tuple[str, ...]:
    folders = [Path(os.__file__).parent, Path(__file__).parents[1], *site.getsitepackages()]
    folders += [folder for folder in sys.path if folder and any(Path(folder).glob("*.dist-info"))]
    return tuple(f"{folder}{os.sep}" for folder in folders)


class LocalModules:
    """An import hook. It reads no .pyc file, since those miss an edit made within a second of the last."""

    def __init__(self, folder: Path, halt: Callable[[], None]) -> None:
        self._folder, self._halt = folder, halt
        self._names: list[str] = []

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Afterwards the modules are forgotten, so that a reload sees edits and the old ones are freed."""
        path = sys.path[:]
        sys.path.insert(0, str(self._folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            sys.path[:] = path
            for name in self._names:
                sys.modules.pop(name, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is None:
            folder = Path(next(iter(path or ()), self._folder))
            sys.audit(MISSING, folder / f"{name.rpartition('.')[2]}.py")
        elif isinstance(spec.loader, SourceFileLoader) and is_local(spec.loader.path):
            spec.loader = _Loader(name, spec.loader.path, self)
            self._names.append(name)
        elif spec.origin is None and all(map(is_local, spec.submodule_search_locations or ())):
            self._names.append(name)
        return spec

    def main(self, file: Path) -> ModuleType:
        """An empty module for the bot, under the name that its other modules would import."""
        name = "__bot__" if file.stem in sys.modules or file.stem == "__main__" else file.stem
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file.absolute())
        self._names.append(name)
        return module

    def run(self, tree: ast.Module, file: str, module: ModuleType) -> None:
        add_halts(tree)
        vars(module)[HALT] = self._halt
        exec(compile(tree, file, "exec", dont_inherit=True), vars(module))


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, modules: LocalModules) -> None:
        super().__init__(name, path)
        self._modules = modules

    def exec_module(self, module: ModuleType) -> None:
        self._modules.run(ast.parse(self.get_data(self.path), self.path), self.path, module)
