"""What was last made at each output, which tells a stale result from one that an animator has polished."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.files import digest, read_bytes, require_writable, write_atomically
from tannery.project.notifications import notify
from tannery.project.project import project_for
from tannery.project.source_control import checked_out
from tannery.project.state_files import read_state, state_bytes

_VERSION = 1
_MAX_BYTES = 1 << 31
_REMEMBERED = 20

Standing = Literal["missing", "current", "outdated", "polished"]


@dataclass
class Receipt:
    output: Path
    recipe: str
    made: list[str]  # digests of what was made for this path, newest first
    summary: Any  # for the report of a run that does not make it again

    @staticmethod
    def read(output: Path) -> Receipt:
        """A blank one if it is missing or damaged, so that nothing there is taken for ours."""
        try:
            saved = read_state(_file(output), _VERSION)
            return Receipt(output, saved["recipe"], list(saved["made"]), saved["summary"])
        except (LookupError, TypeError):
            return Receipt(output, "", [], None)

    def standing(self) -> Standing:
        if not self.output.exists():
            return "missing"
        found = self._digest(read_bytes(self.output, _MAX_BYTES))
        return "current" if found in self.made[:1] else "outdated" if found in self.made else "polished"

    def store(self, data: bytes, recipe: str, summary: object, overwrite: bool) -> Standing:
        """Writes `data` unless that would lose hand work. Returns how the old file stood against it."""
        new = self._digest(data)
        self.made = [new, *(old for old in self.made if old != new)][:_REMEMBERED]
        # Looked at only now, since an animator may have saved while the clip was being made.
        standing = self.standing()
        replaces = standing in ("missing", "outdated") or (standing == "polished" and overwrite)
        project = project_for(self.output)
        with checked_out(project, [self.output] if replaces else []):
            if replaces:
                require_writable(self.output)
            # The receipt goes first: a run that is killed in between leaves a file that is merely outdated.
            self._save({"recipe": recipe, "made": self.made, "summary": summary})
            if replaces and standing == "polished":
                history.back_up(project, self.output)
            if replaces:
                write_atomically(self.output, data)
        return standing

    def _digest(self, data: bytes) -> str:
        # Source control gives text the line endings of each machine.
        return digest(data.replace(b"\r\n", b"\n") if self.output.suffix.lower() == ".bvh" else data)

    def _save(self, content: dict[str, object]) -> None:
        file = _file(self.output)
        try:
            write_atomically(file, state_bytes(_VERSION, **content))
        except TanneryError as error:
            notify("warning", f"The next run will have to make this clip again: {error}")
        with contextlib.suppress(TanneryError):
            if not (ignore := file.parents[1] / ".gitignore").exists():
                write_atomically(ignore, b"*\n")


def _file(output: Path) -> Path:
    project = project_for(output)
    name = digest(os.fsencode(project.relative(output)))[:32]
    return project.root / history.STATE_FOLDER / "automator" / f"{name}.json"
