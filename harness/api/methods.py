"""A method as `detect` takes it: an algorithm, its parameters, and where to cut its hierarchy."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from harness.algorithms import ALGORITHMS
from harness.core.errors import InputError, unknown_name
from harness.core.graph import Graph
from harness.core.hierarchy import Answer
from harness.core.partition import Communities
from harness.metrics.cut import cut
from harness.plugins.code import Code
from harness.plugins.functions import find_code

Use = str | Callable[..., Any]

JERARCA = {
    "method": ("scluster", "uvcluster", "rcluster"),
    "tree": ("upgma", "nj"),
    "cut": ("surprise", "modularity"),
}
# Past these sizes a default method would take much longer than all the others together.
SCLUSTER_NODES_TIMES_EDGES = 10**8
INFOMAP_EDGES = 200_000

_SETTINGS = re.compile(r":(?=\s*\w+\s*=)")
_NEXT_SETTING = re.compile(r",(?=\s*\w+\s*=)")


@dataclass(frozen=True, eq=False)
class Method:
    """One entry of the ranking.

    Attributes:
        weighted: Whether the algorithm uses weights.
        in_jerarca: One of the analyses of `jerarca`, which share their draws and get that program's files.
    """

    label: str
    code: Code
    params: Mapping[str, Any]
    cut: Code | None
    weighted: bool
    in_jerarca: bool = False

    @classmethod
    def of(cls, use: Use, settings: Mapping[str, Any], label: str = "") -> Method:
        """`settings` are its parameters, and perhaps `cut` and `overlapping`."""
        code, params = find_code("algorithm", use, Path.cwd()), dict(settings)
        algorithm, by = code.describe(), params.pop("cut", None)
        if "overlapping" not in algorithm.parameters and params.pop("overlapping", False):
            code = replace(code, traits={"overlapping": True})
        measure = None if by is None else blind_measure(by)
        return cls(label or code.name, code, algorithm.check(params), measure, algorithm.weighted)

    def seen(self, graph: Graph) -> Graph:
        """A method that ignores weights is cut without them too."""
        return graph if self.weighted else graph.unweighted()

    def run(self, graph: Graph, seed: int) -> Answer:
        return self.code.answer(graph, seed, self.params, nullcontext(), None)

    def communities(self, graph: Graph, answer: Answer) -> Communities:
        with self.cut.loaded() if self.cut else nullcontext() as by:
            return cut(self.seen(graph), answer, by).named(graph.node_names)


def blind_measure(use: Use) -> Code:
    """A measure that may choose between answers."""
    code = find_code("metric", use, Path.cwd())
    if code.describe().sees_truth:
        raise InputError(f"{code.name} sees the truth, so it cannot choose; try surprise or modularity")
    if code.describe().higher_is_better is None:
        raise InputError(f"{code.name} only describes, so it cannot choose; try surprise or modularity")
    return code


def parse_methods(texts: Sequence[str]) -> list[Method]:
    """From texts such as `scluster:tree=nj,cut=modularity`, `file.py:function:k=3` and `jerarca`."""
    methods = []
    for text in dict.fromkeys(text.strip() for text in texts):
        use, *rest = _SETTINGS.split(text, maxsplit=1)
        try:
            settings = _parse_settings(*rest) if rest else {}
            if (name := re.split("[:,= ]", use)[0]) != use and name in (*ALGORITHMS, "jerarca"):
                raise InputError(f"write {name}:NAME=VALUE,NAME=VALUE, or one -a for each method")
            methods += _jerarca(settings) if use.lower() == "jerarca" else [Method.of(use, settings, text)]
        except InputError as error:
            raise (error if error.path else InputError(error.cause, f"-a {text}")) from None
    return list({method.label: method for method in sorted(methods, key=lambda m: m.in_jerarca)}.values())


def default_methods(graph: Graph) -> tuple[list[Method], list[str]]:
    """A few fast methods with different ideas of a community, and what the graph's size changed."""
    texts, notes = ["surprise", "infomap", "leiden", "scluster"], []
    if graph.n_edges > INFOMAP_EDGES:
        texts[1] = "infomap:trials=1"
        notes.append("At this size Infomap makes one trial; -a infomap makes its usual ten.")
    if graph.n_nodes * graph.n_edges > SCLUSTER_NODES_TIMES_EDGES:
        texts.remove("scluster")
        notes.append("SCluster is left out, since its time grows as nodes × edges; -a scluster runs it.")
    return parse_methods(texts), notes


def _parse_settings(text: str) -> dict[str, Any]:
    from harness.config.yaml_text import parse_yaml

    settings = {}
    for setting in _NEXT_SETTING.split(text):
        name, _, value = (part.strip() for part in setting.partition("="))
        if name in settings:
            raise InputError(f"{name} is given twice")
        settings[name] = parse_yaml(value, f"the value of {name}", Path.cwd(), lines=False).plain()
    return settings


def _jerarca(settings: Mapping[str, Any]) -> list[Method]:
    """The 12 analyses, or those that have the method, tree or cut that is named."""
    choices = []
    for name, allowed in JERARCA.items():
        if name in settings and settings[name] not in allowed:
            raise InputError(unknown_name(name, settings[name], allowed))
        choices.append([settings[name]] if name in settings else allowed)
    rest = {name: value for name, value in settings.items() if name not in JERARCA}
    methods = []
    for use, tree, by in product(*choices):
        own = {"tree": tree, "cut": by, **rest}
        label = f"{use}:{','.join(f'{name}={value}' for name, value in own.items())}"
        methods.append(replace(Method.of(use, own, label), in_jerarca=True))
    return methods
