"""Status, Lock, Revert, Get Latest and Submit, on files and folders. None of them loses work.

A problem with one file of many is a notification. `linked` gives the files that go along with a file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery.project import history
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.project.source_control.detection import detect
from tannery.project.source_control.interface import Backend, FileStatus
from tannery.project.source_control.session import by_project, is_shared, named
from tannery.project.source_control.writing import obstacle, take, way_to_latest

Linked = Callable[[Path], Iterable[Path]]


@dataclass(frozen=True)
class _WorkingCopy:
    project: Project
    backend: Backend
    paths: list[Path]  # as the user chose them

    def chosen(self, linked: Linked = lambda path: ()) -> list[FileStatus]:
        folders = [path for path in self.paths if path.is_dir()]
        files = [path for path in self.paths if path not in folders]
        found = self.status([*files, *self.links_of(files, linked)], folders)
        for file in (file for file in found if file.path in files and not _is_anywhere(file)):
            raise file_error(FileNotFoundError(), file.path, "read")
        return [file for file in found if _is_anywhere(file)]

    def links_of(self, files: Iterable[Path], linked: Linked) -> list[Path]:
        return [path for file in files for path in linked(file) if self.project.contains(path)]

    def status(self, files: Sequence[Path], folders: Sequence[Path] = ()) -> list[FileStatus]:
        files = list(dict.fromkeys(files))
        found = self.backend.status(files, folders, compare=True) if files or folders else []
        shared = [file for file in found if is_shared(file.path)]
        return sorted(shared, key=lambda file: file.path) + [
            FileStatus(path, "outside") for path in files if not is_shared(path)
        ]

    def controlled(self, linked: Linked = lambda path: ()) -> list[FileStatus]:
        found = self.chosen(linked)
        for file in (file for file in found if file.state == "outside" and file.path in self.paths):
            cause = f"it is left out, since it is ignored or not mapped in {self.backend.name}"
            notify("warning", TanneryError(cause, file.path))
        return [file for file in found if file.state != "outside"]

    def report(self, verb: str, files: Sequence[Path], otherwise: str, ending: str = "") -> None:
        notify("info", f"{self.backend.name}: {f'{verb} {named(files)}{ending}' if files else otherwise}.")


def status(paths: Sequence[Path], linked: Linked) -> list[FileStatus]:
    found = []
    for project, chosen in by_project(paths):
        if backend := detect(project):
            found += _WorkingCopy(project, backend, chosen).chosen(linked)
        else:
            found += [FileStatus(path, "outside") for path in chosen]
    return found


def lock(paths: Sequence[Path]) -> list[Path]:
    """Returns the files that are now ours, whether or not they were before."""
    locked: list[Path] = []
    for copy in _working_copies(paths):
        free = []
        for file in copy.controlled():
            if error := obstacle(file):
                notify("error", error)
            elif not (file.moved and file.state == "missing"):
                free.append(file)
        free = _claim(copy.backend, free)
        copy.report("locked", [file.path for file in free], "nothing was locked")
        locked += [file.path for file in free]
    return locked


def revert(paths: Sequence[Path], linked: Linked) -> list[Path]:
    reverted: list[Path] = []
    for copy in _working_copies(paths):
        files = [f for f in copy.controlled(linked) if f.mine or f.state in ("added", "changed", "missing")]
        for file in (file for file in files if file.moved):
            cause = "nothing is reverted, because this file is part of a move that other files have followed"
            raise TanneryError(cause, file.path, fix="Move it back first, with 'tannery move'.")
        replaced = [
            file.path for file in files if file.state in ("changed", "missing") and file.path.exists()
        ]
        for path in replaced:
            history.back_up(copy.project, path)
        if files:
            copy.backend.revert(files)
        ending = ". What you had changed is in a backup, for Restore" if replaced else ""
        copy.report("reverted", [file.path for file in files], "there is nothing to revert", ending)
        reverted += [file.path for file in files]
    return reverted


def get_latest(paths: Sequence[Path], linked: Linked) -> list[Path]:
    updated: list[Path] = []
    for copy in _working_copies(paths):
        seen = copy.controlled(linked)
        fetched = _update(copy, seen)
        # A newer asset may need files that the old one did not, and a folder's may need some outside it.
        if copy.project.root not in copy.paths:
            folders = [path for path in copy.paths if path.is_dir()]
            inside = {file.path for file in seen if any(map(file.path.is_relative_to, folders))}
            links = set(copy.links_of(inside | (set(fetched) & set(copy.paths)), linked))
            further = copy.status(sorted(links - {file.path for file in seen}))
            fetched += _update(copy, further)
            seen += further
        missing = [file.path for file in seen if _is_lost(file) and file.path not in fetched]
        if missing:
            notify("warning", f"These are not on your disk, and Revert brings them back: {named(missing)}.")
        is_current = not missing and not any(file.out_of_date for file in seen)
        copy.report("updated", fetched, "you have the latest" if is_current else "nothing was updated")
        updated += fetched
    return updated


def submit(paths: Sequence[Path], message: str, linked: Linked) -> list[Path]:
    """All of a project's files or none. Chosen files that are locked but unchanged are released."""
    if not message.strip() or "\0" in message:
        raise TanneryError("the change has no usable description", fix="Say in a few words what you changed.")
    submitted: list[Path] = []
    for copy in _working_copies(paths):
        chosen = copy.controlled()
        # In a folder, a file that was never added is not meant for the server.
        work = [
            f
            for f in chosen
            if f.has_local_work and (f.state != "untracked" or f.mine or f.path in copy.paths)
        ]
        sources = dict.fromkeys([*copy.paths, *(file.path for file in work)])
        links = set(copy.links_of(sources, linked)) - {file.path for file in work}
        work += [file for file in copy.status(sorted(links)) if file.has_local_work]
        for file in (file for file in chosen if _is_lost(file)):
            fix = f"Bring it back with Revert, or delete it with your {copy.backend.name} client."
            notify("warning", TanneryError("it is not on disk, so it is left out", file.path, fix=fix))
        left = [file for file in chosen if file.moved and file.state == "missing"]
        for file in (file for file in (*work, *left) if file.moved and copy.project.root not in copy.paths):
            cause = "nothing is submitted, because this file is part of a move that other files have followed"
            raise TanneryError(cause, file.path, fix="Submit the project's whole folder.")
        for error in filter(None, map(obstacle, [*work, *left])):
            raise TanneryError(f"nothing is submitted, because {error.cause}", error.file, fix=error.fix)
        work = left + _claim(copy.backend, work)
        ending = f" as {copy.backend.submit(work, message.strip())}" if work else ""
        sent = [file.path for file in work]
        idle = [f for f in chosen if f.mine and f.state in ("unchanged", "untracked") and f.path not in sent]
        if idle:
            copy.backend.revert(idle)
        released = f"; released the unchanged {named([file.path for file in idle])}" if idle else ""
        copy.report("submitted", sent, f"there is nothing to submit{released}", ending + released)
        submitted += sent
    return submitted


