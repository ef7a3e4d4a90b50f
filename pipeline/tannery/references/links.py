"""What the readers of each kind of file share. One pass finds a file's links and how a move changes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tannery.automator.registry import available_steps
from tannery.automator.settings import Setting
from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.project import Project
from tannery.shading.library import FOLDER as SHADER_FOLDER
from tannery.shading.library import SUFFIX as SHADER_SUFFIX


@dataclass(frozen=True)
class Link:
    file: Path
    place: int | str  # a line, or words such as "skeleton"
    target: Path
    written: str
    rewritten: str  # after the move


@dataclass(frozen=True)
class Linked:
    links: list[Link]
    content: Callable[[], bytes]  # of the file, with its links rewritten


class Base(NamedTuple):
    """The folder that a path starts from."""

    before: Path
    after: Path


class CannotFollow(TanneryError):
    """A link has no spelling that would hold after the move."""


@dataclass(frozen=True)
class Relocation:
    """Without a source and a target, everything stays where it is."""

    project: Project
    source: Path | None = None
    target: Path | None = None
    _resolved: dict[tuple[str, Path], Path] = field(default_factory=dict)

    def moves(self, path: Path) -> bool:
        return self.source is not None and path.parts[: len(self.source.parts)] == self.source.parts

    def after(self, path: Path) -> Path:
        if self.source and self.target and self.moves(path):
            return self.target / path.relative_to(self.source)
        return path

    def resolve(self, written: str, base: Path) -> Path:
        if (written, base) not in self._resolved:
            self._resolved[written, base] = paths.resolve(written, base)
        return self._resolved[written, base]

    def beside(self, file: Path) -> Base:
        return Base(file.parent, self.after(file).parent)

    def within(self, folder: Path) -> Base:
        return Base(folder, self.after(folder))

    def changes(self, target: Path, base: Base) -> bool:
        """Whether the way to `target` is another afterwards."""
        return self._touches(target, base) and paths.relative(target, base.before) != self.way(target, base)

    def link(self, file: Path, place: int | str, written: str, base: Base) -> Link:
        target = self.resolve(written, base.before)
        if self.changes(target, base) or self._is_detour(written, target, base):
            return Link(file, place, target, written, like(written, self.way(target, base)))
        return Link(file, place, target, written, written)

    def way(self, target: Path, base: Base) -> str:
        return paths.relative(self.after(target), base.after)

    def _touches(self, target: Path, base: Base) -> bool:
        return self.moves(target) or base.before.parts != base.after.parts

    def _is_detour(self, written: str, target: Path, base: Base) -> bool:
        """An absolute or roundabout path may name a folder that moves along with both ends."""
        if not self._touches(target, base):
            return False
        typed = Path(written.replace("\\", "/")).as_posix()
        return paths.fold(typed) != paths.fold(paths.relative(target, base.before))

    @cached_property
    def step_settings(self) -> dict[str, Mapping[str, Setting]]:
        """By step. Looking for a studio's steps takes longer than reading a job."""
        return {name: step.settings for name, step in available_steps().items()}

    @cached_property
    def shader_folder(self) -> Path:
        return self.project.resolve(SHADER_FOLDER)

    @cached_property
    def shaders(self) -> dict[str, Path]:
        """The project's own, by folded name."""
        folder = self.shader_folder
        files = paths.files_in(folder, (SHADER_SUFFIX,)) if paths.is_folder(folder) else []
        return {paths.fold(file.stem): file for file in files}


def like(written: str, path: str) -> str:
    """With the slashes that its author prefers."""
    return path.replace("/", "\\") if "\\" in written and "/" not in written else path
