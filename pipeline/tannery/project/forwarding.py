"""Where files were moved to in this working copy. Scenes that were not told still hold the old paths."""

from __future__ import annotations

from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.project import STATE_FOLDER, Project
from tannery.project.state_files import read_state, state_bytes

_VERSION = 1
_MOST_MOVES = 1000


class Forwarding:
    """Only advice rests on it, so a record that is missing, damaged or newer counts as empty."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.file = project.root / STATE_FOLDER / "moved.json"
        try:
            moves = read_state(self.file, _VERSION)["moves"]
            self._moves = [(str(source), str(target)) for source, target in moves]
        except (TanneryError, ValueError, LookupError, TypeError):
            self._moves = []

    def moved_to(self, path: Path) -> Path | None:
        """The present place of a file that was moved from `path`, perhaps in several steps."""
        if not self._moves or path.exists():
            return None
        name = self._project.relative(path)
        for source, target in self._moves:
            if f"{name}/".startswith(f"{source}/"):
                name = target + name.removeprefix(source)
        return found if (found := self._project.root / name).is_file() else None

    def with_move(self, source: Path, target: Path) -> bytes:
        """The new content of `file`. Raises if that is newer."""
        read_state(self.file, _VERSION)
        moves = [*self._moves, (self._project.relative(source), self._project.relative(target))]
        return state_bytes(_VERSION, moves=moves[-_MOST_MOVES:])
