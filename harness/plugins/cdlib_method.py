"""`cdlib:NAME`: any of CDlib's methods that takes a plain graph."""

from __future__ import annotations

import inspect
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from harness.core.citation import Citation
from harness.core.component import Algorithm
from harness.core.errors import InputError, unknown_name
from harness.core.graph import Graph
from harness.core.partition import Communities, Cover
from harness.core.seeds import library_seed
from harness.plugins.code import Code, Files
from harness.plugins.global_seeds import seeded_globally
from harness.plugins.versions import version_of

PREFIX = "cdlib:"
REVISION = 1
CDLIB = Citation(
    "Rossetti, G. and Milli, L. and Cazabet, R.",
    2019,
    "CDLIB: a python library to extract, compare and evaluate communities from complex networks",
    "Applied Network Science",
    "4",
    "52",
)
# Its other modules need two kinds of node, node attributes, or time.
_OVERLAPS = {"crisp_partition": False, "overlapping_partition": True, "edge_clustering": True}
_LIBRARIES = ("cdlib", "networkx", "igraph", "leidenalg", "infomap", "numpy", "scipy")
_SEEDS, _WEIGHTS = ("seed", "random_seed"), ("weight", "weights")
# Each docstring has a table of the graphs that it supports: undirected, directed, weighted.
_SUPPORTED = re.compile(r"=\n\s*(?:Yes|No)\s+(Yes|No)\s+(Yes|No)")


@dataclass(frozen=True)
class CdlibMethod(Code):
    @classmethod
    def named(cls, name: str) -> CdlibMethod:
        if find_spec("cdlib") is None:
            raise InputError(f'{PREFIX}{name} needs CDlib, which is an extra: pip install ".[cdlib]"')
        by_lower_case = {each.lower(): each for each in _functions()}
        if name.lower() not in by_lower_case:
            raise InputError(unknown_name("CDlib method for plain graphs:", name, _functions()))
        identity = {"revision": str(REVISION), **{library: version_of(library) for library in _LIBRARIES}}
        return cls("algorithm", PREFIX + by_lower_case[name.lower()], identity)

    def describe(self) -> Any:
        return replace(_algorithm(self.name.removeprefix(PREFIX)), **self.traits)

    def software(self, params: Mapping[str, Any]) -> dict[str, str]:
        return {"cdlib": version_of("cdlib")}

    @contextmanager
    def ready(self, seed: int, files: Files = ()) -> Iterator[Any]:
        """Few of its methods take a seed, and some leave files in the working folder."""
        with (
            super().ready(seed, files) as algorithm,
            TemporaryDirectory() as scratch,
            chdir(scratch),
            seeded_globally(seed),
        ):
            yield algorithm


@cache
def _functions() -> dict[str, Callable[..., Any]]:
    with redirect_stdout(io.StringIO()):  # it lists the optional packages that are missing
        from cdlib import algorithms

    functions = inspect.getmembers(algorithms, inspect.isfunction)
    return {name: function for name, function in functions if _module_of(function) in _OVERLAPS}


def _module_of(function: Callable[..., Any]) -> str:
    return function.__module__.removeprefix("cdlib.algorithms.")


@cache
def _algorithm(name: str) -> Algorithm:
    function = _functions()[name]
    _, *arguments = inspect.signature(function).parameters.values()
    seeds = [each.name for each in arguments if each.name in _SEEDS]
    overlapping = _OVERLAPS[_module_of(function)]

    def method(graph: Graph, rng: np.random.Generator, **params: Any) -> Communities:
        # Its conversions confuse names with places unless the nodes are 0..n-1, in that order.
        network = graph.to_networkx()
        if graph.weighted:  # many use weights only if told the attribute
            params |= {key: "weight" for key in _WEIGHTS if key in params and params[key] is None}
        else:  # and some cannot do without it
            network.add_edges_from(network.edges, weight=1.0)
        found = function(network, **params, **dict.fromkeys(seeds, library_seed(rng))).communities
        if _module_of(function) == "edge_clustering":
            found = [[node for edge in edges for node in edge[:2]] for edges in found]
        return _communities(found, graph.n_nodes, overlapping)

    supplied = list(inspect.signature(method).parameters.values())[:2]
    own = [
        _checked(each) for each in arguments if each.name not in seeds and each.kind is not each.VAR_KEYWORD
    ]
    vars(method)["__signature__"], method.__doc__ = inspect.Signature(supplied + own), function.__doc__
    table = _SUPPORTED.search(function.__doc__ or "")
    directed, weighted = (answer == "Yes" for answer in table.groups()) if table else (False, False)
    return Algorithm(
        name=PREFIX + name,
        function=method,
        weighted=weighted or any(each.name in _WEIGHTS for each in own),
        directed=directed,
        overlapping=overlapping,
        citations=(CDLIB,),
    )


def _checked(argument: inspect.Parameter) -> inspect.Parameter:
    """Only its simple annotations can be trusted, and only where the default agrees with them."""
    kind, default = argument.annotation, argument.default
    agrees = default is argument.empty or default is None or type(default) in (kind, int)
    annotation: Any = Any
    if kind in (int, float, bool) and agrees and default != np.inf:
        annotation = kind | None if default is None else kind
    return argument.replace(kind=argument.KEYWORD_ONLY, annotation=annotation)


def _communities(groups: list[list[Any]], n_nodes: int, overlapping: bool) -> Communities:
    """A node that a crisp method leaves out stands alone."""
    cover = Cover.from_groups(groups, n_nodes)
    if not overlapping:
        cover = Cover.from_groups([*cover.groups, *np.flatnonzero(~cover.labelled)[:, None]], n_nodes)
    return cover.simplest()
