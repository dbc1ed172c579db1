"""A config as a tree whose every value knows where it was written."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.core.errors import InputError, unknown_name
from harness.core.parameters import Parameter
from harness.plugins.cdlib_method import PREFIX

_parameter = lru_cache(256)(Parameter)  # making its validator takes far longer than checking a value


@dataclass
class Node:
    """One value of a config.

    Attributes:
        value: A dict of nodes, a list of nodes, or a plain value.
        source: The file, or the option or key that gave the value.
        folder: What a path in it is relative to.
        raw: A YAML scalar as typed, so that `1.10` can stay text where text is wanted.
        original: The Python value that it was made from, if any.
    """

    value: Any
    source: str
    line: int | None
    folder: Path
    raw: str | None = None
    original: Any = None

    @classmethod
    def of(cls, value: Any, source: str, folder: Path) -> Node:
        """From Python data. The trail of keys stands in for the line."""
        original = value
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Mapping):
            value = {str(key): cls.of(item, f"{source}.{key}", folder) for key, item in value.items()}
        elif isinstance(value, list | tuple | range):
            value = [cls.of(item, source, folder) for item in value]
        return cls(str(value) if isinstance(value, Path) else value, source, None, folder, original=original)

    def holding(self, value: Any) -> Node:
        """Another value at the same place."""
        return replace(self, value=value, raw=None, original=None)

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.source, self.line)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to an error that has none."""
        try:
            yield
        except InputError as error:
            if error.path is not None:
                raise
            raise self.error(error.cause) from error

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value

    def mapping(self, what: str, allowed: Collection[str] | None = None) -> dict[str, Node]:
        """Nothing at all counts as an empty mapping."""
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.error(f"{what} should be `key: value` pairs; got {self.plain()!r}")
        for key, item in self.value.items():
            if ":" in key and item.value is None and not key.lower().startswith(PREFIX):
                raise item.error(f"put a space after the colon in {key!r}")
            if allowed is not None and key not in allowed:
                raise item.error(unknown_name(f"key in {what}:", key, allowed))
        return self.value

    def items(self) -> list[Node]:
        """A single value counts as a list of one."""
        return self.value if isinstance(self.value, list) else [] if self.value is None else [self]

    def text(self, what: str) -> str:
        if (self.raw is None and not isinstance(self.value, str | int | float)) or "\0" in str(self.value):
            raise self.error(f"{what} should be text; got {self.plain()!r}")
        return str(self.value) if self.raw is None or isinstance(self.value, str) else self.raw

    def typed(self, what: str, annotation: Any) -> Any:
        with self.blamed():
            return _parameter(what, annotation, None).check(self.plain())

    def path(self, what: str) -> Path:
        """Where the value points. It need not exist."""
        return Path(os.path.normpath(self.folder / os.path.expanduser(self.text(what))))  # noqa: PTH111


def setting(fields: Mapping[str, Node], key: str, annotation: Any, default: Any) -> Any:
    return fields[key].typed(key, annotation) if key in fields and fields[key].value is not None else default
