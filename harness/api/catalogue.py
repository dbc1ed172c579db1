"""What is built in, as `harness list` and the documentation show it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args, get_origin

from harness.benchmarks.datasets import DATASETS
from harness.config.sources import read_config, shipped_configs
from harness.core.component import Algorithm, Component, Metric
from harness.core.errors import InputError, unknown_name
from harness.core.parameters import REQUIRED
from harness.plugins.code import CATALOGUES

KINDS = ("algorithms", "benchmarks", "metrics", "datasets", "configs")


def summaries(kind: str) -> dict[str, str]:
    if kind == "datasets":
        return {name: dataset.description for name, dataset in DATASETS.items()}
    if kind == "configs":
        return {
            name: read_config(path).plain().get("description", "") for name, path in shipped_configs().items()
        }
    return {name: component.summary for name, component in CATALOGUES[kind.removesuffix("s")].items()}


def named(name: str) -> list[Component]:
    """Usually one, but `surprise` is both an algorithm and a metric."""
    if found := [catalogue[name] for catalogue in CATALOGUES.values() if name in catalogue]:
        return found
    others = (*DATASETS, *shipped_configs(), *KINDS)
    raise InputError(
        unknown_name("name", name, (*(each for kind in CATALOGUES.values() for each in kind), *others))
    )


def text_of(name: str) -> str | None:
    """Of a dataset or a shipped config."""
    if name in DATASETS:
        return f"{DATASETS[name].description}\n\nCite: {DATASETS[name].citation}"
    return shipped_configs()[name].read_text("utf-8") if name in shipped_configs() else None


def parameter_rows(component: Component) -> list[tuple[str, str, str]]:
    return [
        (
            name,
            "required" if each.default is REQUIRED else _as_yaml(each.default),
            each.description + (f" ({', '.join(choices)})" if (choices := _choices(each.annotation)) else ""),
        )
        for name, each in component.parameters.items()
    ]


def particulars(component: Component) -> Iterator[tuple[str, str]]:
    if isinstance(component, Algorithm):
        yield "Weights", "used" if component.weighted else "ignored"
        yield "Answers with", "a cover" if component.overlapping else "a partition"
        yield "Cost", component.cost
    if isinstance(component, Metric):
        yield "Better", {True: "higher", False: "lower", None: "neither"}[component.higher_is_better]
        yield "Range", "{:g} to {:g}".format(*component.bounds)
        yield "Sees the truth", "yes" if component.sees_truth else "no"
        yield "Defined for covers", "yes" if component.covers else "no"
    for citation in component.citations:
        yield "Cite", str(citation)


def _as_yaml(value: Any) -> str:
    return "-" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    inner = get_args(annotation)[:1] if get_origin(annotation) is Annotated else get_args(annotation)
    return [choice for part in inner for choice in _choices(part)]
