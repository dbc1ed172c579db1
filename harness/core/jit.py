"""The one way to compile a hot loop."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, partial, update_wrapper
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from harness.core.seeds import digest

_USUAL_CACHE = user_cache_path("community-harness") / "kernels"
CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or _USUAL_CACHE).absolute()


def kernel(function: Callable[..., Any] | None = None, *, inline: bool = False) -> Any:
    """Compile on first call, release the GIL, and cache the machine code in the user's cache folder.

    numba notices an edit to a kernel's own file, but not to a kernel that it calls in another file.
    So the cache folder is named after all of them. Import other kernels by name for this to hold.
    """
    return partial(kernel, inline=inline) if function is None else Kernel(function, inline)


class Kernel:
    """numba is slow to import, and a command that only plans or reports calls no kernel. So it waits."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self.function, self.inline = function, inline
        self._source = _file_digest(function.__code__.co_filename)  # as imported, whatever is edited later
        self._compiled: Any = None

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.compiled(*arguments, **named)

    @property
    def compiled(self) -> Any:
        if self._compiled is None:
            from harness.core.compiling import dispatcher, global_compiler_lock

            with global_compiler_lock:  # threads take turns, and a worker's stopwatch pauses
                self._compiled = self._compiled or dispatcher(self)
        return self._compiled

    def sources(self) -> str:
        """A digest of its file, and of the files of the kernels that its module imports by name."""
        return digest(sorted(self._add_sources(set())))

    def _add_sources(self, sources: set[str]) -> set[str]:
        sources.add(self._source)
        for value in list(self.function.__globals__.values()):
            if isinstance(value, Kernel) and value._source not in sources:
                value._add_sources(sources)
        return sources


@cache
def _file_digest(path: str) -> str:
    return digest(Path(path).read_bytes())
