"""Perforce, through `p4 -G`. It reports many refusals as mere information, so each action is confirmed."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.paths import fold
from tannery.project.source_control.client import (
    QUERY_SECONDS,
    TRANSFER_SECONDS,
    Client,
    in_batches,
    one_line,
)
from tannery.project.source_control.interface import FileStatus, State, Unavailable, name_key
from tannery.project.source_control.p4_records import Record, encode_record, read_records

_NAME = "Perforce"
_FAILED = 3
_NO_LOGIN = re.compile(
    r"session (has expired|was logged out)|P4PASSWD|please login again|password has expired"
)
_NO_SERVER = re.compile(r"Connect to server failed|TCP (connect|receive|send)|SSL connect|Partner exited")
_UNMAPPED = "not in client view"
_OUTSIDE_ROOT = "is not under client's root"
_ADDS = ("add", "move/add", "branch")
_DELETES = ("delete", "move/delete")
_MOVES = ("move/add", "move/delete")
_EXCLUSIVE = re.compile(r"\+[^+]*l")


def has_workspace(folder: Path) -> bool:
    """Whether p4 is told of a workspace or a server, by whichever of its many means. Asks no server."""
    try:
        settings = Client(_NAME, "p4", folder, {"PWD": str(folder)}).run(["set", "-q"]).text
    except Unavailable:
        return False
    return re.search(r"^P4(CLIENT|PORT)=\S", settings, re.MULTILINE) is not None


def escaped(name: str) -> str:
    for character in "%@#*":
        name = name.replace(character, f"%{ord(character):02X}")
    return name


class Perforce:
    name = _NAME
    can_respell = False  # a server on Windows takes both names for one file

    def __init__(self, folder: Path, timeout: float) -> None:
        self._timeout = timeout
        # p4 looks for its P4CONFIG file from PWD, rather than from where it runs.
        self._client = Client(self.name, "p4", folder, {"PWD": str(folder)})

    def status(self, files: Sequence[Path], folders: Sequence[Path], compare: bool) -> list[FileStatus]:
        specs = [*self._specs(files), *(str(Path(spec, "...")) for spec in self._specs(folders))]
        answer = self._on(["fstat"], specs, must_succeed=False)
        unmapped = [said["data"] for said in answer if _UNMAPPED in said.get("data", "")]
        _require_success(said for said in answer if said.get("data") not in unmapped)
        records = self._by_file(answer)
        changed: set[str] = set()
        for option, opened in (("-sa", True), ("-se", False)) if compare else ():
            if any("haveRev" in record and ("action" in record) == opened for record in records.values()):
                changed |= self._by_file(self._on(["diff", option], specs, must_succeed=False)).keys()
        found = {
            key: self._local(record["clientFile"]) for key, record in records.items() if _is_live(record)
        }
        found |= {name_key(file): file for file in files}
        return [
            FileStatus(path, "outside")
            if key not in records and self._is_named(path, unmapped)
            else _status(path, records.get(key, {}), key in changed)
            for key, path in found.items()
        ]

    def check_out(self, files: Sequence[FileStatus]) -> None:
        paths = [file.path for file in files if file.is_tracked]
        answer = self._on(["edit"], self._specs(paths), must_succeed=False)
        self._confirmed(["lock"], paths, _is_ours_alone, answer)

    def release(self, files: Sequence[FileStatus]) -> None:
        self._confirmed(["revert", "-k"], [file.path for file in files], _is_closed)

    def add(self, files: Sequence[Path]) -> list[Path]:
        # With -f, and only here, p4 takes a name as it is.
        answer = self._on(["add", "-f"], [self._spelled(file) for file in files])
        records = self._fstat(files)
        actions = {file: records.get(name_key(file), {}).get("action") for file in files}
        if sum(map(bool, actions.values())) + sum(
            "ignored file" in said.get("data", "") for said in answer
        ) < len(files):
            raise _refusal(answer)
        return [file for file in files if actions[file] == "add"]

    def move(self, source: Path, target: Path, files: Sequence[FileStatus]) -> None:
        # With -k, p4 only keeps the books, so that a folder moves in one rename, with its untracked files.
        def record(old: Path, new: Path) -> list[Record]:
            specs = [str(Path(spec, "...")) if is_folder else spec for spec in self._specs([old, new])]
            return self._run(["move", "-k", *specs])

        is_folder, paths = source.is_dir(), [target / file.path.relative_to(source) for file in files]
        try:
            answer, records = record(source, target), self._fstat(paths)
            for path in paths:
                if records.get(name_key(path), {}).get("action") not in ("edit", *_ADDS):
                    raise _refusal(answer, path)
            source.rename(target)
        except BaseException:
            with contextlib.suppress(TanneryError):
                record(target, source)
            raise

    def revert(self, files: Sequence[FileStatus]) -> None:
        # With -a, p4 itself makes sure that a file of which there is no backup has no changes.
        self._confirmed(["revert", "-a"], [f.path for f in files if f.state == "unchanged"], _is_closed)
        self._confirmed(["revert"], [f.path for f in files if f.state != "unchanged"], _is_closed)
        unopened = self._specs(
            file.path for file in files if file.state in ("changed", "missing") and not file.mine
        )
        self._on(["sync", "-f"], [f"{spec}#have" for spec in unopened], TRANSFER_SECONDS)

    def get_latest(self, files: Sequence[FileStatus]) -> list[Path]:
        paths = [file.path for file in files]
        # Syncing an open file would leave it waiting for a resolve.
        self.revert([file for file in files if file.mine])
        self._confirmed(["sync"], paths, lambda record: not _is_behind(record))
        return paths

    def submit(self, files: Sequence[FileStatus], message: str) -> str:
        """In a changelist of their own, so that the user's other open files stay behind."""
        paths = [file.path for file in files]
        before = self._fstat(paths)
        form = {"Change": "new", "Client": self._info["clientName"], "Status": "new", "Description": message}
        answer = self._run(["change", "-i"], feed=encode_record(form | {"User": self._info["userName"]}))
        if not (created := re.search(r"Change (\d+) created", " ".join(s.get("data", "") for s in answer))):
            raise _refusal(answer)
        number = created[1]
        try:
            self._confirmed(["reopen", "-c", number], paths, lambda record: record.get("change") == number)
            answer = self._run(["submit", "-f", "submitunchanged", "-c", number], TRANSFER_SECONDS)
            if submitted := next(
                (said["submittedChange"] for said in answer if "submittedChange" in said), None
            ):
                return f"change {submitted}"
            raise _refusal(answer)
        except Unavailable as error:
            raise TanneryError(
                error.cause, fix=f"{error.fix} The files may be in changelist {number}."
            ) from None
        except TanneryError:
            homes = {path: before.get(name_key(path), {}).get("change", "default") for path in paths}
            for home in sorted(set(homes.values())):
                specs = self._specs(path for path in paths if homes[path] == home)
                self._on(["reopen", "-c", home], specs, must_succeed=False)
            self._run(["change", "-d", number])
            raise

    @cached_property
    def _info(self) -> Record:
        answer = self._run(["info"], self._timeout)
        _require_success(answer)
        info = next((said for said in answer if said.get("code") == "stat"), {})
        if not {"clientName", "clientRoot", "userName"} <= info.keys():
            self._client.give_up(
                "Perforce knows no workspace for this project",
                "Name yours as P4CLIENT, in a P4CONFIG file or with 'p4 set'.",
            )
        return info

    @cached_property
    def _roots(self) -> tuple[Path, Path]:
        """As Perforce spells it and as we do: it is often a substituted drive or a link."""
        root = Path(self._info["clientRoot"])
        return root, Path(os.path.realpath(root)) if root.is_absolute() else root

    def _spelled(self, path: Path) -> str:
        theirs, ours = self._roots
        if "..." in str(path):
            raise TanneryError("Perforce allows no '...' in a path", path, fix="Choose another name.")
        return str(theirs / path.relative_to(ours) if path.is_relative_to(ours) else path)

    def _local(self, name: str) -> Path:
        (theirs, ours), path = self._roots, Path(name)
        return ours / path.relative_to(theirs) if path.is_relative_to(theirs) else path

    def _specs(self, paths: Iterable[Path]) -> list[str]:
        return [escaped(self._spelled(path)) for path in paths]

    def _is_named(self, path: Path, messages: Sequence[str]) -> bool:
        names = tuple(_plain(f"{name} - ") for name in (self._spelled(path), *self._specs([path])))
        return any(_plain(text).startswith(names) for text in messages)

    def _by_file(self, answer: Iterable[Record]) -> dict[str, Record]:
        return {name_key(self._local(said["clientFile"])): said for said in answer if "clientFile" in said}

    def _fstat(self, paths: Sequence[Path]) -> dict[str, Record]:
        return self._by_file(self._on(["fstat"], self._specs(paths)))

    def _confirmed(
        self,
        command: list[str],
        paths: Sequence[Path],
        is_done: Callable[[Record], bool],
        earlier: Sequence[Record] = (),
    ) -> None:
        seconds = TRANSFER_SECONDS if command in (["sync"], ["revert"]) else QUERY_SECONDS
        answer = [*earlier, *self._on(command, self._specs(paths), seconds, must_succeed=False)]
        records = self._fstat(paths)
        for path in (path for path in paths if not is_done(records.get(name_key(path), {}))):
            raise _refusal(answer, path)

    def _on(
        self,
        command: list[str],
        specs: Sequence[str],
        seconds: float = QUERY_SECONDS,
        must_succeed: bool = True,
    ) -> list[Record]:
        # Whole paths, so that none is taken for an option.
        answer = [said for batch in in_batches(specs) for said in self._run([*command, *batch], seconds)]
        if must_succeed:
            _require_success(answer)
        return answer

    def _run(
        self, arguments: Sequence[str], seconds: float = QUERY_SECONDS, feed: bytes = b""
    ) -> list[Record]:
        answer = self._client.run(["-G", *arguments], seconds, feed)
        records = read_records(answer.output)
        if answer.code and answer.errors.strip():
            records.append({"code": "error", "severity": str(_FAILED), "data": answer.errors})
        for text in (said.get("data", "") for said in records if _is_failure(said)):
            if _NO_LOGIN.search(text):
                self._client.logged_out("'p4 login' or P4V")
            if _NO_SERVER.search(text):
                self._client.unreachable(one_line(text))
            if _OUTSIDE_ROOT in text:
                self._client.give_up(
                    f"the Perforce workspace '{self._info['clientName']}' does not hold this project: "
                    f"its root is {self._info['clientRoot']}",
                    "Name the right one as P4CLIENT, in a P4CONFIG file or with 'p4 set'.",
                )
        return records


