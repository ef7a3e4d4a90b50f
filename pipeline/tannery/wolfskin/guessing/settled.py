"""Resolving a name that is not on disk lists its folder, which must not happen once for each new item."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tannery.project.finder import Finder
from tannery.project.paths import PathLike
from tannery.project.project import Project


@dataclass(frozen=True)
class SettledProject(Project):
    """For one operation, until it writes: it remembers what each path meant."""

    @cached_property
    def _finder(self) -> Finder:
        return Finder(Project(self.root, self.settings))

    def resolve(self, path: PathLike) -> Path:
        return self._finder.find(os.fspath(path))[0]


def settled(project: Project) -> Project:
    return SettledProject(project.root, project.settings)
