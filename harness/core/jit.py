"""The one way to compile a hot loop."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.extending import is_jitted
from platformdirs import user_cache_path

from harness.core.seeds import digest

CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("community-harness") / "kernels")


class _ExpendableCache(FunctionCache):
    """A damaged or unwritable cache costs a compilation, never a run."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


@cache
def _file_digest(path: str) -> str:
    return digest(Path(path).read_bytes())


def _collect_sources(function: Any, files: set[str]) -> set[str]:
    """The function's file, and those of the kernels that its module imports by name."""
    files.add(function.__code__.co_filename)
    for value in list(function.__globals__.values()):
        if is_jitted(value) and value.py_func.__code__.co_filename not in files:
            _collect_sources(value.py_func, files)
    return files


def kernel(function: Callable[..., Any] | None = None, *, inline: bool = False) -> Any:
    """Compile on first call, release the GIL, and cache the machine code in the user's cache folder.

    numba notices an edit to a kernel's own file, but not to a kernel that it calls in another file.
    So the cache folder is named after all of them. Import other kernels by name for this to hold.
    """
    if function is None:
        return partial(kernel, inline=inline)
    compiled: Any = numba.njit(nogil=True, error_model="numpy", forceinline=inline)(function)
    if not is_jitted(compiled):  # NUMBA_DISABLE_JIT, for debugging
        return compiled
    sources = digest(sorted(map(_file_digest, _collect_sources(function, set()))))
    settings: Any = numba.config
    usual_folder, settings.CACHE_DIR = settings.CACHE_DIR, str(CACHE_ROOT / sources[:16])
    try:
        with suppress(RuntimeError):  # no folder is writable
            vars(compiled)["_cache"] = _ExpendableCache(function)
    finally:
        settings.CACHE_DIR = usual_folder
    return compiled
