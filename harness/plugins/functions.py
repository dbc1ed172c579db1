"""The user's Python functions: in a file, in a module, behind an entry point, or handed over directly."""

from __future__ import annotations

import dis
import io
import os
import pickle
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, chdir, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import reduce
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from harness.algorithms import call
from harness.benchmarks import generate
from harness.core.answers import as_communities
from harness.core.errors import InputError, unknown_name
from harness.core.graph import Graph
from harness.core.hierarchy import Answer
from harness.core.network import Network
from harness.core.seeds import digest
from harness.plugins.code import CATALOGUES, Code
from harness.plugins.snapshot import Importer, Snapshot
from harness.plugins.versions import distribution_of

_loaded: dict[tuple[str, str], tuple[Importer, Any]] = {}


@dataclass(frozen=True)
class UserFunction(Code):
    """`target` is "module:function", or a pickled callable."""

    snapshot: Snapshot = field(default_factory=lambda: Snapshot([]))
    target: str | bytes = ""

    @contextmanager
    def loaded(self, mirror: Path | None = None) -> Iterator[Any]:
        place = (self.key, str((mirror, self.snapshot.search_path)))
        if place not in _loaded:
            importer = Importer(self.snapshot, mirror)
            with importer.active():
                _loaded[place] = importer, self._component()
        importer, component = _loaded[place]
        with importer.active():
            yield component

    def _component(self) -> Any:
        function = pickle.loads(self.target) if isinstance(self.target, bytes) else _fetch(self.target)
        kind = CATALOGUES[self.kind].kind
        declared = getattr(function, "component", None)
        component = declared if isinstance(declared, kind) else kind()
        return replace(component, name=self.name, function=function, **self.traits)

    def answer(
        self,
        graph: Graph,
        seed: int,
        params: Mapping[str, Any],
        clock: AbstractContextManager[Any],
        mirror: Path | None,
    ) -> Answer:
        with self.loaded(mirror) as algorithm, chdir(Path.cwd()):
            # Imports inside the function are not its own work. One that fails there is for it to handle.
            for module in sorted(self.snapshot.libraries - sys.modules.keys()):
                with suppress(Exception):
                    import_module(module)
            _seed_globally(seed)
            own_graph, own_params = deepcopy((graph, params))
            with clock:
                return call(algorithm, own_graph, seed, own_params)

    def network(self, seed: int, params: Mapping[str, Any]) -> Network:
        with self.loaded() as benchmark:
            _seed_globally(seed)

            def make(rng: np.random.Generator, **params: Any) -> Network:
                return _as_network(benchmark.function(rng, **params))

            return generate(replace(benchmark, function=make), seed, params)


def _seed_globally(seed: int) -> None:
    """networkx, igraph and much other code draw from the global generators."""
    random.seed(seed)
    np.random.seed(seed)


def _as_network(value: Any) -> Network:
    """A user's benchmark returns a graph of any library, alone or with its truth."""
    from harness.formats.objects import as_graph

    if isinstance(value, Network):
        return value
    given, truth = value if isinstance(value, tuple) and len(value) == 2 else (value, None)
    graph = as_graph(given)
    known = None if truth is None else as_communities(truth, graph.names, overlapping=False)
    return Network(graph, known)


def find_code(kind: str, use: str | Callable[..., Any], folder: Path) -> Code:
    """What `use` names. Files and modules are looked for in `folder` first."""
    if not isinstance(use, str):
        return _from_callable(kind, use)
    if ":" in use:
        return _from_reference(kind, use, folder)
    if (name := use.lower().replace("-", "_")) in CATALOGUES[kind]:
        return Code.built_in(kind, name)
    if use.endswith(".py"):
        raise InputError(f"name the function too, as in {use}:{Path(use).stem}")
    installed = entry_points(group=f"harness.{kind}s")
    if use not in installed.names:
        raise InputError(unknown_name(kind, use, [*CATALOGUES[kind], *sorted(installed.names)]))
    return replace(_from_reference(kind, f"{installed[use].module}:{installed[use].attr}", folder), name=use)


def _from_reference(kind: str, use: str, folder: Path) -> UserFunction:
    module, _, attribute = use.rpartition(":")
    snapshot = Snapshot([str(folder)])
    if module.endswith(".py"):
        path = Path(os.path.normpath(folder / Path(module).expanduser()))
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        # Under its own name, a file called infomap.py would hide the library.
        module = "_plugin_" + path.stem.replace(".", "_")
        snapshot = Snapshot([str(path.parent)])
        snapshot.add(module, path)
    target = f"{module}:{attribute}"
    importer = Importer(snapshot, recording=True)
    with importer.active():
        snapshot.add_imports([module])
    with importer.active(), _blaming_user(snapshot, use):
        function = _fetch(target)
        snapshot.add_imports([])
        snapshot.search_path = list(dict.fromkeys(map(os.path.abspath, sys.path)))
    if not callable(function):
        raise InputError(f"{use} is not a function")
    identity = {"function": target, **snapshot.identity()}
    if module not in snapshot.sources and (distribution := distribution_of(module)):
        # It lists each file's hash, and so changes when edited code is installed under the same version.
        identity["installed files"] = digest(distribution.read_text("RECORD"))
    return UserFunction(kind, attribute, identity, snapshot=snapshot, target=target)


def _fetch(target: str) -> Any:
    module, _, attribute = target.rpartition(":")
    loaded = import_module(module)
    if not hasattr(loaded, attribute.partition(".")[0]):
        functions = [name for name, value in vars(loaded).items() if isinstance(value, FunctionType)]
        raise InputError(unknown_name("function", attribute, functions))
    return reduce(getattr, attribute.split("."), loaded)


@contextmanager
def _blaming_user(snapshot: Snapshot, use: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except SyntaxError as error:
        raise InputError(f"cannot import {use}: {error.msg}", error.filename, error.lineno) from error
    except (Exception, SystemExit) as error:
        own = {str(source.path) for source in snapshot.sources.values()}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        place = (frames[-1].filename, frames[-1].lineno) if frames else (None, None)
        raise InputError(f"cannot import {use}: {type(error).__name__}: {error}", *place) from error


class _Fingerprinter(cloudpickle.Pickler):
    """Pickles code without its file and line, which change whenever a notebook restarts."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            steps = dis.get_instructions(value)
            imported = [step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval]
            # `from package import module` leaves the module's name among the others.
            self.modules.update(f"{package}.{name}" for package in imported for name in value.co_names)
            parts = value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
            return tuple, (parts,)
        if isinstance(value, ModuleType):
            self.modules.update(name for name in sys.modules if f"{name}.".startswith(f"{value.__name__}."))
        elif isinstance(value, FunctionType | type) and value.__module__:
            self.modules.add(value.__module__)
        return super().reducer_override(value)


def _from_callable(kind: str, function: Callable[..., Any]) -> UserFunction:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    fingerprint = io.BytesIO()
    fingerprinter = _Fingerprinter(fingerprint)
    try:
        fingerprinter.dump(function)
        pickled = cloudpickle.dumps(function)
    except Exception as error:
        raise InputError(f"{name} cannot be sent to a worker process: {error}") from error
    snapshot = Snapshot(list(map(os.path.abspath, sys.path)))
    snapshot.add_imports(fingerprinter.modules - {"__main__"})
    identity = {"function": digest(fingerprint.getvalue()), **snapshot.identity()}
    return UserFunction(kind, name, identity, snapshot=snapshot, target=pickled)
