"""Moves a file or folder and rewrites other files, as one step.

The rewrites come first and the one rename last. A journal keeps the old contents meanwhile, so that even
after a crash the state of the disk says whether to put them back.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery.project import history
from tannery.project.files import digest, file_digest, require_writable, write_atomically
from tannery.project.notifications import notify
from tannery.project.paths import fold
from tannery.project.project import STATE_FOLDER, Project
from tannery.project.renaming import is_on_disk
from tannery.project.source_control.moving import Mover

_VERSION = 1
_JOURNAL = "journal.json"


@dataclass(frozen=True)
class Edit:
    expected: str | None  # the digest of the file that `content` starts from
    content: Callable[[], bytes]


def is_respelling(source: Path, target: Path) -> bool:
    return fold(source.as_posix()) == fold(target.as_posix()) and not is_on_disk(target)


def files_within(path: Path) -> list[Path]:
    """The file itself, or all of a folder's, hidden ones too."""
    if not path.is_dir():
        return [path]
    return sorted(Path(folder, name) for folder, _, names in os.walk(path) for name in names)


def require_movable(project: Project, source: Path, target: Path, edited: Sequence[Path]) -> None:
    """Raises what source control has against the move, and takes nothing."""
    files = files_within(source)
    mover = Mover(project, source, target, files, edited)
    for path in (path for path in (*edited, *files) if not mover.controls(path)):
        require_writable(path)


def move_files(project: Project, source: Path, target: Path, edits: Mapping[Path, Edit]) -> None:
    """`edits` go by the paths before the move. Each file that changes leaves a backup."""
    files = files_within(source)
    with _alone(project) as folder:
        _undo(project, folder)
        mover = Mover(project, source, target, files, list(edits))
        with mover.checked_out():
            for path in (*edits, *files):
                require_writable(path)
            try:
                _prepare(project, folder, source, edits)
                for index, path in enumerate(edits):
                    history.back_up(project, path)
                    write_atomically(path, (folder / f"{index}.new").read_bytes())
                mover.move()
            except OSError as error:
                raise file_error(error, Path(error.filename or source), "moved") from error
            finally:
                _undo(project, folder)
        history.note_move(project, source, target, files)


def undo_interrupted(project: Project) -> None:
    """Puts back what a move had rewritten when its process died."""
    if (_folder(project) / _JOURNAL).exists():
        with _alone(project) as folder:
            if _undo(project, folder):
                notify("warning", "An earlier move was interrupted. What it had changed is put back.")


def _prepare(project: Project, folder: Path, source: Path, edits: Mapping[Path, Edit]) -> None:
    folder.mkdir()
    entries = []
    for index, (path, edit) in enumerate(edits.items()):
        data = edit.content()
        shutil.copyfile(path, folder / f"{index}.old")
        if file_digest(folder / f"{index}.old") != edit.expected:
            raise TanneryError("the file changed on disk since the move was planned", path, fix="Try again.")
        (folder / f"{index}.new").write_bytes(data)
        entries.append([project.relative(path), digest(data)])
    journal = {"version": _VERSION, "source": project.relative(source), "edits": entries}
    write_atomically(folder / _JOURNAL, json.dumps(journal).encode())


def _undo(project: Project, folder: Path) -> bool:
    """Unless the rename took place. A file that someone has saved since is left alone."""
    restored = False
    if journal := _read_journal(folder / _JOURNAL):
        source, edits = journal
        for index, (name, written) in enumerate(edits if is_on_disk(project.root / source) else ()):
            if project.contains(path := project.resolve(name)) and file_digest(path) == written:
                write_atomically(path, (folder / f"{index}.old").read_bytes())
                restored = True
        (folder / _JOURNAL).unlink()
    shutil.rmtree(folder, ignore_errors=True)
    return restored


def _read_journal(file: Path) -> tuple[str, list[tuple[str, str]]] | None:
    try:
        journal = json.loads(file.read_bytes())
        if journal["version"] > _VERSION:
            raise TanneryError("a newer Tannery left this move unfinished", file, fix="Update Tannery.")
        return str(journal["source"]), [(str(name), str(written)) for name, written in journal["edits"]]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def _folder(project: Project) -> Path:
    return project.root / STATE_FOLDER / "move"


@contextlib.contextmanager
def _alone(project: Project) -> Iterator[Path]:
    """The system drops the lock with its process, which tells a dead move from a running one."""
    lock = _folder(project).with_suffix(".lock")
    if not lock.exists():
        history.write_state(lock, b"")
    with lock.open("ab") as stream:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise TanneryError("another move is under way", project.root, fix="Wait for it.") from None
        yield _folder(project)
