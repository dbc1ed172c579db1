"""Durations, sizes, ranges and products, as configs write them."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product
from typing import Annotated, Any

from annotated_types import Ge, Le

from harness.config.tree import Node

MAX_POINTS = 100_000  # of one range, sweep or grid
Count = Annotated[int, Ge(1), Le(10_000_000)]

_SECONDS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SECONDS |= {"sec": 1, "second": 1, "min": 60, "minute": 60, "hr": 3600, "hour": 3600, "day": 86400}
_MEGABYTES = {"m": 1, "mb": 1, "g": 1e3, "gb": 1e3, "t": 1e6, "tb": 1e6}
_MEGABYTES |= {"mib": 2**20 / 1e6, "gib": 2**30 / 1e6, "tib": 2**40 / 1e6}
_AMOUNT = r"([0-9]+\.?[0-9]*|\.[0-9]+)\s*([a-z]*)\s*"


def seconds(node: Node) -> float:
    return _limit(node, _SECONDS, "timeout should be a time such as 30s, 10m or 2h")


def megabytes(node: Node) -> float:
    return _limit(node, _MEGABYTES, "memory should be a size with a unit, such as 500MB or 4GB")


def _limit(node: Node, units: Mapping[str, float], expected: str) -> float:
    text = str(node.plain()).lower().strip()
    if text in ("none", "false"):
        return math.inf
    total = math.nan
    # One amount, or several with units as in 1h30m.
    if re.fullmatch(rf"(?>{_AMOUNT})", text) or re.fullmatch(r"(?>[0-9]+\s*[a-z]+\s*)+", text):
        total = sum(
            float(amount) * units.get(unit, units.get(unit.removesuffix("s"), math.nan))
            for amount, unit in re.findall(_AMOUNT, text)
        )
    if not total > 0:
        raise node.error(f"{expected}; got {node.plain()!r}")
    return total


def values_of(name: str, node: Node) -> list[Node]:
    """A list, a single value, or `{from, to, step}` with `to` included."""
    if isinstance(node.value, str) and re.fullmatch(r"[-0-9. ]+(:|\.\.|-|,|;| )[-0-9.:,; ]+", node.value):
        raise node.error(f"write {name} as a list, [0, 10, 20], or a range, {{from: 0, to: 20, step: 10}}")
    items = _range(name, node) if isinstance(node.value, dict) else node.items()
    if not items:
        raise node.error(f"{name} has no values")
    seen = set()
    for item in items:
        # 1 and 1.0 are one value, but 1 and true are two.
        value = item.value if type(item.value) in (int, float) else repr(item.plain())
        if value in seen:
            raise item.error(f"{name} has the value {item.plain()!r} twice")
        seen.add(value)
    return items


def _range(name: str, node: Node) -> list[Node]:
    fields = node.mapping(f"the range of {name}", ("from", "to", "step"))
    if missing := [key for key in ("from", "to") if key not in fields]:
        raise node.error(f"the range of {name} needs {missing[0]!r}")
    bounds = [fields[key].typed(key, float) if key in fields else 1.0 for key in ("from", "to", "step")]
    # In decimals, three steps of 0.1 are exactly the 0.3 that a user filters by.
    start, stop, step = (Decimal(repr(bound)) for bound in bounds)
    if step <= 0 or stop < start:
        raise node.error(f"the range of {name} needs a positive step, and `to` no less than `from`")
    whole = start == start.to_integral_value() and step == step.to_integral_value()
    if "step" not in fields and not (whole and stop == stop.to_integral_value()):
        raise node.error(f"the range of {name} needs 'step'")
    if (stop - start) / step >= MAX_POINTS:
        raise node.error(f"a range may have at most {MAX_POINTS:,} values")
    number = int if whole else float
    return [node.holding(number(start + place * step)) for place in range(int((stop - start) / step) + 1)]


def product_of(node: Node, axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    if (size := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise node.error(f"these values make {size:,} combinations; the limit is {MAX_POINTS:,}")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
