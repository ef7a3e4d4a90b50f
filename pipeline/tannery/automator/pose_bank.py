"""A pose bank: a folder of one-frame motion files, each named after its pose."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.animation.humanoid import body_of
from tannery.animation.motion import Motion
from tannery.animation.motion_files import encode_motion
from tannery.animation.placing import placed
from tannery.animation.retargeting import retarget
from tannery.automator.finding import motion_files
from tannery.automator.takes import cut
from tannery.errors import TanneryError, file_error, suggest
from tannery.project import history, paths
from tannery.project.files import require_writable
from tannery.project.project import project_for
from tannery.project.source_control import checked_out


def list_poses(bank: Path) -> list[tuple[str, Path]]:
    """A pose in a subfolder is named like "rifle/Aim"."""
    return [
        (paths.relative(path.with_name(gamex.asset_name(path)), bank), path) for path in motion_files(bank)
    ]


def _files_of(bank: Path, name: str) -> list[Path]:
    wanted = paths.fold(name.replace("\\", "/"))
    return [
        path
        for pose, path in list_poses(bank)
        if wanted in (paths.fold(pose), paths.fold(paths.relative(path, bank)))
    ]


def find_pose(bank: Path, name: str) -> Path:
    files = _files_of(bank, name)
    if len(files) > 1:
        cause = f"the pose '{name}' is both {files[0].name} and {files[1].name}"
        raise TanneryError(cause, fix=f"Remove one of them from {bank}.")
    if not files:
        known = [pose for pose, _ in list_poses(bank)]
        fix = suggest(name, known) if known else "Add it with 'tannery pose add'."
        raise TanneryError(f"there is no pose '{name}' in {bank}", fix=fix)
    return files[0]


def pose_file_name(name: str) -> str:
    """From the bank, and without an ending."""
    return "/".join(map(paths.file_name, name.replace("\\", "/").split("/")))


def remove_pose(path: Path) -> None:
    """Keeps a backup, and is refused while a teammate holds the file."""
    project = project_for(path)
    with checked_out(project, [path], add=False):
        require_writable(path)
        history.back_up(project, path)
        try:
            path.unlink()
        except OSError as error:
            raise file_error(error, path, "removed") from error


def add_pose(
    bank: Path, name: str, take: Motion, frame: int, rig: Motion | None = None, overwrite: bool = False
) -> Path:
    """Saves one of the take file's own frames, at the origin and facing +Z."""
    path = paths.resolve(pose_file_name(name) + gamex.SUFFIX, bank)
    for old in _files_of(bank, name) or filter(Path.exists, [path]):
        if not overwrite or old != path:
            fix = "Choose another name, or " + ("pass --overwrite." if old == path else "remove this file.")
            raise TanneryError(f"there is already a pose '{name}'", old, fix=fix)
    # The whole take shows how its joints bend, which one frame does not.
    on_rig = retarget(take, rig).motion if rig else take
    pose = on_rig.frames(cut(take, (frame, frame)))
    pose = placed(pose, body_of(pose), np.zeros(3), 0.0)
    history.save(project_for(path), path, encode_motion(pose, path))
    return path
