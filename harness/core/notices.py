"""Telling the user why nothing seems to happen, from code that knows nothing of the terminal."""

from collections.abc import Callable
from contextlib import suppress

COMPILING = "Compiling what this uses. The machine code is kept, so this happens once."
_unsaid = [COMPILING]

# Each is called before a kernel is compiled. The command prints the notice, and a worker passes it on.
on_compile: list[Callable[[], None]] = []


def tell_of_compiling(say: Callable[[str], None]) -> None:
    """Once in a process, whether it compiles or its workers do."""
    with suppress(IndexError):
        say(_unsaid.pop())
