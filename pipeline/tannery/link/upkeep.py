"""Says which subjects, such as DNAs, have to be made again, and tells once of each file that stops one."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tannery.errors import TanneryError
from tannery.link.dependencies import Changes, Dependencies, Needs
from tannery.link.watching import Watcher
from tannery.project.notifications import notify
from tannery.project.paths import fold
from tannery.wolfskin import Library

Subject = TypeVar("Subject", bound=Hashable)

# A program may be in the middle of saving, or still hold the file. So what fails gets a second try.
GRACE_SECONDS = 0.3
# On Windows an engine or a paint program can hold a file for long, and nothing tells when it lets go.
HELD_SECONDS = (1.0, 30.0)


@dataclass
class _Trouble:
    error: TanneryError
    since: float
    is_retried: bool = False
    held_until: float | None = None  # when to try again, however often that has failed

    @property
    def spot(self) -> tuple[Path | None, int | str | None]:
        """Not the cause, which changes as a half-written file grows."""
        return self.error.file, self.error.place if isinstance(self.error.place, int) else None


class Upkeep(Generic[Subject]):
    """For one thread, which calls `due`, and then `succeeded` or `failed` for each subject.

    Changes wait in the watcher meanwhile, so they meet the needs that the subjects have afterwards.
    """

    def __init__(self, library: Library, watcher: Watcher, consequence: str) -> None:
        """`consequence` is a sentence that follows each error."""
        self.dependencies = Dependencies(library)
        self.changes = Changes()  # those that `due` last found
        self._project, self._watcher, self._consequence = library.project, watcher, consequence
        self._needs: dict[Subject, Needs] = {}
        self._last_good: dict[Subject, frozenset[Path]] = {}  # the files that were there
        self._troubles: dict[Subject, _Trouble] = {}
        self._told: set[tuple[Path | None, int | str | None]] = set()
        self._is_followed = True
        self._exists: dict[Path, bool] = {}

    @property
    def subjects(self) -> Collection[Subject]:
        return self._needs.keys()

    @property
    def errors(self) -> dict[Subject, TanneryError]:
        return {subject: trouble.error for subject, trouble in self._troubles.items()}

    def due(self, seconds: float | None = None) -> list[Subject]:
        """Waits up to that long for a change. There may be none, also earlier."""
        self.follow()
        self._tell()
        if untried := [trouble.since for trouble in self._troubles.values() if not trouble.is_retried]:
            left = max(min(untried) + GRACE_SECONDS - time.monotonic(), 0)
            seconds = left if seconds is None else min(seconds, left)
        held = {subject: one.held_until for subject, one in self._troubles.items() if one.held_until}
        if held:
            left = max(min(held.values()) - time.monotonic(), 0)
            seconds = left if seconds is None else min(seconds, left)
        self.changes = changes = self.dependencies.changed(self._watcher.wait(seconds))
        self._exists.clear()
        due = [subject for subject, needs in self._needs.items() if needs.is_touched(changes)]
        for subject in self._troubles.keys() & set(due):
            self._troubles[subject].since, self._troubles[subject].is_retried = time.monotonic(), False
        is_time = bool(untried) and time.monotonic() >= min(untried) + GRACE_SECONDS
        for subject, trouble in self._troubles.items():
            if is_time and not trouble.is_retried and subject not in due:
                trouble.is_retried = True
                due.append(subject)
        due += [
            subject for subject, until in held.items() if until <= time.monotonic() and subject not in due
        ]
        for subject in held.keys() & set(due):
            self._troubles[subject].held_until = None
        return due

    def follow(self, since: float | None = None) -> None:
        """Of the files that are newly needed, those written after `since` count as changed."""
        if not self._is_followed:
            self._is_followed = True
            self._watcher.follow(set[Path]().union(*(needs.paths for needs in self._needs.values())), since)

    def require_files(self, subject: Subject, needs: Callable[[], Needs]) -> None:
        """Much can be made without a file that was deleted, but it would not be what anyone wants to see."""
        gone = {fold(str(path)) for path in self._last_good.get(subject, ()) if not self._is_there(path)}
        wanted = needs().files if gone else ()
        if missed := [path for path in wanted if fold(str(path)) in gone and not self._is_there(path)]:
            fix = "Restore it, or take it out of the files that use it."
            file = min(missed)
            # One message for a folder that was moved, rather than one for each of its files.
            top = next((folder for folder in reversed(file.parents) if not self._is_there(folder)), file)
            raise TanneryError("it is gone, but is still in use", top, fix=fix)

    def expect(self, subject: Subject, needs: Needs) -> None:
        """Before its files are read, so that polling sees whatever happens to them afterwards."""
        self._is_followed &= self._needs.get(subject) == needs
        self._needs[subject] = needs

    def succeeded(self, subject: Subject, needs: Needs) -> None:
        self.expect(subject, needs)
        self._last_good[subject] = frozenset(filter(self._is_there, needs.files))
        self._troubles.pop(subject, None)

    def failed(self, subject: Subject, needs: Needs, error: TanneryError) -> None:
        self.expect(subject, needs | Needs(optional=frozenset(filter(None, [error.file]))))
        trouble = self._troubles.setdefault(subject, _Trouble(error, now := time.monotonic()))
        pause = min(max(now - trouble.since, HELD_SECONDS[0]), HELD_SECONDS[1])
        trouble.error, trouble.held_until = error, now + pause if _is_held(error) else None

    def forget(self, subject: Subject) -> None:
        self._is_followed = False
        self._needs.pop(subject, None)
        self._last_good.pop(subject, None)
        if (trouble := self._troubles.pop(subject, None)) and not any(
            other.spot == trouble.spot for other in self._troubles.values()
        ):
            self._told.discard(trouble.spot)

    def _is_there(self, path: Path) -> bool:
        if path not in self._exists:
            self._exists[path] = os.path.lexists(path)
        return self._exists[path]

    def _tell(self) -> None:
        for trouble in self._troubles.values():
            if trouble.is_retried and trouble.spot not in self._told:
                self._told.add(trouble.spot)
                error = trouble.error
                fix = f"{error.fix or ''} {self._consequence}".lstrip()
                notify("error", TanneryError(error.cause, error.file, error.place, fix))
        broken = {trouble.error.file for trouble in self._troubles.values()}
        for file in {file for file, _ in self._told if file and file not in broken}:
            notify("info", f"{self._project.relative(file)} is no longer a problem.")
        self._told = {spot for spot in self._told if spot[0] in broken}


def _is_held(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, PermissionError) or _is_held(error.__cause__))
