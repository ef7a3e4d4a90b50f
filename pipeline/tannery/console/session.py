"""The open project, and what every console function starts from."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import current_host
from tannery.errors import TanneryError, file_error
from tannery.project import notifications, paths
from tannery.project.notifications import Notification, notify
from tannery.project.paths import PathLike
from tannery.project.project import Project, require_project
from tannery.wolfskin import Library

_library: Library | None = None
on_project_opened: list[Callable[[], object]] = []


def open_project(path: PathLike) -> Path:
    """Makes the project at or above `path` the current one, and returns its folder.

    Relative paths start there from now on, and new assets go to its asset folder.
    """
    global _library
    start = paths.resolve(path)
    if not start.exists():
        raise file_error(FileNotFoundError(), start, "read")
    _library = Library(require_project(start))
    for listener in on_project_opened:
        listener()
    return _library.project.root


def recent_notifications() -> list[Notification]:
    """Oldest first. Each has a `level` ("info", "warning" or "error") and a `text`."""
    return notifications.history()


def current_project() -> Project | None:
    return _library.project if _library else None


def current_library() -> Library | None:
    return _library


def current_scene() -> Scene:
    return Scene(current_host(), current_project())


def selected_assets(scene: Scene) -> list[SceneAsset]:
    selection = scene.host.selection()
    assets = scene.assets_of(selection)
    if adrift := [node for node in selection if node in scene.adrift and scene.nodes[node].kind == "other"]:
        cause = f"'{scene.nodes[adrift[0]].name}' is part of a level, and its mesh is no asset's"
        fix = "Rename it to make it a new asset. If its asset was deleted, import the level again."
        notify("warning", TanneryError(cause, fix=fix))
    elif not assets and any(node in scene.shown_only for node in selection):
        notify("warning", "A level's decals are not assets: change them in the Stage.")
    elif not assets:
        notify("warning", "No mesh or skeleton is selected.")
    elif others := [info.name for info in map(scene.nodes.__getitem__, selection) if info.is_foreign]:
        notify(
            "info",
            f"Only meshes, groups and skeletons are assets, so these are left out: {', '.join(others)}.",
        )
    return assets


def resolve_path(path: PathLike, existing: bool = True) -> Path:
    """From the project's folder; or from the current folder, for a file that is only there."""
    project, here = current_project(), paths.resolve(path)
    if project is None:
        return here
    there = project.resolve(path)
    return here if existing and here.exists() and not there.exists() else there


def resolve_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """One path stands for a list of one."""
    return [resolve_path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]


def library_for(path: Path) -> Library:
    return _library if _library and _library.project.contains(path) else Library(require_project(path))
