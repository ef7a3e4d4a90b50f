"""Reading and writing motion by the paths that people type."""

from __future__ import annotations

from tannery.animation.joint_map import joint_map_file, read_joint_map
from tannery.animation.motion import Motion
from tannery.animation.motion_files import encode_motion, load_motion, load_skeleton
from tannery.errors import TanneryError
from tannery.gamex.links import require_not_newer
from tannery.project import history
from tannery.project.paths import PathLike, resolve
from tannery.project.project import project_for


def read_motion(
    path: PathLike, *, unit: float | None = None, clip: str | None = None, mapping: PathLike | None = None
) -> Motion:
    """`unit` is metres for a BVH unit, `clip` picks one of several, and `mapping` names the joints."""
    file = resolve(path)
    joint_map = read_joint_map(joint_map_file(file, None if mapping is None else resolve(mapping)))
    return load_motion(file, _checked(unit), clip, joint_map)


def read_skeleton(path: PathLike, *, unit: float | None = None, mapping: PathLike | None = None) -> Motion:
    """The skeleton of any asset or take, to retarget onto."""
    file = resolve(path)
    joint_map = read_joint_map(joint_map_file(file, None if mapping is None else resolve(mapping)))
    return load_skeleton(file, _checked(unit), joint_map)


def write_motion(motion: Motion, path: PathLike, *, overwrite: bool = False) -> None:
    """A file that was edited since it was written here is only replaced with `overwrite`."""
    file = resolve(path)
    require_not_newer(file)
    history.save_generated(project_for(file), {file: encode_motion(motion, file)}, overwrite)


def _checked(unit: float | None) -> float | None:
    if unit is not None and not 1e-6 <= unit <= 1e3:
        raise TanneryError(f"{unit} is not a usable unit", fix="Give the metres in one unit, such as 0.01.")
    return unit
