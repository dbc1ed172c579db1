"""A function's parameters, read from its signature and checked against it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from harness.core.errors import InputError, unknown_name

REQUIRED = inspect.Parameter.empty
ANY_NAME = "**"  # stands for a function's **kwargs


class ParameterError(InputError):
    """Knows which parameter is at fault, so that a config can point at its line."""

    name: str = ""

    def about(self, name: str) -> "ParameterError":
        self.name = name
        return self


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any
    default: Any

    @property
    def description(self) -> str:
        notes = get_args(self.annotation)[1:] if get_origin(self.annotation) is Annotated else ()
        return " ".join(note for note in notes if isinstance(note, str))

    def mentions(self, wanted: type) -> bool:
        """Whether the type occurs anywhere in the annotation."""

        def search(annotation: Any) -> bool:
            return annotation is wanted or any(map(search, get_args(annotation)))

        return search(self.annotation)

    @cached_property
    def adapter(self) -> Any:
        from pydantic import ConfigDict, TypeAdapter

        # Wrapped in a tuple, because pydantic takes no config for a bare dataclass or model.
        settings = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
        return TypeAdapter(tuple[self.annotation], config=settings)  # type: ignore[name-defined]

    def check(self, value: Any) -> Any:
        from pydantic import ValidationError

        try:
            (checked,) = self.adapter.validate_python((value,))
        except ValidationError as error:
            expected = dict.fromkeys(problem["msg"].removeprefix("Input ") for problem in error.errors())
            cause = f"{self.name} {', or '.join(expected)}; got {value!r}"
            raise ParameterError(cause).about(self.name) from None
        if isinstance(value, bool) and not isinstance(checked, bool):
            raise ParameterError(f"{self.name} should be a number; got {value!r}").about(self.name)
        return checked


def read_parameters(function: Callable[..., Any], skip: int) -> dict[str, Parameter]:
    """The arguments after the first `skip` positional ones."""
    parameters = {}
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        if argument.kind is argument.VAR_KEYWORD:
            parameters[ANY_NAME] = Parameter(ANY_NAME, Any, None)
        elif argument.kind is argument.KEYWORD_ONLY or (
            place >= skip and argument.kind is argument.POSITIONAL_OR_KEYWORD
        ):
            name = argument.name
            parameter = Parameter(name, _resolved(argument.annotation, function), argument.default)
            # A default of 20 and a stated 20, which becomes 20.0, must give the same key.
            if type(parameter.default) is int and parameter.mentions(float) and not parameter.mentions(int):
                parameter = replace(parameter, default=float(parameter.default))
            parameters[name] = parameter
    return parameters


def _resolved(annotation: Any, function: Callable[..., Any]) -> Any:
    if annotation is REQUIRED:
        return Any
    holder = SimpleNamespace(__annotations__={"value": annotation})
    names = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    try:
        return get_type_hints(holder, names, include_extras=True)["value"]
    except (NameError, TypeError, SyntaxError):  # a user's may name a type imported only for checking
        return Any


def check_parameters(
    owner: str, declared: Mapping[str, Parameter], given: Mapping[str, Any]
) -> dict[str, Any]:
    checked = {name: each.default for name, each in declared.items() if name != ANY_NAME}
    for name, value in given.items():
        if name not in checked and ANY_NAME not in declared:
            cause = unknown_name(f"parameter of {owner}:", name, checked)
            raise ParameterError(cause if checked else f"{owner} has no parameters; got {name!r}").about(name)
        checked[name] = declared[name].check(value) if name in declared else value
    for name, value in checked.items():
        if value is REQUIRED:
            raise ParameterError(f"{owner} needs the parameter {name!r}")
    return checked