def _plain(text: str) -> str:
    """p4 mixes both slashes in a path, and changes the case of a drive letter."""
    return fold(text).replace("\\", "/")


def _status(path: Path, record: Record, differs: bool) -> FileStatus:
    action = record.get("action")
    state: State = "changed" if differs else "unchanged"
    if action in _ADDS:
        state = "added"
    elif "haveRev" not in record and action not in _MOVES:
        state = "untracked"
    elif action in _DELETES or not path.exists():
        state = "missing"
    # An exclusive file is held with no otherLock, and two edits of a binary file cannot be merged either.
    holder = None if _is_ours_alone(record) else record.get("otherLock0") or record.get("otherOpen0")
    return FileStatus(
        path, state, action not in (None, *_DELETES), holder, _is_behind(record), action in _MOVES
    )


def _is_ours_alone(record: Record) -> bool:
    is_locked = "ourLock" in record or bool(_EXCLUSIVE.search(record.get("type", "")))
    return is_locked and record.get("action") == "edit"


def _is_closed(record: Record) -> bool:
    return "action" not in record


def _is_on_server(record: Record) -> bool:
    return "headRev" in record and record.get("headAction") not in _DELETES


def _is_live(record: Record) -> bool:
    return _is_on_server(record) or bool({"haveRev", "action", "otherOpen"} & record.keys())


def _is_behind(record: Record) -> bool:
    if "unresolved" in record:
        return True
    if record.get("action") == "move/add":
        return _is_on_server(record)
    if record.get("action") == "move/delete":
        return record.get("workRev", record.get("headRev")) != record.get("headRev")
    return record["haveRev"] != record.get("headRev") if "haveRev" in record else _is_on_server(record)


def _is_failure(said: Record) -> bool:
    return said.get("code") == "error" and said.get("severity") not in ("0", "1", "2")


def _require_success(answer: Iterable[Record]) -> None:
    if failures := list(filter(_is_failure, answer)):
        raise _refusal(failures)


def _refusal(answer: Iterable[Record], path: Path | None = None) -> TanneryError:
    words = one_line(" ".join(said.get("data", "") for said in answer)) or "it gave no reason"
    return TanneryError(f"Perforce refused: {words}", path, fix="Put that right in P4V, then try again.")
