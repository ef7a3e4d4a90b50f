"""Source control, on the given files and folders or else on the selected assets."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tannery.assets.following import with_unexported_edits
from tannery.assets.linked_files import files_needed_by, textures_of
from tannery.assets.refreshing import following_files, show_files
from tannery.console.session import current_scene, resolve_paths, selected_assets
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.paths import PathLike
from tannery.project.source_control import FileStatus, operations

Paths = PathLike | Iterable[PathLike] | None


def file_status(paths: Paths = None) -> list[FileStatus]:
    """Of assets and the files that they need: `path`, `state`, `mine`, `holder` and `out_of_date`."""
    return operations.status(chosen_files(paths), files_needed_by)


def lock(paths: Paths = None) -> list[Path]:
    """Checks files out ahead of an export, so that no teammate starts on them. Returns those now yours."""
    return operations.lock(chosen_files(paths))


def revert(paths: Paths = None) -> list[Path]:
    """Drops the local changes of files and their textures, keeping backups, and releases them."""
    return _shown_in_scene(operations.revert(chosen_files(paths), textures_of))


def get_latest(paths: Paths = None) -> list[Path]:
    """Fetches newer versions, and returns the files updated. Local changes and unexported edits are kept."""
    return _shown_in_scene(operations.get_latest(chosen_files(paths), files_needed_by))


def submit(message: str, paths: Paths = None) -> list[Path]:
    """Sends changed files, with the changed files that they need, as one change. Returns them."""
    chosen = chosen_files(paths)
    if not host_is_running():
        return operations.submit(chosen, message, files_needed_by)
    scene = current_scene()
    for path in with_unexported_edits(scene, lambda file: any(map(file.is_relative_to, chosen))):
        cause = "nothing is submitted, because the scene's copy has unexported edits"
        raise TanneryError(cause, path, fix="Export it first.")
    # Git has to fetch teammates' work before it can send ours.
    with following_files(scene):
        return operations.submit(chosen, message, files_needed_by)


def chosen_files(paths: Paths) -> list[Path]:
    if paths is not None:
        return resolve_paths(paths)
    scene = current_scene()
    files = []
    for asset in selected_assets(scene):
        if not asset.path:
            notify("warning", f"'{asset.name}' has no file yet, so it is left out. Export it first.")
            continue
        # As for an export, a skeleton stands for its clips too.
        clips = () if asset.pieces else scene.records[asset.skeleton].clips.values()
        files += [asset.path, *(clip.path for clip in clips if not clip.plain)]
    return files


def _shown_in_scene(files: list[Path]) -> list[Path]:
    if files and host_is_running():
        show_files(current_scene(), files)
    return files
