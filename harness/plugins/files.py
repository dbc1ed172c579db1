"""Files whose content is part of a key."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


class FileChanged(Exception):
    """What ran is not what the key says, so its result must not be stored."""


@dataclass(frozen=True)
class WatchedFile:
    path: Path
    digest: str
    stamp: tuple[int, int]

    @classmethod
    def of(cls, path: Path) -> "WatchedFile":
        stamp = _stamp(path)
        with path.open("rb") as file:
            return cls(path, hashlib.file_digest(file, "sha256").hexdigest()[:32], stamp)

    def is_unchanged(self) -> bool:
        try:
            return _stamp(self.path) == self.stamp or WatchedFile.of(self.path).digest == self.digest
        except OSError:
            return False

    def require_unchanged(self) -> None:
        if not self.is_unchanged():
            raise FileChanged(f"{self.path.name} changed during the run; run the command again")


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def watch(path: Path) -> tuple[WatchedFile, ...]:
    """The file, or every file in the folder."""
    if not path.is_dir():
        return (WatchedFile.of(path),)
    inside = (each for each in sorted(path.rglob("*")) if each.is_file() and "__pycache__" not in each.parts)
    return tuple(map(WatchedFile.of, inside))


def exists(path: Path) -> bool:
    """For text that may not be a path at all, and may be too long for one."""
    try:
        return path.exists()
    except OSError:
        return False


def relocated(path: Path, mirror: Path | None) -> Path:
    """Where a file is on a worker that was sent copies, under `mirror`, of the files that it lacks."""
    return path if mirror is None else mirror / path.relative_to(path.anchor)