def require_source_control(paths: Sequence[Path]) -> None:
    list(_working_copies(paths))


def _working_copies(paths: Sequence[Path]) -> Iterator[_WorkingCopy]:
    for project, chosen in by_project(paths):
        if not (backend := detect(project)):
            fix = (
                "Work in a Perforce, Git LFS or Subversion working copy, or name one under [source_control]."
            )
            raise TanneryError("the project has no source control", project.root, fix=fix)
        yield _WorkingCopy(project, backend, chosen)


def _is_anywhere(file: FileStatus) -> bool:
    is_known = file.is_tracked or file.has_local_work or file.mine or file.holder or file.out_of_date
    return bool(is_known) or file.path.exists()


def _is_lost(file: FileStatus) -> bool:
    return file.state == "missing" and not file.moved


def _update(copy: _WorkingCopy, files: Sequence[FileStatus]) -> list[Path]:
    behind = [file for file in files if file.out_of_date]
    for file in (file for file in behind if file.has_local_work):
        cause = "it is out of date, but has your changes, so it is kept"
        notify("error", TanneryError(cause, file.path, fix=way_to_latest(file)))
    safe = [file for file in behind if not file.has_local_work]
    return copy.backend.get_latest(safe) if safe else []


def _claim(backend: Backend, files: Sequence[FileStatus]) -> list[FileStatus]:
    """Returns the files as they now stand, without those that turn out to be ignored."""
    take(backend, files)
    # Adding is the only claim on a new file that Perforce and Subversion have.
    new = [file.path for file in files if file.state == "untracked" and file.path.exists()]
    added = backend.add(new) if new else []
    return [
        replace(file, mine=True, state="added" if file.path in added else file.state)
        for file in files
        if file.path in added or file.path not in new
    ]
