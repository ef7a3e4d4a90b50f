"""Finds a project's runs, walks and stops."""

from __future__ import annotations

import re
from pathlib import Path

from tannery.animation.humanoid import body_of
from tannery.animation.motion import Motion
from tannery.animation.public_files import read_motion
from tannery.errors import TanneryError, as_tannery_error
from tannery.project import paths
from tannery.project.notifications import notify

FOLDER = "locomotion"
_ENDINGS = (".bvh", ".gamex.glb")
_WORDS = ("run", "running", "jog", "jogging", "sprint", "stop", "start", "walk", "walking")  # the best first
_MOST_TAKES = 8
_MOST_SECONDS = 30


def locomotion_files(root: Path) -> list[Path]:
    """Those in folders called "locomotion", if there are any; or else those that are named as such."""
    files = paths.files_in(root, _ENDINGS)
    chosen = [file for file in files if FOLDER in map(paths.fold, file.relative_to(root).parts[:-1])]
    ranks = {file: _rank(file) for file in chosen or files}
    return sorted(chosen or (file for file in files if ranks[file] < len(_WORDS)), key=ranks.__getitem__)


def read_takes(files: list[Path]) -> list[Motion]:
    """The first few. A file that only sounds like a take, such as a pair of running shoes, is passed over."""
    takes: list[Motion] = []
    for file in files:
        if len(takes) == _MOST_TAKES:
            break
        try:
            body_of(take := read_motion(file))
        except TanneryError as error:
            if file.suffix.lower() == ".bvh":
                notify("warning", as_tannery_error(error, file, "used for running"))
            continue
        if take.duration > 0.3:
            takes.append(take.frames(slice(round(_MOST_SECONDS * take.fps))))
    return takes


def _rank(file: Path) -> int:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", file.name)}
    return next((rank for rank, word in enumerate(_WORDS) if word in words), len(_WORDS))
