"""A copy of the user's own modules, taken when the config is read.

Workers import from the copy, never from disk. So the code that runs is the code in the key, even if the
user edits a file meanwhile or the worker is on another machine.
"""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, resolve_name, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import NamedTuple

from harness.core.seeds import digest
from harness.plugins.files import is_own
from harness.plugins.versions import version_of

FILE_PREFIX = "_plugin_"  # under its own name, a file called random.py would replace that module
CONVERSIONS = {"to_igraph": "igraph", "to_networkx": "networkx", "to_scipy": "scipy.sparse"}


class ModuleSource(NamedTuple):
    path: Path
    text: bytes


@dataclass
class Snapshot:
    """What a function imports.

    Attributes:
        sources: The user's Python modules by name.
        binaries: The digests of the user's compiled modules, which are imported from disk.
        libraries: Installed modules that the user's code imports.
    """

    search_path: list[str]
    sources: dict[str, ModuleSource] = field(default_factory=dict)
    binaries: dict[str, str] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of the libraries, on the machine where the snapshot was finished."""
        packages = {name.partition(".")[0] for name in self.libraries} - {"harness", *sys.stdlib_module_names}
        return {name: version_of(name) for name in sorted(packages)}

    def identity(self) -> dict[str, str]:
        own = {f"module {name}": digest(source.text) for name, source in self.sources.items()}
        return own | self.binaries | self.versions

    def add(self, name: str, path: Path) -> None:
        self.sources[name] = ModuleSource(path, path.read_bytes())

    def add_imports(self, names: Iterable[str]) -> None:
        """Add these modules, and all that the user's modules import, inside functions too. Nothing is run."""
        waiting, seen = [*names, *self.sources], set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            if "." in name:
                waiting.append(name.rpartition(".")[0])
            if name not in self.sources and (spec := _find_without_running(name)):
                self.consider(spec)
            if name in self.sources:
                waiting.extend(_imported_names(name, self.sources[name]))

    def consider(self, spec: ModuleSpec) -> None:
        if spec.origin is None:  # a folder without __init__.py
            folder = next(iter(spec.submodule_search_locations or ()), None)
            if folder and is_own(Path(folder)):
                self.sources[spec.name] = ModuleSource(Path(folder, "__init__.py"), b"")
        elif not (spec.has_location and is_own(Path(spec.origin))):
            self.libraries.add(spec.name)
        elif spec.origin.endswith(".py"):
            self.add(spec.name, Path(spec.origin).absolute())
        else:
            self.binaries[f"module {spec.name}"] = digest(Path(spec.origin).read_bytes())


class Importer(MetaPathFinder, Loader):
    """Serves a snapshot's modules. Each importer has its own, so two plugins may both have a `helpers`."""

    def __init__(self, snapshot: Snapshot, locate: Callable[[Path], Path] = Path) -> None:
        self.snapshot, self._locate = snapshot, locate
        self._copied = set(snapshot.sources)
        self.modules: dict[str, ModuleType] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in self.snapshot.sources if name in sys.modules}
        usual_path = sys.path[:]
        sys.modules.update(self.modules)
        sys.path[:0] = self._search_path
        sys.meta_path.insert(0, self)
        try:
            with self._own_kernel_cache():
                yield
        finally:
            sys.meta_path.remove(self)
            sys.path[:] = usual_path
            served = (name for name in self.snapshot.sources if self._has_served(name))
            self.modules = {name: sys.modules.pop(name) for name in served}
            sys.modules.update(hidden)

    def _own_kernel_cache(self) -> AbstractContextManager[None]:
        """A kernel that the user has numba cache must not outlive an edit to any of these modules."""
        if "numba" not in sys.modules and "numba" not in self.snapshot.versions:
            return nullcontext()
        from harness.core.compiling import cache_folder

        return cache_folder(digest(*(source.text for source in self.snapshot.sources.values())))

    @cached_property
    def _search_path(self) -> list[str]:
        copies = (self._locate(Path(folder)) for folder in self.snapshot.search_path)
        return list(
            dict.fromkeys([*(str(copy) for copy in copies if copy.is_dir()), *self.snapshot.search_path])
        )

    def share_with_child_processes(self) -> None:
        """While active. A pool's process imports a function's module by name, and no file has that name."""
        sys.path.append(self._stand_ins.name)

    @cached_property
    def _stand_ins(self) -> TemporaryDirectory[str]:
        folder = TemporaryDirectory(prefix="harness-")
        for name, (path, text) in self.snapshot.sources.items():
            if name.startswith(FILE_PREFIX):
                lines = f"__file__ = {str(self._locate(path))!a}\nexec(compile({text!r}, __file__, 'exec'))\n"
                Path(folder.name, f"{name}.py").write_text(lines)
        return folder

    def _has_served(self, name: str) -> bool:
        return getattr(sys.modules.get(name), "__loader__", None) is self

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # This catches the imports that reading cannot: by a computed name, or after a change to sys.path.
        if name not in self.snapshot.sources:
            spec = _ask_finders(name, path)
            if spec and spec.has_location and is_own(Path(str(spec.origin))):
                self.snapshot.consider(spec)
        if name not in self.snapshot.sources:
            return None
        file = self.snapshot.sources[name].path
        if name in self._copied:
            file = self._locate(file)
        folders = [str(file.parent)] if file.name == "__init__.py" else None
        return spec_from_file_location(name, file, loader=self, submodule_search_locations=folders)

    def exec_module(self, module: ModuleType) -> None:
        text, file = self.snapshot.sources[module.__name__].text, str(module.__file__)
        code = compile(text, file, "exec", dont_inherit=True)
        linecache.cache[file] = (len(text), None, decode_source(text).splitlines(keepends=True), file)
        exec(code, vars(module))


def _ask_finders(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    finders = (finder for finder in sys.meta_path if not isinstance(finder, Importer))
    return next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)


def _find_without_running(name: str) -> ModuleSpec | None:
    package, _, last = name.rpartition(".")
    if not package:
        return _ask_finders(name, None)
    parent = _find_without_running(package)
    if parent is None or not parent.submodule_search_locations:
        return None
    # Asked by its last part, since a namespace package's finder would look its parent up in sys.modules.
    if spec := PathFinder.find_spec(last, list(parent.submodule_search_locations)):
        spec.name = name
    return spec


def _imported_names(name: str, source: ModuleSource) -> Iterator[str]:
    package = name if source.path.name == "__init__.py" else name.rpartition(".")[0]
    with suppress(SyntaxError):  # importing the module reports it, with its line
        for node in ast.walk(ast.parse(source.text)):
            match node:
                case ast.Import(names=aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module=module, names=aliases, level=level):
                    with suppress(ImportError):
                        base = resolve_name("." * level + (module or ""), package)
                        yield from (f"{base}.{alias.name}" for alias in aliases)
                case ast.Attribute(attr=method) if method in CONVERSIONS:
                    yield CONVERSIONS[method]
                case ast.Call(
                    func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                    args=[ast.Constant(value=str(module)), *_],
                ) if not module.startswith("."):
                    yield module
