"""Tells the MagicaVoxel file that something was made from apart from others of its name.

A file in the project is known by its path there, which is written into what is made. The path of any other
means nothing to the rest of the team, so only this working copy remembers it.
"""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import history, paths
from tannery.project.files import digest
from tannery.project.project import STATE_FOLDER, Project, project_folder
from tannery.project.state_files import read_state, state_bytes

_VERSION = 1
_IN_PROJECT = "./"


class Origin:
    def __init__(self, project: Project, source: Path, output: Path) -> None:
        """`output` is the asset, or the level of a slicing."""
        self._project, self._source = project, paths.resolve(source)
        self._is_shared = project_folder(self._source.parent) == project.root
        name = digest(os.fsencode(project.relative(output)))[:32]
        self._receipt = project.root / STATE_FOLDER / "vox" / name

    @property
    def label(self) -> str:
        """What a made file says of it."""
        if not self._is_shared:
            return paths.file_name(self._source.name)
        return _IN_PROJECT + "/".join(map(paths.file_name, self._project.relative(self._source).split("/")))

    def difference(self, label: str) -> str | None:
        """Why a file that has `label` is not of this source. One that is gone may have been moved here."""
        name = paths.file_name(self._source.name)
        if paths.fold(label.rpartition("/")[2]) != paths.fold(name):
            return f"was not made from {name}"
        known = label if label.startswith(_IN_PROJECT) else read_state(self._receipt, _VERSION).get("source")
        with contextlib.suppress(OSError):
            if isinstance(known, str) and not (former := self._project.resolve(known)).samefile(self._source):
                return f"was made from {former}, which is another file"
        return None

    def remember(self) -> None:
        if self._is_shared:
            return
        is_inside = self._project.contains(self._source)
        source = self._project.relative(self._source) if is_inside else str(self._source)
        with contextlib.suppress(TanneryError):
            if read_state(self._receipt, _VERSION).get("source") != source:
                history.write_state(self._receipt, state_bytes(_VERSION, source=source))
