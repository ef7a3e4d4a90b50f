"""Paths as they travel: relative to the project, with forward slashes, and never leading out of it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from tannery.errors import TanneryError
from tannery.project.paths import PathLike
from tannery.project.project import Project

LONGEST_PATH = 400
SharedPath = Annotated[str, Meta(max_length=LONGEST_PATH)]

_FORBIDDEN = re.compile(r'[\x00-\x1f\\:*?"<>|]')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def is_safe(name: str, endings: tuple[str, ...] = ("",)) -> bool:
    """By its spelling alone, on every platform. Windows drops the dots and spaces that end a name."""
    return (
        len(name) <= LONGEST_PATH
        and name.lower().endswith(endings)
        and not _FORBIDDEN.search(name)
        and all(part and part[-1] not in ". " and not _DEVICE.match(part) for part in name.split("/"))
    )


def share(project: Project | None, path: PathLike, endings: tuple[str, ...] = ("",)) -> str:
    """The name that others know a file by. The disk is not asked."""
    name = os.fspath(path).replace("\\", "/")
    if project and Path(name).is_absolute():
        name = project.relative(Path(name))
    if not is_safe(name, endings):
        what = f"a {' or '.join(endings)} file" if any(endings) else "a file"
        raise TanneryError(f"{name!r} cannot be shared in a room", fix=f"Choose {what} inside the project.")
    return name


def locate(project: Project, name: str, endings: tuple[str, ...] = ("",)) -> Path:
    """This peer's file of that name. A link that leads out of the project is refused too."""
    if is_safe(name, endings) and project.contains(path := project.resolve(name)):
        return path
    raise TanneryError(f"{name!r} is not a usable path in this project", fix="Choose a file inside it.")
