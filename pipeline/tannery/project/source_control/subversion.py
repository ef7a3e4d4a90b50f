"""Subversion, through `svn`. Its messages are translated, so errors are told apart by their codes."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from tannery.errors import TanneryError
from tannery.project.renaming import is_on_disk
from tannery.project.source_control.client import (
    QUERY_SECONDS,
    TRANSFER_SECONDS,
    Answer,
    Client,
    in_batches,
    one_line,
)
from tannery.project.source_control.interface import FileStatus, State, name_key

_NO_LOGIN = re.compile(r"\bE(170001|215004)\b")
_NO_SERVER = re.compile(r"\bE(170013|210002|175012)\b")
# All that svn can be told on Windows.
_CODE_PAGE = "mbcs" if os.name == "nt" else None
_STATES: dict[str, State] = {
    "normal": "unchanged",
    "added": "added",
    "missing": "missing",
    "deleted": "missing",
    "unversioned": "untracked",
    "none": "untracked",
    "ignored": "outside",
    "external": "outside",
}


@dataclass(frozen=True)
class Entry:
    """One of `svn status --xml`."""

    item: str
    incoming: str = "none"
    token: str | None = None  # of the lock that this working copy believes it has
    server_token: str | None = None
    owner: str | None = None
    copied: bool = False
    moved: bool = False  # only the top of what was moved says so, at both ends


def read_entries(xml: bytes, top: Path) -> dict[Path, Entry]:
    entries = {}
    for entry in _parsed(xml).iter("entry"):
        local, remote = entry.find("wc-status"), entry.find("repos-status")
        incoming = "none" if remote is None else remote.get("item", "none")
        # A lock is refused for a newer property too.
        if incoming == "none" and remote is not None and remote.get("props", "none") != "none":
            incoming = "modified"
        entries[top / entry.get("path", "")] = Entry(
            "none" if local is None else local.get("item", "none"),
            incoming,
            entry.findtext("wc-status/lock/token"),
            entry.findtext("repos-status/lock/token"),
            entry.findtext("repos-status/lock/owner"),
            local is not None and local.get("copied") == "true",
            local is not None and ("moved-to" in local.attrib or "moved-from" in local.attrib),
        )
    return entries


def _parsed(xml: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(xml)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise TanneryError(f"svn's answer cannot be read ({error})", fix="Try 'svn status'.") from None


class Subversion:
    name = "Subversion"
    can_respell = True

    def __init__(self, top: Path, timeout: float) -> None:
        self._top = top
        self._timeout = timeout
        self._has_answered = False
        self._committed_folders = {top}
        self._gone_from_server: set[Path] = set()
        # In the C locale, svn refuses every name with an accent.
        is_plain = os.name != "nt" and os.environ.get("LC_ALL") in ("C", "POSIX")
        self._client = Client(self.name, "svn", top, {"LC_ALL": "C.UTF-8"} if is_plain else {})

    def status(self, files: Sequence[Path], folders: Sequence[Path], compare: bool) -> list[FileStatus]:
        entries = self._remote_entries(files, folders)
        listed = [
            path
            for path, entry in entries.items()
            if any(folder in path.parents for folder in folders)
            and (entry.incoming != "none" or entry.item not in ("unversioned", "ignored", "external"))
        ]
        parents = {path.parent for path in entries}
        listed = [path for path in listed if path not in parents and not path.is_dir()]
        arriving = {name_key(path) for path, entry in entries.items() if entry.incoming == "added"}
        found = (self._status(path, entries) for path in dict.fromkeys([*files, *listed]))
        return [
            replace(file, out_of_date=True)
            if file.state in ("untracked", "added") and name_key(file.path) in arriving
            else file
            for file in found
        ]

    def check_out(self, files: Sequence[FileStatus]) -> None:
        # Locking a file that is not on disk leaves the whole working copy in need of a cleanup.
        self._on(["revert"], [file.path for file in files if file.state == "missing"])
        self._on(["lock"], [file.path for file in files if file.is_tracked])

    def release(self, files: Sequence[FileStatus]) -> None:
        self._on(["unlock"], [file.path for file in files if file.mine and file.is_tracked])

    def add(self, files: Sequence[Path]) -> list[Path]:
        # svn adds even an ignored file when given its name, and says which those are only in a known folder.
        above = {folder for file in files for folder in self._folders_above(file)}
        for folder in sorted(above - self._committed(above)):
            if folder in self._unversioned([folder]):
                self._on(["add", "--depth", "empty"], [folder])
        new = self._unversioned(files)
        self._on(["add"], new)
        return new

    def move(self, source: Path, target: Path, files: Sequence[FileStatus]) -> None:
        if source.is_dir() and self._committed([source]) >= {source}:
            # svn only moves a folder that is all of one revision. None of its files is out of date.
            self._update([source])
        # Only the source has a revision, so an @ in the target is taken as it is.
        self._run(["move", "--parents", "--", self._name(source), self._name(target).removesuffix("@")])
        self._committed_folders = {self._top}

    def revert(self, files: Sequence[FileStatus]) -> None:
        self._on(["revert"], [file.path for file in files if file.state != "unchanged"])
        self.release(files)

    def get_latest(self, files: Sequence[FileStatus]) -> list[Path]:
        committed = self._committed(folder for file in files for folder in self._folders_above(file.path))
        # A new folder comes whole: fetching one file of it would leave it sparse for good.
        targets = dict.fromkeys(
            self._first_new(file.path, committed - self._gone_from_server) for file in files
        )
        return self._update(list(targets))

    def submit(self, files: Sequence[FileStatus], message: str) -> str:
        paths = [file.path for file in files if file.state != "missing"]
        left = [file.path for file in files if file.state == "missing"]
        # A folder that has moved away goes as a whole.
        remaining = set(filter(is_on_disk, {folder for path in left for folder in self._folders_above(path)}))
        left = list(dict.fromkeys(self._first_new(path, remaining | {self._top}) for path in left))
        above = {folder for path in paths for folder in self._folders_above(path)}
        if new := sorted(above - self._committed(above)):
            # A teammate may have added the same folder, such as a first "textures".
            entries = self._remote_entries([], new)
            self._update([folder for folder in new if entries.get(folder, Entry("none")).incoming == "added"])
            new = sorted(above - self._committed(above))
        with tempfile.TemporaryDirectory(prefix="tannery-") as scratch:
            log, targets = Path(scratch, "message"), Path(scratch, "targets")
            log.write_bytes(re.sub(r"\r\n?", "\n", message).encode())
            names = self._names([*left, *new, *paths])
            targets.write_bytes("\n".join(names).encode(_CODE_PAGE or "utf-8", "replace"))
            options = ["--file", str(log), "--encoding", "UTF-8", "--targets", str(targets)]
            self._run(["commit", "--depth", "empty", *options], TRANSFER_SECONDS)
        revision = self._run(["info", "--show-item", "last-changed-revision", "--", names[-1]]).text.strip()
        return f"revision {revision}"

    def _status(self, path: Path, entries: dict[Path, Entry]) -> FileStatus:
        entry = entries.get(path, Entry("none"))
        if any(entries[folder].item == "ignored" for folder in path.parents if folder in entries):
            return FileStatus(path, "outside")
        state = (
            "untracked" if entry.item == "deleted" and path.exists() else _STATES.get(entry.item, "changed")
        )
        moved = any(entries[place].moved for place in (path, *path.parents) if place in entries)
        state = "added" if entry.copied and state in ("unchanged", "changed") else state
        has_lock = entry.token is not None and entry.token == entry.server_token
        holder = (entry.owner or "someone") if entry.server_token and not has_lock else None
        return FileStatus(
            path,
            state,
            has_lock or state == "added",
            holder,
            entry.incoming != "none",
            moved and state in ("added", "missing"),
        )

    def _remote_entries(self, files: Sequence[Path], folders: Sequence[Path]) -> dict[Path, Entry]:
        """By folder, because svn connects anew for each target and says nothing of a file that it lacks."""
        if not self._has_answered:
            self._run(["info", "--revision", "HEAD", "--", "."], self._timeout)
            self._has_answered = True
        homes = {file.parent for file in files}
        committed = self._committed(
            folder for home in (*homes, *folders) for folder in (home, *self._folders_above(home))
        )
        deep = {
            next((place for place in (folder, *folder.parents) if place in committed), self._top)
            for folder in (*folders, *(homes - committed))
        }
        shallow = [home for home in homes & committed if deep.isdisjoint([home, *home.parents])]
        query = ["--show-updates", "--verbose", "--ignore-externals", "--depth"]
        entries = self._entries([*query, "immediates"], shallow) | self._entries([*query, "infinity"], deep)
        # Of a folder that a teammate has moved, only the top says so.
        self._gone_from_server |= {path for path, entry in entries.items() if entry.incoming == "deleted"}
        return {
            path: entry
            if self._gone_from_server.isdisjoint(path.parents)
            else replace(entry, incoming="deleted")
            for path, entry in entries.items()
        }

    def _update(self, targets: Sequence[Path]) -> list[Path]:
        entries = (
            self._remote_entries(targets, [path for path in targets if not path.is_file()]) if targets else {}
        )
        incoming = [
            self._status(path, entries)
            for path, entry in entries.items()
            if entry.incoming != "none" and not path.is_dir() and {path, *path.parents} & set(targets)
        ]
        for file in (file for file in incoming if file.has_local_work):
            fix = "Use Revert or Get Latest on it, then try again."
            raise TanneryError("your version is in the way of the server's", file.path, fix=fix)
        options = ["--force", "--adds-as-modification", "--accept", "postpone", "--ignore-externals"]
        self._on(["update", *options], targets, TRANSFER_SECONDS)
        return [file.path for file in incoming if not file.path.is_dir()]

    def _first_new(self, path: Path, committed: set[Path]) -> Path:
        return next(
            (folder for folder in reversed(self._folders_above(path)) if folder not in committed), path
        )

    def _folders_above(self, path: Path) -> list[Path]:
        return [folder for folder in path.parents if folder.is_relative_to(self._top)]

    def _committed(self, folders: Iterable[Path]) -> set[Path]:
        """Those of these folders that are on the server, along with those found to be so before."""
        unknown = [folder for folder in set(folders) - self._committed_folders if folder.is_dir()]
        # It fails for those that it does not know, and describes the others.
        self._committed_folders |= {
            self._top / entry.get("path", "")
            for answer in self._on(["info", "--xml"], unknown, must_succeed=False)
            for entry in _parsed(answer.output).iter("entry")
            if entry.findtext("wc-info/schedule") == "normal" and entry.find("wc-info/copy-from-url") is None
        }
        return self._committed_folders

    def _unversioned(self, paths: Sequence[Path]) -> list[Path]:
        entries = self._entries(["--depth", "immediates"], {path.parent for path in paths})
        return [
            path for path in paths if path in entries and entries[path].item in ("unversioned", "deleted")
        ]

    def _entries(self, options: Sequence[str], targets: Iterable[Path]) -> dict[Path, Entry]:
        answers = self._on(["status", "--xml", "--no-ignore", *options], targets)
        return {
            path: entry
            for answer in answers
            for path, entry in read_entries(answer.output, self._top).items()
        }

    def _names(self, paths: Iterable[Path]) -> list[str]:
        return [self._name(path) for path in paths]

    def _name(self, path: Path) -> str:
        name = path.relative_to(self._top).as_posix()
        # Windows would put a like letter or the wildcard ? in its place, which may name another file.
        if _CODE_PAGE and name.encode(_CODE_PAGE, "replace").decode(_CODE_PAGE) != name:
            cause = "svn cannot be given this name, which has letters outside the system's code page"
            raise TanneryError(cause, path, fix="Rename it, or use TortoiseSVN for it.")
        # The last @ in a name starts a revision, so each gets an empty one.
        return f"./{name}@" if path != self._top else "."

    def _on(
        self,
        command: Sequence[str],
        paths: Iterable[Path],
        seconds: float = QUERY_SECONDS,
        must_succeed: bool = True,
    ) -> list[Answer]:
        return [
            self._run([*command, "--", *names], seconds, must_succeed)
            for names in in_batches(self._names(paths))
        ]

    def _run(
        self, arguments: Sequence[str], seconds: float = QUERY_SECONDS, must_succeed: bool = True
    ) -> Answer:
        answer = self._client.run(["--non-interactive", *arguments], seconds)
        if answer.code and _NO_LOGIN.search(answer.errors):
            self._client.logged_out("'svn update' in a terminal and let it keep the password")
        if answer.code and _NO_SERVER.search(answer.errors):
            self._client.unreachable(one_line(answer.errors.strip().splitlines()[-1]))
        if answer.code and must_succeed:
            fix = "Put that right in your Subversion client, then try again."
            raise TanneryError(f"Subversion refused: {one_line(answer.errors)}", fix=fix)
        return answer
