"""Renames or moves a file or a folder, and updates whatever refers to it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from tannery import gamex
from tannery.errors import TanneryError, file_error
from tannery.project import moves, paths
from tannery.project.files import decode_text, file_digest, read_bytes, require_folder
from tannery.project.paths import PathLike, fold
from tannery.project.project import PROJECT_FILE, Project, project_folder
from tannery.project.tracking import Track, untracked
from tannery.references.links import Link, Relocation
from tannery.references.scanning import scan
from tannery.shading.library import BUILT_IN
from tannery.shading.library import SUFFIX as SHADER_SUFFIX
from tannery.wolfskin.guessing import memory

_ENDING = re.compile(
    r"(\.gamex\.glb|\.(job|level)\.toml|\.hotspots\.xml|(\.(item|config|generator|list))?\.wsk|\.\w+)$",
    re.IGNORECASE,
)
_NOT_IN_ASSETS = (".wsk", ".job.toml", ".level.toml", ".hotspots.xml")


@dataclass(frozen=True)
class MovePlan:
    project: Project
    source: Path
    target: Path
    files: tuple[Path, ...]  # those that move
    changes: tuple[Link, ...]  # all paths here are as before the move
    warnings: tuple[TanneryError, ...]
    edits: Mapping[Path, moves.Edit] = field(repr=False)

    def after(self, path: Path) -> Path:
        return Relocation(self.project, self.source, self.target).after(path)


def move(
    project: Project, source: PathLike, target: PathLike, *, dry_run: bool = False, track: Track = untracked
) -> MovePlan:
    """All or nothing. A dry run also asks source control, and raises what the move would."""
    if not dry_run:
        moves.undo_interrupted(project)
    plan = plan_move(project, source, target, track)
    if dry_run:
        moves.require_movable(project, plan.source, plan.target, list(plan.edits))
    else:
        apply_move(plan)
    return plan


def plan_move(project: Project, source: PathLike, target: PathLike, track: Track = untracked) -> MovePlan:
    """Changes nothing. A target that is a folder already, or ends in a slash, takes the source in."""
    old = project.resolve(source)
    new = _destination(project, old, os.fspath(target))
    files = moves.files_within(old)
    _require_sound(project, old, new, files)
    relocation = Relocation(project, old, new)
    _require_free_shader_names(relocation, files)
    changes: list[Link] = []
    warnings, edits = [], {}
    for file, linked in scan(relocation, track):
        if isinstance(linked, TanneryError):
            warnings.append(_passed_over(file, linked, relocation, old))
        elif changed := [link for link in linked.links if link.rewritten != link.written]:
            changes += changed
            edits[file] = moves.Edit(file_digest(file), linked.content)
    return MovePlan(project, old, new, tuple(files), tuple(changes), tuple(warnings), edits)


def apply_move(plan: MovePlan) -> None:
    """Refused if a file that the plan changes has been saved since."""
    placed = memory.recall(plan.project)
    moves.move_files(plan.project, plan.source, plan.target, plan.edits)
    if placed:
        memory.remember(plan.project, {plan.after(mesh): plan.after(item) for mesh, item in placed.items()})


def _destination(project: Project, source: Path, typed: str) -> Path:
    if not os.path.lexists(source):
        raise file_error(FileNotFoundError(), source, "read")
    if not typed.strip():
        raise TanneryError("the target is empty", source, fix="Name a file or a folder.")
    found, name = project.resolve(typed), Path(typed.replace("\\", "/")).name
    if found == source:
        # Resolving gives the spelling on disk, which is what a change of letter case is to replace.
        return source.with_name(name) if fold(name) == fold(source.name) else source
    if paths.is_folder(found) or typed.endswith(("/", "\\")):
        return paths.resolve(source.name, found)
    return found


def _require_sound(project: Project, source: Path, target: Path, files: list[Path]) -> None:
    homes = project.root, project_folder(project.root)
    for path in (source, target):
        if path == project.root or project_folder(path.parent) not in homes:
            raise TanneryError("this is not within the project", path, fix=f"Stay within {project.root}.")
        if not project.contains(path) or any(part[0] == "." for part in path.relative_to(project.root).parts):
            fix = f"Stay within {project.root}, and use no name that starts with a dot."
            raise TanneryError("Tannery does not look for files here", path, fix=fix)
    for file in (file for file in (*files, target) if fold(file.name) == PROJECT_FILE):
        raise TanneryError("this file marks a project, so it cannot be moved", file, fix="Leave it out.")
    if source.parts == target.parts:
        raise TanneryError("it is there already", source, fix="Name another place.")
    if not moves.is_respelling(source, target):
        if target.is_relative_to(source):
            raise TanneryError("it cannot be moved into itself", source, fix="Name a place outside it.")
        if os.path.lexists(target):
            raise TanneryError("this exists already", target, fix="Choose another name.")
    require_folder(target.parent)
    for place in (target, *(folder for folder in target.parents if not os.path.lexists(folder))):
        if fold(safe := paths.file_name(place.name)) != fold(place.name):
            raise TanneryError("this name would not work on every system", place, fix=f"Write '{safe}'.")
    ending = found[0] if source.is_file() and (found := _ENDING.search(source.name)) else ""
    if not fold(target.name).endswith(fold(ending)):
        fix = f"End the name in {ending}, or in a slash if it is a new folder."
        raise TanneryError("a file has to keep its ending", target, fix=fix)


def _require_free_shader_names(relocation: Relocation, files: list[Path]) -> None:
    """Materials name shaders, so taking another's name would change the look of that one's users."""
    folder = relocation.shader_folder
    for file in (file for file in files if file.name.lower().endswith(SHADER_SUFFIX)):
        moved = relocation.after(file)
        if not file.is_relative_to(folder):
            # Bringing in a studio's own version of a built-in shader is meant to change the look.
            taken = {*relocation.shaders}
        elif fold(file.stem) != fold(moved.stem):
            taken = {*relocation.shaders, *(fold(own.stem) for own in BUILT_IN.rglob(f"*{SHADER_SUFFIX}"))}
        else:
            continue
        if moved.is_relative_to(folder) and fold(moved.stem) in taken:
            raise TanneryError(f"there is a shader '{moved.stem}' already", moved, fix="Choose another name.")


def _passed_over(file: Path, error: TanneryError, relocation: Relocation, source: Path) -> TanneryError:
    """A warning of a file that cannot be read. Raises if the move might break it."""
    if _might_break(file, relocation, source):
        cause = f"nothing is moved, because this file may have to follow and {error.cause}"
        raise TanneryError(cause, error.file or file, error.place, error.fix)
    return TanneryError(
        f"it is left as it is, because {error.cause}", error.file or file, error.place, error.fix
    )


def _might_break(file: Path, relocation: Relocation, source: Path) -> bool:
    if relocation.moves(file.parent) or file == source:
        if file.suffix.lower() != ".wsk" and relocation.after(file).parent != file.parent:
            return True
        if file == source:
            return False
    if gamex.is_gamex_name(file) and source.name.lower().endswith(_NOT_IN_ASSETS):
        return False
    try:
        text = decode_text(read_bytes(file, gamex.MAX_FILE_BYTES))
    except TanneryError:
        return True
    is_stand_in = text.startswith("version https://git-lfs")
    return is_stand_in or fold(_ENDING.sub("", source.name)) in fold(unquote(text))
