"""The verbs for bringing your own algorithm."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from harness.cli.printing import print_table, say

_MARKS = {"passed": "ok", "skipped": "skip", "failed": "note"}


def new(
    name: Annotated[
        str, Argument(help="The algorithm's name, or NAME.yaml for a config alone.")
    ] = "my_method",
    program: Annotated[
        bool, Option("--program", help="Start from a separate program, not a function.")
    ] = False,
) -> None:
    """Write a starter algorithm, and a config that compares it with three rivals."""
    from harness.api.starters import write_starter

    *code, config = write_starter(Path(name), program=program)
    say(f"Wrote {' and '.join(map(str, (*code, config)))}. Next:\n")
    if code:
        say(f"harness check {config}", indent=2)
    say(f"harness run {config}", indent=2)


def check(
    algorithm: Annotated[str, Argument(help="file.py:function, or a config whose own algorithms to check.")],
    only: Annotated[list[str] | None, Option(metavar="LABEL", help="Only this entry of the config.")] = None,
) -> None:
    """Run the contract tests on your algorithm: odd graphs, weights, names and seeds."""
    from harness.api.checking import check_algorithms

    passed = True
    for label, outcomes in check_algorithms(algorithm, only or ()):
        marks = [_MARKS[each.status] if not each.breaks_contract else "FAIL" for each in outcomes]
        rows = (
            (mark, each.case.description, each.message.removeprefix("Failed: "))
            for mark, each in zip(marks, outcomes, strict=True)
        )
        print_table(("", label, ""), rows)
        say()
        passed = passed and "FAIL" not in marks
    say(
        "The contract holds. A note marks what most methods do, but none must."
        if passed
        else "The contract is broken where it says FAIL."
    )
    raise typer.Exit(0 if passed else 1)
