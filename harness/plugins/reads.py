"""Which of the user's files their code read. An answer is stale once one of these has changed."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import source_from_cache
from pathlib import Path

from platformdirs import user_cache_path, user_config_path

from harness.core.jit import CACHE_ROOT
from harness.plugins.files import ABSENT, FileChanged, content_of, is_own
from harness.plugins.tracing import sitecustomize
from harness.plugins.tracing.sitecustomize import LOG_VARIABLE, Tracer, stamp_of

Reads = dict[str, str]  # for each path, what `content_of` gave


@dataclass
class History:
    """What a loaded module has read and written. It may keep what it read, so that counts for each run."""

    read: Reads = field(default_factory=dict)
    written: set[Path] = field(default_factory=set)

    def is_current(self) -> bool:
        return all(content_of(Path(path)) == content for path, content in self.read.items())

    def has_written(self, path: Path) -> bool:
        return not self.written.isdisjoint((path, *path.parents))


class ReadLog:
    """One for each worker. `report` is told the kind of component, and what it has read."""

    def __init__(self, scratch: Path, report: Callable[[str, Reads], None]) -> None:
        self._path, self._report = scratch / "reads.log", report
        # Libraries keep their own caches and settings among the user's files.
        self._ignored = (scratch, CACHE_ROOT, user_cache_path(), user_config_path() / "matplotlib")
        self._pid = os.getpid()

    @cached_property
    def _tracer(self) -> Tracer:
        """Made when a user's code first runs, so that an experiment of built-ins pays nothing."""
        os.environ[LOG_VARIABLE] = str(self._path)
        search_path = (str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH"))
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
        return Tracer(str(self._path))

    @contextmanager
    def recording(self, kind: str, history: History, keyed: Collection[Path]) -> Iterator[None]:
        """Add to the history, and report it. The `keyed` files are in the key already."""
        tracer = self._tracer
        os.ftruncate(tracer.handle, 0)
        os.utime(tracer.handle if os.utime in os.supports_fd else self._path)
        started_ns = os.fstat(tracer.handle).st_ctime_ns  # by the clock that stamps files
        tracer.seen.clear()
        tracer.is_on = True
        try:
            yield
        finally:
            tracer.is_on = False
            if os.getpid() == self._pid and os.fstat(tracer.handle).st_size:
                self._add(history, set(keyed), started_ns)
            if history.read:
                self._report(kind, history.read)

    def _add(self, history: History, keyed: set[Path], started_ns: int) -> None:
        fields = os.fsdecode(self._path.read_bytes()).split("\0")
        records = list(zip(fields[::3], map(Path, fields[1::3]), fields[2::3], strict=False))
        # A word of a command may be no file's name, and too long for one.
        records = [
            (action, path, stamp)
            for action, path, stamp in records
            if action == "spawn"
            or ((action != "use" or stamp or stamp_of(str(path))) and self._matters(path))
        ]
        for action, path, stamp in records:
            is_write = action == "write" or (action == "use" and stamp_of(str(path)) != stamp)
            if is_write and not (stamp and path.is_dir()):  # as by `makedirs`, of a folder that was there
                history.written.add(path)
        # Code that hands a program files in the user's folders gets that program's output there too.
        exchanges_files = bool(history.written) and any(action == "spawn" for action, _, _ in records)
        for action, opened, stamp in records:
            path, is_folder = _source_of(opened), bool(stamp) and opened.is_dir()
            is_input = action == "read" or (action == "use" and stamp and not is_folder)
            if not is_input or path in keyed or history.has_written(path):
                continue
            if exchanges_files and stamp and not is_folder and int(stamp.split()[0]) >= started_ns:
                history.written.add(path)
                continue
            content = content_of(path)
            if path == opened and not is_folder and stamp_of(str(path)) != stamp:
                raise FileChanged(path.name)
            if content != ABSENT or not stamp:  # a pipe or a socket has a stamp, but no content
                history.read.setdefault(str(path), content)
        for path in [path for path in map(Path, history.read) if history.has_written(path)]:
            del history.read[str(path)]

    def _matters(self, path: Path) -> bool:
        is_a_name_only = path.name.startswith("<")  # as <string>, which a traceback looks for
        return not (is_a_name_only or any(map(path.is_relative_to, self._ignored))) and is_own(path)


def _source_of(path: Path) -> Path:
    """An import that finds cached bytecode never opens the module itself."""
    return (
        Path(source_from_cache(path)) if path.parent.name == "__pycache__" and path.suffix == ".pyc" else path
    )
