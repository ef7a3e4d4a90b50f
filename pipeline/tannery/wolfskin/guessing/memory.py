"""Which meshes were put into which items here, so that one that was taken out by hand stays out."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.project import STATE_FOLDER, Project

_VERSION = 1


def recall(project: Project) -> dict[Path, Path]:
    """Each mesh's item. Nothing if the record is missing or damaged."""
    try:
        saved = json.loads(_file(project).read_bytes())
        if saved["version"] > _VERSION:
            raise TanneryError("a newer Tannery wrote this file", _file(project), fix="Update Tannery.")
        return {project.root / mesh: project.root / item for mesh, item in saved["items"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def remember(project: Project, items: Mapping[Path, Path]) -> None:
    """`items` replaces the record."""
    known = {project.relative(mesh): project.relative(item) for mesh, item in items.items()}
    with contextlib.suppress(TanneryError):
        history.write_state(_file(project), json.dumps({"version": _VERSION, "items": known}).encode())


def _file(project: Project) -> Path:
    return project.root / STATE_FOLDER / "placed_meshes.json"
