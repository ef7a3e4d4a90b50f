"""Paths as people type them: either slash, any letter case, accents in either Unicode form."""

from __future__ import annotations

import fnmatch
import os
import re
import unicodedata
from pathlib import Path

from tannery.errors import TanneryError

PathLike = str | os.PathLike[str]

_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES = 150


def fold(text: str) -> str:
    """Equal for names that Windows or macOS would take for the same file."""
    return unicodedata.normalize("NFC", text).casefold()


def resolve(path: PathLike, base: Path | None = None) -> Path:
    """The absolute path of the file that `path` means, spelled as on disk as far as it exists."""
    typed = Path(os.fspath(path).replace("\\", "/").replace("\0", "\ufffd"))
    wanted = Path(os.path.normpath((base or Path.cwd()) / typed))
    try:
        os.fsencode(wanted)
    except UnicodeEncodeError:
        raise TanneryError(
            "this system's locale cannot spell the path", wanted, fix="Use a UTF-8 locale."
        ) from None
    if _is_spelled_as_on_disk(wanted):
        return Path(os.path.realpath(wanted))
    found = Path(wanted.anchor)
    for part in wanted.parts[1:]:
        found = _child(found, part)
    return Path(os.path.realpath(found))


def _is_spelled_as_on_disk(path: Path) -> bool:
    """A Mac's disk finds any spelling, and only on Windows does `realpath` put that right."""
    if not os.path.lexists(path):
        return False
    return os.name == "nt" or not os.path.lexists(path.parent / path.name.swapcase())


def _child(folder: Path, name: str) -> Path:
    if _is_spelled_as_on_disk(folder / name):
        return folder / name
    try:
        entries = [entry.name for entry in os.scandir(folder)]
    except OSError:
        return folder / name
    folded = fold(name)
    alike = (entry for entry in entries if fold(entry) == folded)
    return folder / (name if name in entries else min(alike, default=name))


def matching(path: Path) -> list[Path]:
    """The files that a path with * or ? means, in any letter case; or else the path itself."""
    if os.path.lexists(path):
        return [path]
    found = [Path(path.anchor)]
    for part in path.parts[1:]:
        if "*" in part or "?" in part:
            pattern = fold(part).replace("[", "[[]")
            found = [
                entry
                for folder in found
                for entry in sorted(folder.glob("[!.]*"))
                if fnmatch.fnmatchcase(fold(entry.name), pattern)
            ]
        else:
            found = [_child(folder, part) for folder in found]
    return [resolve(entry) for entry in found if os.path.lexists(entry)] or [path]


def relative(path: Path, base: Path) -> str:
    """`path` from `base`, with forward slashes; absolute when it is on another drive."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:
        return path.as_posix()


def file_name(name: str) -> str:
    """A node's name as a file name that is legal on every platform."""
    short = unicodedata.normalize("NFC", name).encode(errors="replace")[:_MAX_NAME_BYTES]
    safe = _FORBIDDEN_ON_WINDOWS.sub("_", short.decode(errors="ignore")).strip(" .")
    return f"_{safe}" if not safe or _DEVICE_NAME.match(safe) else safe


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, also for a path that is too long or closed to the user."""
    return os.path.lexists(path) and path.is_dir()


def files_in(path: Path, endings: tuple[str, ...]) -> list[Path]:
    """A file itself, or the files with these endings in and below a folder, without hidden ones."""
    if not is_folder(path):
        return [path]
    found: list[Path] = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        here = Path(folder)
        found += [here / name for name in names if name.lower().endswith(endings) and name[0] != "."]
    return sorted(found)
