"""A move that source control knows as one, so that the files keep their history."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.project.renaming import folders_for
from tannery.project.source_control.interface import FileStatus, name_key
from tannery.project.source_control.session import one_command
from tannery.project.source_control.writing import give_back, modes_of, require_free, take


class Mover:
    def __init__(
        self, project: Project, source: Path, target: Path, files: Sequence[Path], edited: Sequence[Path]
    ) -> None:
        """Raises if the move may not be made. `files` are those on disk at or within `source`."""
        self._source, self._target = source, target
        with one_command() as session:
            self._backend = session.backend(project)
        self._known: dict[Path, FileStatus] = {}
        self._moving: list[FileStatus] = []
        self._arriving: list[FileStatus] = []
        if not self._backend:
            return
        asked = list(dict.fromkeys([*files, *edited]))
        found = self._backend.status(asked, [source] if source.is_dir() else [], compare=False)
        require_free(found)
        for file in (file for file in found if file.state == "missing" and not file.moved):
            fix = f"Bring it back with Revert, or delete it with your {self._backend.name} client."
            raise TanneryError("it would have to move too, but is not on disk", file.path, fix=fix)
        self._known = {file.path: file for file in found if file.state in ("added", "changed", "unchanged")}
        self._moving = [file for path, file in self._known.items() if path.is_relative_to(source)]
        if name_key(source) != name_key(target):
            self._check_targets([target / file.path.relative_to(source) for file in self._moving])
        elif self._moving and not self._backend.can_respell:
            cause = f"{self._backend.name} cannot change only the letter case of a name in one step"
            raise TanneryError(cause, source, fix="Move it to another name and submit, then to this one.")

    def controls(self, path: Path) -> bool:
        return path in self._known

    @contextlib.contextmanager
    def checked_out(self) -> Iterator[None]:
        """If the block fails, what was not ours before is given back."""
        if not self._backend:
            yield
            return
        files = [*self._known.values(), *self._arriving]
        modes = modes_of(files)
        taken = take(self._backend, files)
        try:
            yield
        except BaseException:
            give_back(self._backend, {file.path: modes[file.path] for file in taken})
            raise
        with one_command() as session:
            moved = dict.fromkeys(file.path for file in self._moving)
            in_place = [file.path for file in taken if file.is_tracked and file.path not in moved]
            session.note(self._backend, "moved", list(moved))
            session.note(self._backend, "checked out", in_place)

    def move(self) -> None:
        with folders_for(self._target):
            if self._backend and self._moving:
                self._backend.move(self._source, self._target, self._moving)
            else:
                self._source.rename(self._target)

    def _check_targets(self, paths: list[Path]) -> None:
        assert self._backend
        self._arriving = self._backend.status(paths, (), compare=False) if paths else []
        require_free(self._arriving)
        for file in self._arriving:
            if file.state == "outside":
                cause = f"it would leave {self._backend.name}, where this place is ignored or not mapped"
                raise TanneryError(cause, file.path, fix="Choose another place.")
            if file.is_tracked and not file.moved:
                raise TanneryError(
                    "the server has a file of this name", file.path, fix="Choose another name."
                )
        # The place that a pending move has left is ours already.
        self._arriving = [file for file in self._arriving if not file.moved]
