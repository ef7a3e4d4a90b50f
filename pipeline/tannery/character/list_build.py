"""Builds every DNA of a list as a batch, redoing only what changed."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from tannery import gamex
from tannery.character.build import assemble
from tannery.character.build_inputs import BuildInputs
from tannery.character.list_records import Built, Records
from tannery.character.list_sheet import update_sheet
from tannery.character.merging.finishing import finish
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError, as_tannery_error
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Asset
from tannery.project import history
from tannery.project.batches import run_batch
from tannery.project.files import digest, file_digest, require_folder
from tannery.project.paths import fold
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import Library
from tannery.wolfskin.dna_list import Entry
from tannery.wolfskin.list_reader import read_list

Status = Literal["built", "unchanged", "failed"]

# So that a run which is killed loses little, and a long one does not spend its time on records.
_SAVE_EVERY = 25


@dataclass
class Member:
    name: str
    dna: Path
    output: Path
    status: Status = "failed"
    error: TanneryError | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass
class ListBuild:
    members: list[Member]
    sheets: list[Path] = field(default_factory=list)
    rendered: int = 0  # portraits
    sheet_error: TanneryError | None = None
    leftovers: list[Path] = field(default_factory=list)  # built earlier, of DNAs that have left the list


@dataclass(frozen=True)
class Options:
    clips: tuple[Path, ...] = ()
    morphs: tuple[str, ...] = ()
    hiding: bool = True
    level: int | None = None
    merge: bool = False
    dds: bool = False


@dataclass(frozen=True)
class _Task:
    project: Project
    dna: Path
    options: Options


class _Worker(threading.local):
    """A cluster's worker runs several tasks at once, each on a thread."""

    workshop: Workshop | None = None


_worker = _Worker()


def build_list(
    library: Library,
    path: Path,
    folder: Path,
    *,
    clips: Sequence[Path] = (),
    morphs: Sequence[str] = (),
    hiding: bool = True,
    level: int | None = None,
    merge: bool = False,
    dds: bool = False,
    overwrite: bool = False,
    sheet: bool = True,
    workers: int | None = None,
    track: Track = untracked,
) -> ListBuild:
    """A DNA that fails does so alone. No file in `folder` is ever deleted."""
    project, content = library.project, read_list(library, path)
    require_folder(folder)
    records = Records.read(project, content.path, folder)
    options = Options(tuple(clips), tuple(morphs), hiding, level, merge, dds)
    members = build_entries(
        library, content.approved, content.path, folder, records, options, overwrite, workers, track
    )
    result = ListBuild(members, leftovers=_leftovers(records, members, folder))
    if sheet:
        try:
            _add_sheet(result, project, folder, records, overwrite, track)
        finally:
            if records.built:
                records.save()
    return result


def build_entries(
    library: Library,
    entries: Sequence[Entry],
    source: Path,
    folder: Path,
    records: Records,
    options: Options,
    overwrite: bool = False,
    workers: int | None = None,
    track: Track = untracked,
    workshop: Workshop | None = None,
) -> list[Member]:
    """Those of the file `source`. `workshop` does the work that stays in this process."""
    project, inputs = library.project, BuildInputs(library.project)
    members: list[Member] = []
    stale: list[tuple[Member, str]] = []
    owners: dict[str, Entry] = {}
    for entry in track(entries, "Solving"):
        members.append(member := Member(entry.name, entry.path, folder / f"{entry.name}.glb"))
        try:
            _require_buildable(entry, owners.setdefault(fold(entry.name), entry), source)
            solution = library.solve(entry.path)
            member.warnings = list(map(str, solution.warnings))
            wanted = inputs.fingerprint(solution, options, options.merge and project.settings.merge)
            last = records.built.get(member.output.name)
            if last and last.inputs == wanted and last.digest == file_digest(member.output):
                member.status, member.warnings = "unchanged", member.warnings + last.warnings
            else:
                stale.append((member, wanted))
        except Exception as error:
            member.error = as_tannery_error(error, entry.path, "built")

    tasks = [_Task(project, member.dna, options) for member, _ in stale]
    _worker.workshop = workshop
    try:
        outcomes = run_batch(_build, tasks, workers=workers)
        for done, outcome in zip(track(range(1, len(tasks) + 1), "Building"), outcomes, strict=True):
            member, wanted = stale[outcome.index]
            said = [heard.text for heard in outcome.notifications if heard.level != "info"]
            member.warnings += said
            try:
                if outcome.value is None:
                    raise outcome.error or AssertionError("a task gives a value or an error")
                data, width, height = outcome.value
                history.save_generated(project, {member.output: data}, overwrite)
            except TanneryError as error:
                member.error = as_tannery_error(error, member.dna, "built")
                continue
            member.status = "built"
            records.built[member.output.name] = Built(wanted, digest(data), width, height, said)
            if done % _SAVE_EVERY == 0:
                records.save()
    finally:
        # If the tasks ran here, a host would otherwise hold on to their parts.
        _worker.workshop = None
        if records.built:
            records.save()
    return members


def _require_buildable(entry: Entry, namesake: Entry, path: Path) -> None:
    if entry.defect:
        raise entry.defect
    if namesake is not entry:
        cause = f"'{entry.name}' would be built into the same file as the DNA on line {namesake.line}"
        raise TanneryError(cause, path, entry.line, "Rename one of them.")
    if gamex.is_gamex_name(Path(f"{entry.name}.glb")):
        raise TanneryError("its build would pass for a source asset", entry.path, fix="Drop the '.gamex'.")


def _build(task: _Task) -> tuple[bytes, float, float]:
    """The file, and the character's width and height."""
    _worker.workshop = workshop = _worker.workshop or Workshop(store=Store.of_user())
    solution, options = Library(task.project).solve(task.dna), task.options
    character = assemble(
        task.dna, solution, options.clips, morphs=options.morphs, hiding=options.hiding, workshop=workshop
    )
    character = finish(character, task.project.settings, options.merge, options.dds, options.level)
    return gamex.encode(character, task.project.root, with_source=False), *_size(character)


def _size(character: Asset) -> tuple[float, float]:
    world = world_matrices(character)
    points = [
        transform_points(world[piece.name], piece.final_mesh.positions)
        for piece in character.pieces
        if piece.final_mesh and piece.final_mesh.vertex_count
    ]
    width, height, depth = np.ptp(np.concatenate(points), axis=0) if points else (0, 0, 0)
    # The near end of something long, such as a car, looks wider than it is.
    return float(max(width, depth)), float(height)


def _leftovers(records: Records, members: list[Member], folder: Path) -> list[Path]:
    current = {fold(member.output.name) for member in members}
    return [folder / name for name in records.built if fold(name) not in current and (folder / name).exists()]


def _add_sheet(
    result: ListBuild, project: Project, folder: Path, records: Records, overwrite: bool, track: Track
) -> None:
    sitters = [(member.name, None if member.error else member.output) for member in result.members]
    try:
        result.sheets, result.rendered, spare = update_sheet(
            project, sitters, folder, records, overwrite, track
        )
        result.leftovers += spare
    except TanneryError as error:
        cause = f"the contact sheet is not made: {error.cause}"
        result.sheet_error = TanneryError(cause, error.file, error.place, error.fix, refusal=error.refusal)
