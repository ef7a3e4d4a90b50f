"""Where a file is used."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery.project.notifications import notify
from tannery.project.paths import PathLike
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.references.links import Link, Relocation
from tannery.references.scanning import scan


@dataclass(frozen=True)
class Use:
    file: Path
    place: int | str  # a line, or words such as "skeleton"
    used: Path  # what stands there
    depth: int = 1  # 1 for a direct use, 2 for a use of such a user, and so on


def where_used(
    project: Project, path: PathLike, *, indirect: bool = False, track: Track = untracked
) -> list[Use]:
    """Direct uses first. A folder stands for all that is in it, and has its users outside.

    A file that is gone still has users. One that cannot be searched is a notification.
    """
    wanted = project.resolve(path)
    users: dict[Path, list[Link]] = {}
    for _, linked in scan(Relocation(project), track):
        if isinstance(linked, TanneryError):
            cause = f"it is not searched, because {linked.cause}"
            notify("warning", TanneryError(cause, linked.file, linked.place, linked.fix))
            continue
        for link in linked.links:
            users.setdefault(link.target, []).append(link)
    targets = {target for target in users if target.is_relative_to(wanted)}
    if not targets and not os.path.lexists(wanted):
        raise file_error(FileNotFoundError(), wanted, "read")
    uses: list[Use] = []
    seen, depth = set(targets), 1
    while targets and (indirect or depth == 1):
        links = (link for target in targets for link in users.get(target, ()))
        found = {Use(link.file, link.place, link.target, depth) for link in links}
        uses += sorted((use for use in found if not use.file.is_relative_to(wanted)), key=_order)
        targets = {use.file for use in found} - seen
        seen |= targets
        depth += 1
    return uses


def _order(use: Use) -> tuple[str, int, str, str]:
    line = use.place if isinstance(use.place, int) else 0
    return use.file.as_posix(), line, str(use.place), use.used.as_posix()
