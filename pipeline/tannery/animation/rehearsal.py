"""Any animation file as clips for a character to play, with nothing written."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tannery import gamex
from tannery.animation.clips import to_asset
from tannery.animation.humanoid import body_of
from tannery.animation.public_files import read_motion, read_skeleton
from tannery.animation.retargeting import retarget
from tannery.character.audit.poses import read_clips
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Asset


def playable(path: Path, rig: Callable[[], Path]) -> Asset:
    """A Gamex file's clips as they are. Any other take is retargeted to the skeleton in the file `rig()`."""
    if gamex.is_gamex_name(path):
        return read_clips(path)
    take, target = read_motion(path), read_skeleton(part := rig())
    for motion, file in ((take, path), (target, part)):
        try:
            body_of(motion)
        except TanneryError as error:
            raise as_tannery_error(error, file, "retargeted") from None
    return to_asset(retarget(take, target).motion)
