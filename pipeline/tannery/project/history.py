"""Backups of overwritten files, and recovery files for refused exports, under `.tannery/`."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Literal, get_args

from tannery.errors import TanneryError, file_error
from tannery.project.files import digest, file_digest, require_writable, write_atomically
from tannery.project.forwarding import Forwarding
from tannery.project.notifications import notify
from tannery.project.project import STATE_FOLDER as STATE_FOLDER
from tannery.project.project import Project
from tannery.project.source_control import checked_out
from tannery.project.state_files import read_state, state_bytes

# A backup is a byte copy whose links only hold where the original is, so no tool should take it for an asset.
_BACKUP_SUFFIX = ".bak"
_STAMP = "%Y%m%d-%H%M%S-%f"
_RECEIPT_VERSION = 1

Kind = Literal["backup", "recovery"]


@dataclass(frozen=True)
class SavedVersion:
    """An earlier state of `original`, held in the file `path`."""

    kind: Kind
    path: Path
    original: Path
    time: datetime


def save(project: Project, path: Path, data: bytes) -> bool:
    """Write atomically, keeping a backup of what was there. False if the file already held `data`."""
    return bool(save_all(project, {path: data}))


def save_all(project: Project, files: Mapping[Path, bytes]) -> list[Path]:
    """Checks out and writes those that differ, in order, and returns them. One refusal stops them all."""
    changed = [path for path, data in files.items() if _content(path) != data]
    forwarding = Forwarding(project)
    left = {path: moved for path in changed if (moved := forwarding.moved_to(path))}
    with checked_out(project, changed):
        for path in changed:
            require_writable(path)
        for path in changed:
            back_up(project, path)
            write_atomically(path, files[path])
    for path, moved in left.items():
        cause = f"this is a new file, as the old one was moved to {project.relative(moved)} with its links"
        fix = "If you meant to change that one, import it again and carry your edits over."
        notify("warning", TanneryError(cause, path, fix=fix))
    return changed


def note_move(project: Project, source: Path, target: Path, files: Iterable[Path]) -> None:
    """After the move of `files`. A generated one keeps its receipt, which protects hand edits to it."""
    for file in files:
        with contextlib.suppress(OSError):
            _receipt(project, file).replace(_receipt(project, target / file.relative_to(source)))
    forwarding = Forwarding(project)
    try:
        write_state(forwarding.file, forwarding.with_move(source, target))
    except TanneryError as error:
        notify("warning", f"Scenes that hold the old path will not be told of the move: {error}")


def back_up(project: Project, path: Path) -> None:
    """Of a file that is about to be replaced, if there is one. The oldest backups make room."""
    if (old := _content(path)) is None:
        return
    _keep_somewhere(project, "backup", path, path.name + _BACKUP_SUFFIX, lambda _folder: old)
    backups = [version for version in saved_versions(project, path) if version.kind == "backup"]
    for version in backups[project.settings.backups :]:
        with contextlib.suppress(OSError):
            version.path.unlink()


def save_generated(project: Project, files: Mapping[Path, bytes], overwrite: bool) -> None:
    """Writes files that can be made again, unless someone has edited one since it was last made here."""
    receipts = {path: _receipt(project, path) for path in files}
    made = {
        path: read_state(receipt, _RECEIPT_VERSION).get("digest")
        for path, receipt in receipts.items()
        if receipt.is_file()
    }
    found = {path: file_digest(path) for path in files}
    for path in made:
        if not overwrite and found[path] not in (None, made[path], digest(files[path])):
            raise TanneryError(
                "the file was edited since it was made",
                path,
                fix="Choose another name, or pass --overwrite.",
                refusal="hand_work",
            )
    changed = [path for path, data in files.items() if found[path] != digest(data)]
    # Whether something that can be made again belongs on the server is for the team to say, so none is added.
    with checked_out(project, changed, add=False):
        for path, data in files.items():
            if path in changed:
                require_writable(path)
                if found[path] != made.get(path):
                    back_up(project, path)
                write_atomically(path, data)
                if found[path] and path not in made:
                    notify(
                        "warning",
                        f"{path} was not made here, and is replaced. 'tannery restore' brings it back.",
                    )
            # A project on a read-only share can still be built from.
            with contextlib.suppress(TanneryError):
                write_state(receipts[path], state_bytes(_RECEIPT_VERSION, digest=digest(data)))


def was_made_here(project: Project, path: Path) -> bool:
    """Whether `save_generated` has written it in this working copy, whatever happened to it since."""
    return _receipt(project, path).is_file()


def save_recovery(project: Project, path: Path, encode: Callable[[Path], bytes]) -> Path:
    """Save work that could not go to `path`. `encode` gets the folder that the file will be in."""
    return _keep_somewhere(project, "recovery", path, path.name, encode)


def saved_versions(project: Project, path: Path) -> list[SavedVersion]:
    """The backups and recovery files of `path`, newest first."""
    kinds: tuple[Kind, ...] = ("backup", "recovery")
    versions = []
    for kind in kinds:
        # Whoever saved a version may have taken another folder for the root, as before `tannery init`.
        for folder in (
            *(_state_folder(root, kind, path) for root in path.parents),
            _spare_folder(kind, path),
        ):
            for saved in _entries(folder):
                with contextlib.suppress(ValueError):
                    time = datetime.strptime(saved.name.partition(".")[0], _STAMP)
                    versions.append(SavedVersion(kind, saved, path, time.replace(tzinfo=timezone.utc)))
    return sorted(versions, key=lambda version: version.time, reverse=True)


def files_with_versions(project: Project) -> list[Path]:
    """Those with a backup or a recovery file in the project, the last saved first. Some may be gone."""
    newest: dict[Path, str] = {}
    for kind in get_args(Kind):
        top = project.root / STATE_FOLDER / kind
        for folder, _, names in os.walk(top):
            if folder.endswith(".d") and (saved := [name for name in names if name[0].isdigit()]):
                original = project.root / Path(folder.removesuffix(".d")).relative_to(top)
                newest[original] = max(newest.get(original, ""), *saved)
    return sorted(newest, key=newest.__getitem__, reverse=True)


def choose_version(project: Project, path: Path, number: int) -> SavedVersion:
    """Counting from 1 for the newest."""
    versions = saved_versions(project, path)
    if not 1 <= number <= len(versions):
        raise TanneryError(
            f"it has {len(versions) or 'no'} saved versions",
            path,
            fix="List them with 'tannery restore FILE'.",
        )
    return versions[number - 1]


def is_backup(path: Path) -> bool:
    return path.suffix == _BACKUP_SUFFIX


def _receipt(project: Project, path: Path) -> Path:
    return project.root / STATE_FOLDER / "generated" / digest(os.fsencode(project.relative(path)))[:32]


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.exists() else None
    except OSError as error:
        raise file_error(error, path, "read") from error


def _state_folder(root: Path, kind: Kind, path: Path) -> Path:
    return root / STATE_FOLDER / kind / f"{path.relative_to(root)}.d"


def _spare_folder(kind: Kind, path: Path) -> Path:
    """For when the project's disk is full, read-only or gone, or the usual path is too long for Windows."""
    return Path(tempfile.gettempdir(), f"tannery-{kind}-{digest(bytes(path))[:16]}")


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _keep_somewhere(
    project: Project, kind: Kind, path: Path, name: str, encode: Callable[[Path], bytes]
) -> Path:
    root = project.root if project.contains(path) else path.parent
    try:
        return _keep(_state_folder(root, kind, path), name, encode)
    except (TanneryError, OSError):
        return _keep(_spare_folder(kind, path), name, encode)


def _keep(folder: Path, name: str, encode: Callable[[Path], bytes]) -> Path:
    data = encode(folder)
    newest = max((entry for entry in _entries(folder) if entry.name[0].isdigit()), default=None)
    if newest and file_digest(newest) == digest(data):
        return newest
    # Windows' clock ticks slowly enough for two saves to get one time.
    while (target := folder / f"{datetime.now(timezone.utc).strftime(_STAMP)}.{name}").exists():
        pass
    write_state(target, data)
    return target


def write_state(path: Path, data: bytes) -> None:
    write_atomically(path, data)
    for state in (parent for parent in path.parents if parent.name == STATE_FOLDER):
        if not (state / ".gitignore").exists():
            write_atomically(state / ".gitignore", b"*\n")
