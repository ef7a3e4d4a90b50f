"""Checks files out before they are written, and adds new ones afterwards."""

from __future__ import annotations

import contextlib
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.files import file_digest, make_writable
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.project.source_control.interface import Backend, FileStatus
from tannery.project.source_control.session import is_shared, named, one_command


def obstacle(file: FileStatus) -> TanneryError | None:
    """Why the file may be neither written nor submitted."""
    if file.holder:
        return TanneryError(
            f"it is held by {file.holder}", file.path, fix="Ask them to submit or revert it.", refusal="held"
        )
    if not file.out_of_date:
        return None
    cause = (
        "a teammate has submitted a newer version"
        if file.is_tracked
        else "the server has a file of this name"
    )
    return TanneryError(
        f"it is out of date: {cause}", file.path, fix=way_to_latest(file), refusal="out_of_date"
    )


def way_to_latest(file: FileStatus) -> str:
    if not file.has_local_work:
        return "Use Get Latest."
    if file.is_tracked:
        return "Use Revert, which keeps a backup, then Get Latest."
    return "Use Revert, move your file away, then use Get Latest."


def take(backend: Backend, files: Sequence[FileStatus]) -> list[FileStatus]:
    """Checks out all of the files or none. Returns those that were not ours before."""
    require_free(files)
    wanted = [file for file in files if not file.mine and file.state != "outside"]
    modes = modes_of(wanted)
    try:
        if wanted:
            backend.check_out(wanted)
    except TanneryError:
        # A teammate may have come first since the query.
        require_free(give_back(backend, modes))
        raise
    # A Git lock is its owner's in every clone, but only makes the file writable in one.
    for path in (file.path for file in files if file.mine):
        make_writable(path)
    return wanted


@contextlib.contextmanager
def checked_out(project: Project, files: Sequence[Path], *, add: bool = True) -> Iterator[None]:
    """Around the writing of `files`. Raises before the block if any of them may not be written.

    Those that the block leaves as they were do not stay checked out.
    """
    paths = [path for path in files if project.contains(path) and is_shared(path) and (add or path.exists())]
    with one_command() as session:
        if not paths or not (backend := session.backend(project)):
            yield
            return
        found = [file for file in backend.status(paths, (), compare=False) if add or file.is_tracked]
        modes, before = modes_of(found), {file.path: file_digest(file.path) for file in found}
        taken = take(backend, found)
        try:
            yield
        finally:
            written = {path for path, digest in before.items() if file_digest(path) != digest}
            give_back(backend, {file.path: modes[file.path] for file in taken if file.path not in written})
            session.note(
                backend,
                "checked out",
                [file.path for file in taken if file.is_tracked and file.path in written],
            )
            new = [file.path for file in found if file.state == "untracked" and file.path in written]
            session.note(backend, "added", _add(backend, new))


def require_free(files: Sequence[FileStatus]) -> None:
    # The last file is the asset itself, which says more than one of its textures.
    for error in filter(None, map(obstacle, reversed(files))):
        raise error


def _add(backend: Backend, files: list[Path]) -> list[Path]:
    try:
        return backend.add(files) if files else []
    except TanneryError as error:
        notify("warning", f"Written, but not added to {backend.name} until Submit: {named(files)}: {error}")
        return []


def modes_of(files: Sequence[FileStatus]) -> dict[Path, int | None]:
    return {
        file.path: stat.S_IMODE(file.path.stat().st_mode) if file.path.exists() else None for file in files
    }


def give_back(backend: Backend, modes: dict[Path, int | None]) -> list[FileStatus]:
    """Releases those of the files that we have, and returns how they all stood."""
    found: list[FileStatus] = []
    try:
        found = backend.status(list(modes), (), compare=False) if modes else []
        if ours := [file for file in found if file.mine]:
            backend.release(ours)
    except TanneryError as error:
        notify("warning", f"These may still be checked out, so Revert them: {named(list(modes))}: {error}")
    for path, mode in modes.items():
        if mode is not None:
            with contextlib.suppress(OSError):
                path.chmod(mode)
    return found
