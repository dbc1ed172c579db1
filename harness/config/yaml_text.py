"""YAML to a tree of nodes, with YAML 1.2's scalars: `1e-3` is a number, and `on` and `10:50` are text."""

import re
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from harness.config.tree import Node
from harness.core.errors import InputError

MAX_BYTES = 1_000_000
MAX_DEPTH = 30
MAX_VALUES = 200_000  # with aliases written out

_INTEGER = re.compile(r"[-+]?[0-9][0-9_]{0,99}(?<!_)")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map")}


def read_yaml(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the config: {error.strerror}", path) from None
    if len(content) > MAX_BYTES:
        raise InputError(f"a config may have at most {MAX_BYTES:,} bytes", path)
    return parse_yaml(content, str(path), path.absolute().parent)


def parse_yaml(content: bytes | str, source: str, folder: Path, *, lines: bool = True) -> Node:
    too_deep = f"a config may be nested at most {MAX_DEPTH} deep"
    counter = count(1)

    def convert(node: yaml.Node, depth: int, key: yaml.Node | None = None) -> Node:
        place = Node(None, source, (key or node).start_mark.line + 1 if lines else None, folder)
        if depth > MAX_DEPTH:
            raise place.error(too_deep)
        if next(counter) > MAX_VALUES:
            raise place.error(
                f"a config may have at most {MAX_VALUES:,} values, with its aliases written out"
            )
        if node.tag not in _PLAIN_TAGS:
            raise place.error(f"the YAML tag {node.tag!r} has no meaning here")
        if isinstance(node, yaml.ScalarNode):
            place.value, place.raw = node.value if node.style else _scalar(node.value), node.value
        elif isinstance(node, yaml.SequenceNode):
            place.value = [convert(item, depth + 1) for item in node.value]
        else:
            place.value = _mapping([(name, convert(item, depth + 1, name)) for name, item in node.value])
        return place

    try:
        document = yaml.compose(content, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark and lines else None
        hint = "; use spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        hint += "; is that a no-break space?" * (
            "\xa0" in ((error.problem_mark and error.problem_mark.get_snippet()) or "")
        )
        raise InputError(f"not valid YAML: {error.problem}{hint}", source, line) from None
    except yaml.YAMLError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"not readable as text ({cause}); save it as UTF-8", source) from None
    except RecursionError:
        raise InputError(too_deep, source) from None
    except (ValueError, OverflowError) as error:  # an escape past the last Unicode character
        raise InputError(f"not valid YAML: {error}", source) from None
    return Node(None, source, None, folder) if document is None else convert(document, 0)


def _scalar(text: str) -> Any:
    if _INTEGER.fullmatch(text):
        return int(text.replace("_", ""))
    return float(text) if _FLOAT.fullmatch(text) else _WORDS.get(text.lower(), text)


def _mapping(pairs: list[tuple[yaml.Node, Node]]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, item in pairs:
        if not isinstance(key, yaml.ScalarNode):
            raise item.error("a key should be plain text")
        if key.value == "<<":
            for other in item.items():
                merged = other.mapping("what `<<` merges") | merged
        else:
            add_once(own, key.value, item)
    return merged | own


def add_once(mapping: dict[str, Node], key: str, item: Node) -> None:
    if key in mapping:
        first = mapping[key].line
        raise item.error(f"the key {key!r} is repeated" + (f"; it is on line {first} too" if first else ""))
    mapping[key] = item
