"""numba's side of a kernel: compiling it, and keeping the machine code."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import is_jitted, typeof_impl

from harness.core import notices
from harness.core.jit import CACHE_ROOT, Kernel

COMPILE_WAIT_SECONDS = 120


class _Cache(FunctionCache):
    """numba's cache, made safe for many workers. If damaged or unwritable, it costs only a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._lock_file = Path(self.cache_path, f"{function.__name__}.lock")
        self._held = ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (found := self._load(sig, target_context)) is None:
            # Workers take turns, so a kernel is compiled once, and no two write its index at a time.
            from filelock import FileLock

            with suppress(OSError, NotImplementedError):  # a time-out is an OSError too
                self._held.enter_context(FileLock(self._lock_file, timeout=COMPILE_WAIT_SECONDS))
            if (found := self._load(sig, target_context)) is None:
                for tell in notices.on_compile:
                    tell()
        return found

    def _load(self, sig: Any, target_context: Any) -> Any:
        try:
            # numba would first import all its implementations, which only compiling needs: half a second.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)

    def compile_with(self, compile_or_load: Callable[[Any], Any], sig: Any) -> Any:
        with global_compiler_lock, self._held:
            return compile_or_load(sig)


def dispatcher(kernel: Kernel) -> Any:
    """What numba makes of the kernel's function. It compiles, or loads, when it is first called."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy", forceinline=kernel.inline)(kernel.function)
    if not is_jitted(compiled):  # NUMBA_DISABLE_JIT, for debugging
        return compiled
    with cache_folder(kernel.sources()), suppress(RuntimeError):  # raised if no folder is writable
        stored = _Cache(kernel.function)
        vars(compiled).update(_cache=stored, compile=partial(stored.compile_with, compiled.compile))
    return compiled


@typeof_impl.register(Kernel)
def _type_of_called_kernel(kernel: Kernel, context: Any) -> Any:
    return typeof_impl(kernel.compiled, context)


@contextmanager
def cache_folder(sources: str) -> Iterator[None]:
    """Functions decorated in this block are cached under the digest of the sources that they depend on."""
    settings: Any = numba.config
    usual_folder, settings.CACHE_DIR = settings.CACHE_DIR, str(CACHE_ROOT / sources[:16])
    try:
        yield
    finally:
        settings.CACHE_DIR = usual_folder
