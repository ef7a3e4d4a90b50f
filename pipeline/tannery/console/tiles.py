"""Levels in the scene."""

from __future__ import annotations

from pathlib import Path

from tannery.console.session import current_scene, resolve_path
from tannery.project.paths import PathLike


def import_level(path: PathLike) -> list[Path]:
    """Shows a level as instances of its assets, or updates it in place. Returns the assets' files.

    An asset with unexported edits is kept. On an error, the scene stays as it was.
    """
    from tannery.tiles import importing

    return importing.import_level(current_scene(), resolve_path(path))
