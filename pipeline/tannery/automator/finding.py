"""Finds the newest take in a delivery folder, and the newest version of a rig."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tannery import gamex
from tannery.animation.motion_files import INPUT_FORMATS
from tannery.errors import TanneryError, file_error, suggest
from tannery.project import paths

# Only a marked number is a version: Walk_02 is another take than Walk_01.
_VERSIONED = re.compile(r"(.+?)(?:[ _.-]+(?:v|ver|version|rev)[ _.]?(\d{1,9})| \((\d{1,9})\))")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[ _.-]?(\d\d?)[ _.-]?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[ _.-]\w+[ _.-](19|20)\d\d(?!\d)")

Listing = Callable[[Path], list[Path]]


@dataclass(frozen=True)
class Found:
    path: Path
    older: tuple[Path, ...] = ()  # the others that it was chosen over, newest first


def motion_files(folder: Path) -> list[Path]:
    return paths.files_in(folder, INPUT_FORMATS) if folder.is_dir() else []


def name_and_version(path: Path) -> tuple[str, int]:
    name = paths.fold(gamex.asset_name(path))
    found = _VERSIONED.fullmatch(name)
    return (found[1], int(found[2] or found[3])) if found else (name, 0)


def unversioned_name(path: Path) -> str:
    name = gamex.asset_name(path)
    return name[: len(name_and_version(path)[0])] if name_and_version(path)[1] else name


def answers_to(path: Path, name: str) -> bool:
    """A name that has a version or an ending only finds files that have it too."""
    ending = path.name[len(gamex.asset_name(path)) :]
    stems = (name_and_version(path)[0], gamex.asset_name(path))
    return paths.fold(name) in {paths.fold(stem + tail) for stem in stems for tail in ("", ending)}


def find_named(name: str, folder: Path, what: str, listing: Listing = motion_files) -> Found:
    if not folder.is_dir():
        raise TanneryError(f"there is no folder {folder} to find the {what} in", fix="Check the path.")
    files = listing(folder)
    if matches := [path for path in files if answers_to(path, name)]:
        return _newest(matches, folder)
    typed = Path(name)
    bare = gamex.asset_name(typed) if typed.suffix.lower() in INPUT_FORMATS else name
    fix = suggest(bare, sorted({gamex.asset_name(path) for path in files}))
    raise TanneryError(f"there is no {what} '{name}' in {folder}", fix=fix)


def find_file(path: Path, what: str, listing: Listing = motion_files) -> Found:
    """The file itself; or else the newest in a folder, of a pattern, or of a name without its version."""
    if path.is_file():
        return Found(path)
    if path.is_dir():
        files = listing(path)
        if len(names := {name_and_version(file)[0] for file in files}) != 1:
            cause = f"{path} holds {len(names) or 'no'} {what}s"
            raise TanneryError(cause, fix=f"Add the {what}'s name to the path. {suggest('', sorted(names))}")
        return _newest(files, path)
    if files := [file for file in paths.matching(path) if file.is_file()]:
        return _newest(files, next(folder for folder in path.parents if folder.is_dir()))
    # Not in subfolders, where a clip of the same name may lie.
    return find_named(path.name, path.parent, what, _files_beside)


def _files_beside(folder: Path) -> list[Path]:
    return [path for path in paths.matching(folder / "*") if path.suffix.lower() in INPUT_FORMATS]


def _newest(files: Sequence[Path], top: Path) -> Found:
    """By version, then by the folders' dates or numbers. Copying resets file times, so they come last."""
    folders = {path: paths.relative(path.parent, top) for path in files}
    dates = {path: _DATE.search(folder) for path, folder in folders.items()}
    numbers = {path: [int(part) for part in re.findall(r"\d+", folder)] for path, folder in folders.items()}
    if all(dates.values()):
        deliveries = {p: [*map(int, date.groups()), *numbers[p]] for p, date in dates.items() if date}
    elif all(numbers.values()) and not any(dates[p] or _YEAR_LAST.search(folders[p]) for p in files):
        deliveries = numbers
    else:
        deliveries = {}
    ranked = sorted(
        files,
        key=lambda path: (name_and_version(path)[1], deliveries.get(path, []), _saved_at(path), path),
        reverse=True,
    )
    return Found(paths.resolve(ranked[0]), tuple(ranked[1:]))


def _saved_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError as error:
        raise file_error(error, path, "read") from error
