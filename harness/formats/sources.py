"""From a path to its content: plain, inside gzip or zip, or a sheet of a workbook."""

import gc
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from harness.core.errors import InputError, some_of
from harness.core.resources import require_memory

FilePath = str | PathLike[str]

MAX_UNPACKED_BYTES = 1_000_000_000
_MOST_DEFLATE_RATIO = 1032
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_NAME_THE_ENCODING = (
    "save it as UTF-8, or name its encoding with --encoding (encoding=): "
    "Excel writes cp1252 for CSV, and utf-16 for 'Unicode text'"
)
_NOT_DATA = re.compile(r"(^|/)(\.|__MACOSX/|readme|licen[cs]e)", re.IGNORECASE)
_SURELY_DATA = re.compile(r"(^|/)out\.|\.(gml|graphml|gexf|net|graph|metis|mtx|sif|edges|edgelist)$", re.I)


class InputFile(NamedTuple):
    """What a file holds, or a DataFrame that stands in for one.

    Attributes:
        name: In lower case, and that of the file inside if the file was packed.
        frame: The table of a parquet file, whose header needs no guessing.
    """

    name: str
    data: bytes = b""
    encoding: str | None = None
    frame: Any = None
    notes: Sequence[str] = ()

    def text(self) -> str:
        """Without a byte-order mark, and with one kind of line end."""
        from harness.formats.tables.workbooks import frame_text  # the tables are read through this module

        if self.frame is not None:
            return frame_text(self.frame)
        encoding = self.encoding or "UTF-8"
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), encoding).read().removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(f"this is not {encoding} text; {_NAME_THE_ENCODING}", line=line) from None
        if (place := text.find("\0")) >= 0:
            line = text.count("\n", 0, place) + 1
            raise InputError(f"a NUL character is not {encoding} text; {_NAME_THE_ENCODING}", line=line)
        return text


@contextmanager
def opened(
    source: Any, encoding: str | None = None, sheets: tuple[str, ...] = ("data",)
) -> Iterator[InputFile]:
    """The content of a path or a DataFrame. An InputError raised in the block gets the file as its place.

    Args:
        sheets: The titles by which the wanted sheet of a workbook is known, if it has several.
    """
    is_path = isinstance(source, str | PathLike)
    try:
        with _without_garbage_collection():
            yield _as_table(_load(Path(source)), sheets, encoding) if is_path else InputFile("", frame=source)
    except InputError as error:
        if is_path:
            raise type(error)(error.cause, error.path or source, error.line) from None
        row = "" if error.line is None or error.line < 2 else f"in row {error.line - 2} of the table, "
        raise type(error)(row + error.cause) from None


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Millions of new rows or tags would set off one search for garbage after another."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _as_table(file: InputFile, sheets: tuple[str, ...], encoding: str | None) -> InputFile:
    from harness.formats.tables.workbooks import parquet_frame, workbook_text

    if file.data.startswith(_ZIP):
        text, notes = workbook_text(file.data, sheets)
        return InputFile(file.name, text.encode(), notes=notes)
    if file.data.startswith(b"PAR1") and (file.data.endswith(b"PAR1") or file.name.endswith(".parquet")):
        return InputFile(file.name, frame=parquet_frame(file.data))
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "this is an old Excel file, or one with a password; save it as plain .xlsx or as CSV"
        )
    if file.data[257:262] == b"ustar" and b"\0" in file.data[:257]:
        raise InputError("a tar archive cannot be read; unpack it first")
    return file._replace(encoding=encoding)


def _load(path: Path) -> InputFile:
    try:
        require_memory(path.stat().st_size, "reading this file")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    try:
        if data.startswith(b"\x1f\x8b"):
            return InputFile(path.name.lower().removesuffix(".gz"), _gunzip(data))
        if data.startswith(_ZIP):
            return _unzip(data) or InputFile(path.name.lower(), data)
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"cannot be unpacked: {error}") from None
    return InputFile(path.name.lower(), data)


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise InputError(
            f"unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes; "
            "if it is really that large, unpack it first"
        )


def _gunzip(data: bytes) -> bytes:
    # The size in a gzip file's last bytes may be false, so measure it, keeping nothing.
    if len(data) * _MOST_DEFLATE_RATIO > MAX_UNPACKED_BYTES:
        with gzip.open(io.BytesIO(data)) as stream:
            _check_size(stream.seek(MAX_UNPACKED_BYTES + 1))
    with gzip.open(io.BytesIO(data)) as stream:
        return stream.read()


def _unzip(data: bytes) -> InputFile | None:
    """None for a workbook, which is a zip archive too."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not _NOT_DATA.search(name)]
        if "xl/workbook.xml" in names:
            return None
        if {"[Content_Types].xml", "mimetype"} & set(names):
            raise InputError(
                "this kind of spreadsheet or document cannot be read; save the table as .xlsx or CSV"
            )
        names = list(filter(_SURELY_DATA.search, names)) or names
        if len(names) != 1:
            raise InputError(f"expected one data file in the archive, but it has {some_of(names) or 'none'}")
        member = archive.getinfo(names[0])
        _check_size(member.file_size)
        # zipfile bounds what it unpacks at one go only for these two.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the archive is not compressed by deflate; unpack it first")
        with archive.open(member) as stream:
            return InputFile(PurePosixPath(member.filename).name.lower(), stream.read(member.file_size + 1))
