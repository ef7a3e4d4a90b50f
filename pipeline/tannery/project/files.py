"""Bounded reads and atomic writes."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
import os
import stat
import time
import uuid
from functools import lru_cache
from pathlib import Path

from tannery.errors import TanneryError, file_error

_PARTIAL_SUFFIX = ".tannery-partial"
_ABANDONED_AFTER_SECONDS = 3600
_WINDOWS_FOLDER_LIMIT = 248


def require_file(path: Path, limit: int) -> None:
    """A file that is over `limit` bytes is refused before any of it is read."""
    try:
        status = path.stat()
    except OSError as error:
        raise file_error(error, path, "read") from error
    if not stat.S_ISREG(status.st_mode):
        raise TanneryError("this is not a file", path, fix="Name a file, not a folder or a device.")
    if status.st_size > limit:
        cause = f"the file has {status.st_size:,} bytes, over the limit of {limit:,}"
        raise TanneryError(cause, path, fix="Split it into smaller files.")


def require_folder(path: Path) -> None:
    """A folder, or a place where one can be made."""
    nearest = next((place for place in (path, *path.parents) if os.path.lexists(place)), None)
    if nearest and not nearest.is_dir():
        raise TanneryError("this is not a folder", nearest, fix="Name a folder, new or existing.")


def read_bytes(path: Path, limit: int) -> bytes:
    require_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise file_error(error, path, "read") from error


def decode_text(data: bytes) -> str:
    """Text as Notepad and its kin save it: UTF-8 or UTF-16 with or without a BOM, or Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """The digest of the file's content, or None when there is no such file."""
    hasher = hashlib.sha256()
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                hasher.update(block)
    except OSError as error:
        raise file_error(error, path, "read") from error
    return hasher.hexdigest()


def file_stamp(path: Path) -> tuple[int, int] | None:
    """Its time and size."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def require_writable(path: Path) -> None:
    """Source control marks others' files read-only, and a rename would ignore that mark."""
    with contextlib.suppress(OSError):
        if not path.stat().st_mode & stat.S_IWUSR:
            raise TanneryError(
                "the file is read-only", path, fix="Check it out or make it writable, then try again."
            )


def make_writable(path: Path) -> None:
    """If it is there, and ours to change. Otherwise writing it gives the reason."""
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of `data` or all of its old content, even if the process dies."""
    require_writable(path)
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}{_PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(path.parent, time.monotonic() // _ABANDONED_AFTER_SECONDS)
        with partial.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(OSError):
            partial.chmod(stat.S_IMODE(path.stat().st_mode))
        replace_patiently(partial, path)
    except OSError as error:
        raise _write_error(error, path) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _write_error(error: OSError, path: Path) -> TanneryError:
    # Windows reports a path over its limit as one that does not exist.
    longest = max(len(str(name)) for name in (error.filename, error.filename2))
    if isinstance(error, FileNotFoundError) and longest >= _WINDOWS_FOLDER_LIMIT:
        fix = "Move the project to a shorter path, or turn on Windows' LongPathsEnabled setting."
        return TanneryError("the path is too long", path, fix=fix)
    return file_error(error, path, "written")


def replace_patiently(source: Path, target: Path) -> None:
    # On Windows, virus scanners and engines' file watchers hold a file for a moment.
    for pause in (0.05, 0.2, 0.5):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    source.replace(target)


@lru_cache(maxsize=1024)
def _remove_abandoned(folder: Path, _period: float) -> None:
    """Once in a period, or filling a folder would list it for every file."""
    with os.scandir(folder) as entries:
        partials = [Path(entry) for entry in entries if entry.name.endswith(_PARTIAL_SUFFIX)]
    for partial in partials:
        with contextlib.suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                partial.unlink()
