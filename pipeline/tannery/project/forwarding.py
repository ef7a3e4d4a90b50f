"""Where files were moved to in this working copy. Scenes that were not told still hold the old paths."""

from __future__ import annotations

import json
from pathlib import Path

from tannery.project.project import STATE_FOLDER, Project

_VERSION = 1
_MOST_MOVES = 1000


class Forwarding:
    """Only advice rests on it, so a record that is missing, damaged or newer counts as empty."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.file = project.root / STATE_FOLDER / "moved.json"
        try:
            saved = json.loads(self.file.read_bytes())
            moves = saved["moves"] if saved["version"] == _VERSION else []
            self._moves = [(str(source), str(target)) for source, target in moves]
        except (OSError, ValueError, LookupError, TypeError):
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
        """The new content of `file`."""
        moves = [*self._moves, (self._project.relative(source), self._project.relative(target))]
        return json.dumps({"version": _VERSION, "moves": moves[-_MOST_MOVES:]}).encode()
