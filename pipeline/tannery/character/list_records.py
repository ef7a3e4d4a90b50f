"""What this working copy last built into a folder, and the portraits that it rendered of that."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.files import digest, write_atomically
from tannery.project.notifications import notify
from tannery.project.project import STATE_FOLDER, Project

_VERSION = 1


@dataclass
class Built:
    inputs: str
    digest: str  # of the output
    width: float
    height: float
    warnings: list[str]


@dataclass
class Records:
    """Only a cache: a record that is missing, damaged or of another version costs a rebuild."""

    folder: Path
    built: dict[str, Built] = field(default_factory=dict)  # by the output's name
    frame_height: float = 0  # of the portraits
    pages: list[str] = field(default_factory=list)  # a fingerprint of what each page of the sheet shows

    @staticmethod
    def read(project: Project, list_path: Path, output: Path) -> Records:
        name = digest(os.fsencode(f"{project.relative(list_path)}\n{project.relative(output)}"))[:16]
        folder = project.root / STATE_FOLDER / "lists" / name
        try:
            saved = json.loads((folder / "records.json").read_bytes())
            if saved["version"] == _VERSION:
                built = {name: Built(**found) for name, found in saved["built"].items()}
                return Records(folder, built, float(saved["frame_height"]), list(saved["pages"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            pass
        return Records(folder)

    def save(self) -> None:
        content = {name: value for name, value in asdict(self).items() if name != "folder"}
        try:
            write_atomically(
                self.folder / "records.json", json.dumps({"version": _VERSION, **content}).encode()
            )
        except TanneryError as error:
            notify("warning", f"The next build will have to do all of this again: {error}")
