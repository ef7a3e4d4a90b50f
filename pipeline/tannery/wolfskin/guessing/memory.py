"""Which meshes were put into which items here, so that one that was taken out by hand stays out."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.project import STATE_FOLDER, Project
from tannery.project.state_files import read_state, state_bytes

_VERSION = 1


def recall(project: Project) -> dict[Path, Path]:
    """Each mesh's item. Nothing if the record is missing or damaged."""
    try:
        saved = read_state(_file(project), _VERSION)
        return {project.root / mesh: project.root / item for mesh, item in saved["items"].items()}
    except (LookupError, TypeError, AttributeError):
        return {}


def remember(project: Project, items: Mapping[Path, Path]) -> None:
    """`items` replaces the record."""
    known = {project.relative(mesh): project.relative(item) for mesh, item in items.items()}
    with contextlib.suppress(TanneryError):
        history.write_state(_file(project), state_bytes(_VERSION, items=known))


def _file(project: Project) -> Path:
    return project.root / STATE_FOLDER / "placed_meshes.json"
