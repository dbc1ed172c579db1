"""What benchmark and algorithm entries share: `use`, `params`, and the values that vary."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from harness.config.experiment import TOLD, Point
from harness.config.tree import Node
from harness.config.values import product_of
from harness.core.parameters import ParameterError
from harness.plugins.code import Call, Code
from harness.plugins.files import PathText, WatchedFile, exists, watch
from harness.plugins.functions import find_code


def entry_fields(label: str, node: Node, keys: tuple[str, ...]) -> dict[str, Node]:
    """An entry's keys. `label: name` is short for `label: {use: name}`."""
    if not label.strip() or not label.isprintable():
        raise node.error(f"a label should be one line of text; got {label!r}")
    if ":" in label and node.value is None and ".py:" not in label:
        raise node.error(f"put a space after the colon in {label!r}")
    if isinstance(node.value, str) or callable(node.value):
        return {"use": node}
    fields = {} if node.value is True else node.mapping(label)
    return {key: item for key, item in fields.items() if item.value is not None or key not in keys}


def refuse_other_keys(
    label: str, node: Node, fields: Mapping[str, Node], keys: tuple[str, ...], code: Code | None
) -> None:
    for key in fields.keys() - keys:
        if code is not None and key in code.describe().parameters:
            raise fields[key].error(f"{key!r} is a parameter; write it as `params: {{{key}: ...}}`")
    node.holding(dict(fields)).mapping(label, keys)


def code_of(kind: str, node: Node) -> Code:
    use = node.value if callable(node.value) else node.text("use")
    with node.blamed():
        code = find_code(kind, use, node.folder)
    if isinstance(use, str) and ".py:" in use:
        file, _, function = use.rpartition(":")
        node.value = f"{node.holding(file).path('use')}:{function}"
    return code


def watched(node: Node, what: str) -> tuple[WatchedFile, ...]:
    path = node.path(what)
    try:
        files = watch(path)
    except OSError as error:
        raise node.error(f"cannot read {path}: {error.strerror}") from None
    node.value = str(path)
    return files


def points_of(
    code: Code,
    node: Node,
    fields: Mapping[str, Node],
    axes: Mapping[str, list[Node]],
    files: tuple[WatchedFile, ...] = (),
) -> tuple[Point, ...]:
    """Every combination of the axes with the entry's `params`, checked against the function's signature."""
    fixed = fields["params"].mapping("params") if "params" in fields else {}
    if both := sorted(fixed.keys() & axes.keys()):
        raise fixed[both[0]].error(f"{both[0]!r} is both fixed in `params` and varied")
    for item in fields["depends"].items() if "depends" in fields else ():
        files += watched(item, "depends")
    component = code.describe()

    def read(name: str, item: Node) -> tuple[Node, Any, Any, tuple[WatchedFile, ...]]:
        shown = item.plain()
        return item, shown, *_value_and_files(code, component.parameters.get(name), name, item)

    constant = {name: read(name, item) for name, item in fixed.items()}
    varied = {name: [read(name, item) for item in items] for name, items in axes.items()}
    points = []
    for combination in product_of(node, varied):
        given = constant | combination
        values = {name: value for name, (_, _, value, _) in given.items()}
        told = [name for name in values if code.kind == "algorithm" and values[name] == TOLD]
        if told and type(code) is Code and not (told == ["k"] and component.k_counts_groups):
            raise given[told[0]][0].error(
                f"{code.name}'s {told[0]} is not a number of groups, so it cannot be `truth`"
            )
        try:
            params = component.check(values | dict.fromkeys(told, 2)) | dict.fromkeys(told, TOLD)
        except ParameterError as error:
            raise (given[error.name][0] if error.name in given else node).error(error.cause) from None
        params |= {name: value for name, value in values.items() if isinstance(value, PathText)}
        read_files = tuple(file for name in sorted(given) for file in given[name][3])
        shown = {name: _shown(params[name], given[name][1]) for name in combination}
        points.append(Point(shown, Call(code, params, files + read_files)))
    return tuple(points)


def _shown(checked: Any, written: Any) -> Any:
    return checked if isinstance(checked, int | float | str) else written


def _value_and_files(
    code: Code, parameter: Any, name: str, item: Node
) -> tuple[Any, tuple[WatchedFile, ...]]:
    """A parameter that names a file gets its full path, and makes its content part of the key."""
    wants_path = parameter is not None and parameter.mentions(Path)
    # A user's code need not say so. But a bare word stays a word, even if some file has that name.
    may_be_path = type(code) is not Code and isinstance(item.value, str) and bool({*"./"} & set(item.value))
    if item.value is None or not (wants_path or may_be_path):
        return item.plain(), ()
    path = item.path(name)
    if (exists(path) and path.is_file()) or (wants_path and not parameter.mentions(str)):
        files = watched(item, name)
        return path if wants_path else PathText(path), files
    return item.text(name), ()
