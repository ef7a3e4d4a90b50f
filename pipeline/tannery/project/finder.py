"""Finding many files in one operation: a folder that is asked about often is listed, once."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import suggest_file
from tannery.project.paths import fold
from tannery.project.project import Project

# Listing costs more than a few looks, and a single solve should not pay for the size of its folders.
_LOOKS_BEFORE_LISTING = 32
# Each compares the name with all of its neighbours.
_MOST_SUGGESTIONS = 32


@dataclass(frozen=True)
class _Listing:
    folder: Path
    files: frozenset[str]  # links are left out, as they need resolving
    folded: frozenset[str]  # every entry


class Finder:
    """Agrees with `Project.resolve`, as long as the files stay as they are."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._looks: Counter[str] = Counter()
        self._listings: dict[str, _Listing | None] = {}
        self._found: dict[str, tuple[Path, bool]] = {}
        self._suggestions = 0

    def find(self, written: str) -> tuple[Path, bool]:
        """The path that is meant, and whether a file is there."""
        if written not in self._found:
            self._found[written] = self._from_listing(written) or self._from_disk(written)
        return self._found[written]

    def is_file(self, path: Path) -> bool:
        folder, name = os.path.split(path)
        listing = self._listing(folder)
        return bool(listing and name in listing.files) or _is_file(path)

    def suggest(self, missing: Path) -> str:
        self._suggestions += 1
        return suggest_file(missing) if self._suggestions <= _MOST_SUGGESTIONS else "Check the path."

    def _from_disk(self, written: str) -> tuple[Path, bool]:
        path = self.project.resolve(written)
        return path, _is_file(path)

    def _from_listing(self, written: str) -> tuple[Path, bool] | None:
        folder, slash, name = written.replace("\\", "/").rpartition("/")
        if not (listing := self._listing(folder + slash)):
            return None
        if name in listing.files:
            return listing.folder / name, True
        # Windows reads more into names with a colon, a tilde or a final dot or space.
        is_plain = name.isprintable() and name.rstrip(". ") == name != "" and not {":", "~"} & set(name)
        return (listing.folder / name, False) if is_plain and fold(name) not in listing.folded else None

    def _listing(self, written: str) -> _Listing | None:
        if written not in self._listings:
            self._looks[written] += 1
            if self._looks[written] <= _LOOKS_BEFORE_LISTING:
                return None
            self._listings[written] = _list(self.project.resolve(written))
        return self._listings[written]


def _list(folder: Path) -> _Listing | None:
    try:
        with os.scandir(folder) as entries:
            is_file = {entry.name: entry.is_file(follow_symlinks=False) for entry in entries}
    except FileNotFoundError:
        is_file = {}
    except OSError:
        return None
    return _Listing(folder, frozenset(filter(is_file.get, is_file)), frozenset(map(fold, is_file)))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on an overlong name)
