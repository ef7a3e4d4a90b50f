"""A project's Wolfskin files: read on demand, cached, and each read again alone when it changes."""

from __future__ import annotations

from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.paths import PathLike, resolve
from tannery.project.project import Project, require_project
from tannery.wolfskin import solver
from tannery.wolfskin.catalog import Catalog, read_catalog
from tannery.wolfskin.checking import check_file
from tannery.wolfskin.config import Config
from tannery.wolfskin.item import DeclaredOverride, Item
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.reader import CONFIG_TAG
from tannery.wolfskin.snapshot import Cache, Snapshot
from tannery.wolfskin.solution import Solution
from tannery.wolfskin.xml_tree import parse_xml


class Library:
    """Relative paths start at the project's folder. Where given, `text` stands in for a file's content."""

    def __init__(self, project: Project | PathLike) -> None:
        """`project` is the project's folder, or any path inside it."""
        self.project = project if isinstance(project, Project) else require_project(resolve(project))
        self._cache = Cache(self.project)

    def config(self, path: PathLike, text: str | None = None) -> Config:
        """Raises only if the file cannot be read as a config at all; its `problems` have the rest."""
        files, resolved = self._open(path, text)
        return files.config(resolved)

    def item(self, path: PathLike, text: str | None = None) -> Item:
        """Raises only if the file cannot be read as an item at all; its `problems` have the rest."""
        files, resolved = self._open(path, text)
        return files.item(resolved)

    def solve(self, path: PathLike, text: str | None = None) -> Solution:
        """Any item, usually a DNA. Raises TanneryError, which for a tie is a TieError."""
        files, resolved = self._open(path, text)
        item = files.item(resolved)
        return solver.solve(files.config_of(item), item, files.item, self.project.root)

    def catalog(self, config: PathLike, text: str | None = None) -> Catalog:
        """All of a config's items, wherever they are in the project. Raises if the config is unusable."""
        files, resolved = self._open(config, text)
        return read_catalog(files, files.config(resolved), self.project.root)

    def snapshot(self, path: PathLike | None = None, text: str | None = None) -> Snapshot:
        """For an operation over many files, which should look at each once."""
        return Snapshot(self._cache, {}) if path is None else self._open(path, text)[0]

    def check(self, path: PathLike, text: str | None = None, *, solve: bool = True) -> list[Problem]:
        """A file's own problems by line, then whatever in other files stops it from being used."""
        try:
            files, resolved = self._open(path, text)
            return check_file(files, resolved, self.project.root, solve)
        except TanneryError as error:
            return [Problem("error", error)]

    def _open(self, path: PathLike, text: str | None) -> tuple[Snapshot, Path]:
        resolved = self.project.resolve(path)
        if text is None:
            return Snapshot(self._cache, {}), resolved
        root = parse_xml(text, resolved)
        # Items are read against their config, so a draft of one would push all of them out of the cache.
        cache = Cache(self.project, self._cache.files) if root.tag == CONFIG_TAG else self._cache
        return Snapshot(cache, {resolved: root}), resolved


def item_overrides(library: Library, path: PathLike, text: str | None = None) -> list[DeclaredOverride]:
    """The readable overrides of all of an item's mesh versions. A config or an unreadable file has none."""
    try:
        return [override for version in library.item(path, text).versions for override in version.overrides]
    except TanneryError:
        return []
