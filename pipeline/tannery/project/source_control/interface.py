"""What a back end does, and what it reports. Whether an action is safe is decided by its callers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from tannery.errors import TanneryError
from tannery.project.paths import fold

State = Literal["outside", "untracked", "added", "unchanged", "changed", "missing"]


@dataclass(frozen=True)
class FileStatus:
    """`state` is of this working copy alone. A file is "outside" if source control has no say over it."""

    path: Path
    state: State
    mine: bool = False  # checked out or locked here
    holder: str | None = None  # who has it in another working copy
    out_of_date: bool = False
    moved: bool = False  # in a move that is not submitted: "missing" where it was, "added" where it is

    @property
    def is_tracked(self) -> bool:
        return self.state in ("unchanged", "changed", "missing")

    @property
    def has_local_work(self) -> bool:
        return self.state in ("added", "changed") or (self.state == "untracked" and self.path.exists())

    def __str__(self) -> str:
        facts = [
            ("moved away" if self.state == "missing" else "moved here") if self.moved else self.state,
            "checked out here" * self.mine,
            f"held by {self.holder}" if self.holder else "",
            "out of date" * self.out_of_date,
        ]
        return ", ".join(filter(None, facts))


def name_key(path: Path) -> str:
    """Two names that differ only in letter case would be one file on a teammate's Windows or Mac."""
    return fold(path.as_posix())


class Unavailable(TanneryError):
    """The client program, the server or the login is missing, so that no file would fare better."""


class Backend(Protocol):
    """Lives for one command. Methods raise `TanneryError` unless they did all that was asked.

    They are given what `status` has just reported.
    """

    name: str
    can_respell: bool  # whether a move may change only letter case

    def status(self, files: Sequence[Path], folders: Sequence[Path], compare: bool) -> list[FileStatus]:
        """Of each of `files`, and of those in `folders` that the server or the working copy knows.

        Without `compare`, a changed file may be reported as unchanged.
        """

    def check_out(self, files: Sequence[FileStatus]) -> None:
        """Makes the files writable, and keeps teammates from them. Untracked ones need not exist yet."""

    def release(self, files: Sequence[FileStatus]) -> None:
        """Undoes `check_out`, whatever the files hold."""

    def add(self, files: Sequence[Path]) -> list[Path]:
        """Returns those that it added, which ignored ones are not."""

    def move(self, source: Path, target: Path, files: Sequence[FileStatus]) -> None:
        """A file or a whole folder, on disk too. `files` are those in it that it knows, all checked out."""

    def revert(self, files: Sequence[FileStatus]) -> None:
        """Drops local changes and releases the files. Added ones stay on disk."""

    def get_latest(self, files: Sequence[FileStatus]) -> list[Path]:
        """Returns the files updated, which may be more than were asked for."""

    def submit(self, files: Sequence[FileStatus], message: str) -> str:
        """All or none, and releases them. Returns the change's name."""
