"""The files that one Wolfskin file names, and whether they are still where they were found."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from tannery.project.finder import Finder
from tannery.project.project import Project


@dataclass(frozen=True)
class Located:
    """Paths by how they are written."""

    found: dict[str, Path] = field(default_factory=dict)
    missing: dict[str, Path] = field(default_factory=dict)

    def still_hold(self, finder: Finder) -> bool:
        # A missing file may have arrived in another letter case, so it is resolved afresh.
        return all(map(finder.is_file, self.found.values())) and not any(
            finder.find(written)[1] for written in self.missing
        )


class References:
    def __init__(self, project: Project, owner: Path, finder: Finder | None = None) -> None:
        self.project = project
        self.located = Located()
        self._owner = owner
        self._finder = finder or Finder(project)

    def locate(self, written: str) -> Path:
        path, is_there = self._finder.find(written)
        (self.located.found if is_there else self.located.missing)[written] = path
        return path

    def fix_if_missing(self, written: str) -> str | None:
        """Advice for a located path that names no file."""
        if written not in self.located.missing:
            return None
        beside_owner, is_there = self._finder.find(f"{self._owner.parent}/{written}")
        if is_there:
            return f"Paths start at the project's folder: write '{self.project.relative(beside_owner)}'."
        return self._finder.suggest(self.located.missing[written])
