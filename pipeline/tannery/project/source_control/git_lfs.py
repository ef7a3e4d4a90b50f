"""Git with LFS locks. Git moves a whole checkout at once, so getting one file's latest gets them all."""

from __future__ import annotations

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.files import make_writable
from tannery.project.notifications import notify
from tannery.project.source_control.client import (
    QUERY_SECONDS,
    TRANSFER_SECONDS,
    Answer,
    Client,
    in_batches,
    one_line,
)
from tannery.project.source_control.interface import FileStatus, State, Unavailable, name_key
from tannery.project.source_control.session import named
from tannery.project.source_control.writing import way_to_latest

_NAME = "Git LFS"
_VARIABLES: dict[str, str | None] = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": None,
    "GCM_INTERACTIVE": "never",
    "LANGUAGE": "en",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": str(QUERY_SECONDS),
    # A hook that calls Tannery would point these at its own repository.
    **dict.fromkeys(("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")),
}
_NO_LFS = re.compile(r"'lfs' is not a git command|git-lfs.*not found")
_NO_LOGIN = re.compile(
    r"authentication (failed|required)|could not read (username|password)|credentials for .* not found"
    r"|permission denied \(|authorization error",
    re.IGNORECASE,
)
_NO_SERVER = re.compile(
    r"unable to access|could not resolve|connection (refused|reset|timed out)|dial tcp"
    r"|could not read from remote",
    re.IGNORECASE,
)
_PASSWORD_IN_ADDRESS = re.compile(r"(?<=://)[^/@\s]+@")
_LIST_CHANGES = ("--name-only", "--no-renames", "-z")


def has_remote(top: Path) -> bool:
    try:
        return bool(Client(_NAME, "git", top, _VARIABLES).run(["remote"]).output)
    except Unavailable:
        # The project does use locks, and its first command will say that Git is missing.
        return True


def read_locks(answer: bytes) -> tuple[set[str], dict[str, str]]:
    """From `git lfs locks --verify --json`: our paths, and who has each of the others."""
    try:
        locks = json.loads(answer)
        return {str(lock["path"]) for lock in locks["ours"] or ()}, {
            str(lock["path"]): str((lock.get("owner") or {}).get("name") or "someone")
            for lock in locks["theirs"] or ()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise TanneryError("Git LFS's list of locks cannot be read", fix="Try 'git lfs locks'.") from None


@dataclass(frozen=True)
class _Upstream:
    remote: str
    branch: str | None  # as the server names it; None with a detached HEAD


class GitLfs:
    name = _NAME
    can_respell = True

    def __init__(self, top: Path, timeout: float) -> None:
        self._top = top
        self._timeout = timeout
        self._newest: str | None = None  # the branch's commit on the server, as of the last status
        self._client = Client(self.name, "git", top, _VARIABLES)

    def status(self, files: Sequence[Path], folders: Sequence[Path], compare: bool) -> list[FileStatus]:
        ignored = self._ignored(files)
        asked = [file for file in files if file not in ignored]
        if not asked and not folders:
            return [FileStatus(file, "outside") for file in files]
        self._fetch()
        head = self._head()
        incoming = self._incoming(head)
        ours, theirs = self._locks()
        places = [*asked, *folders]
        staged = self._listed(["ls-files", "-z"], places)
        committed = self._listed(["ls-tree", "-r", "--name-only", "-z", head], places)
        changed = (
            self._listed(["diff", *_LIST_CHANGES, head], places) | self._unpushed() if compare else set()
        )
        known = sorted(staged | committed | incoming | ours | theirs.keys()) if folders else []
        listed = [path for path in known if any(folder in path.parents for folder in folders)]

        holders = {name_key(path): who for path, who in theirs.items()}
        newer = set(map(name_key, incoming))

        left = (committed - staged) & ours
        arrived = self._arrivals(head, ours) if staged - committed else {}
        # Servers differ on whether a lock has a letter case, so a respelled file goes on using its old one.
        mine = ours | {new for new, old in arrived.items() if name_key(new) == name_key(old)}
        respelled = {name_key(path) for path in staged - committed}
        left = {path for path in left if not path.exists() or name_key(path) in respelled}

        def state(path: Path) -> State:
            if path in left:
                return "missing"
            if path not in committed:
                return "added" if path in staged else "untracked"
            return "missing" if not path.exists() else "changed" if path in changed else "unchanged"

        return [
            FileStatus(path, "outside")
            if path in ignored
            else FileStatus(
                path,
                state(path),
                path in mine,
                holders.get(name_key(path)),
                name_key(path) in newer,
                path in left or path in arrived,
            )
            for path in dict.fromkeys([*files, *listed])
        ]

    def check_out(self, files: Sequence[FileStatus]) -> None:
        self._lfs_on(["lock"], [file.path for file in files])

    def release(self, files: Sequence[FileStatus]) -> None:
        # Without --force, it keeps the lock of a changed file. Its exit code is no guide: it reports a
        # failure for a file that is not on disk, after releasing it.
        wanted = {file.path for file in files if file.mine}
        for options in ([], ["--force"]):
            if wanted:
                answers = self._lfs_on(["unlock", *options], sorted(wanted), must_succeed=False)
                wanted = wanted & self._locks()[0] if any(answer.code for answer in answers) else set()
        if wanted:
            raise _refusal(answers[-1])

    def add(self, files: Sequence[Path]) -> list[Path]:
        ignored = self._ignored(files)
        new = [file for file in files if file not in ignored]
        self._on(["add"], new)
        return new

    def move(self, source: Path, target: Path, files: Sequence[FileStatus]) -> None:
        self._run(["mv", "--", self._name(source), self._name(target)])
        # No commit will ever release the lock on a name that the server never had.
        if name_key(source) != name_key(target):
            with contextlib.suppress(TanneryError):
                self.release([replace(file, mine=True) for file in files if file.state == "added"])

    def revert(self, files: Sequence[FileStatus]) -> None:
        if self._unpushed() & {file.path for file in files}:
            self._require_all_pushed()
        self._on(["rm", "--cached", "--force", "--quiet"], [f.path for f in files if f.state == "added"])
        self._on(["checkout", "HEAD"], [f.path for f in files if f.state in ("changed", "missing")])
        self.release(files)
        # Unlocking made them read-only, though they are now the user's own.
        for path in (file.path for file in files if not file.is_tracked):
            make_writable(path)

    def get_latest(self, files: Sequence[FileStatus]) -> list[Path]:
        return self._catch_up()

    def submit(self, files: Sequence[FileStatus], message: str) -> str:
        upstream = self._upstream
        if not upstream.branch:
            raise TanneryError(
                "the checkout is on no branch", self._top, fix="Switch to one in your Git client."
            )
        self._require_all_pushed()
        if fetched := self._catch_up():
            notify("info", f"{self.name}: first updated {named(fetched)}.")
        before, paths = self._commit("HEAD"), [file.path for file in files]
        # With no earlier commit there would be nothing to step back to if the push failed.
        if not before:
            raise TanneryError("the repository has no commit", self._top, fix="Push a first one with Git.")
        from_input = ["--pathspec-from-file=-", "--pathspec-file-nul"]
        feed = b"\0".join(map(os.fsencode, self._pathspecs(paths)))
        present = [file.path for file in files if file.state != "missing"]
        if present:
            self._run(
                ["add", *from_input], TRANSFER_SECONDS, b"\0".join(map(os.fsencode, self._pathspecs(present)))
            )
        # In a file, since a command line holds only so much.
        with tempfile.TemporaryDirectory(prefix="tannery-") as scratch:
            (log := Path(scratch, "message")).write_bytes(message.encode(errors="replace"))
            self._run(["commit", "--only", "--cleanup=whitespace", f"--file={log}", *from_input], feed=feed)
        try:
            self._run(["push", "--", upstream.remote, f"HEAD:{upstream.branch}"], TRANSFER_SECONDS)
        except BaseException:
            # By a client of its own, since this one may have given up on the server.
            Client(self.name, "git", self._top, _VARIABLES).run(["reset", "--soft", before])
            raise
        change = f"commit {self._head()[:10]}"
        try:
            self.release(files)
        except TanneryError as error:
            cause = f"the files are submitted as {change}, but still locked: {error.cause}"
            raise TanneryError(cause, fix="Submit them again to release them.") from error
        return change

    @cached_property
    def _upstream(self) -> _Upstream:
        branch = self._ask("symbolic-ref", "--quiet", "HEAD")
        section = f"branch.{branch.removeprefix('refs/heads/')}"
        remotes = self._ask("remote").splitlines()
        if not remotes:
            self._client.give_up(
                "the Git checkout has no remote to hold locks", "Add one with 'git remote add'."
            )
        if (remote := self._ask("config", f"{section}.remote")) in remotes:
            return _Upstream(remote, self._ask("config", f"{section}.merge") or branch)
        return _Upstream("origin" if "origin" in remotes else remotes[0], branch or None)

    def _fetch(self) -> None:
        remote, branch = self._upstream.remote, self._upstream.branch or "HEAD"
        lines = self._run(["ls-remote", "--", remote, branch], self._timeout).text.splitlines()
        newest = next((line.split()[0] for line in lines if line.split()[1:] == [branch]), None)
        if newest and newest != self._newest and not self._commit(newest):
            self._run(["fetch", "--quiet", "--no-recurse-submodules", "--", remote, branch], TRANSFER_SECONDS)
        self._newest = newest

    def _arrivals(self, head: str, ours: set[Path]) -> dict[Path, Path]:
        """The old place of each file that was moved while we held it."""
        answer = self._run(["diff", "--cached", "--name-status", "-M", "--diff-filter=R", "-z", head, "--"])
        fields = [self._top / os.fsdecode(field) for field in answer.output.split(b"\0")]
        return {new: old for old, new in zip(fields[1::3], fields[2::3], strict=False) if old in ours}

    def _incoming(self, head: str) -> set[Path]:
        if self._newest in (None, head):
            return set()
        return self._paths(self._run(["diff", *_LIST_CHANGES, f"{head}...{self._newest}", "--"]))

    def _catch_up(self) -> list[Path]:
        newest = self._newest
        if not newest or not self._ask("rev-list", "--max-count=1", f"HEAD..{newest}", "--"):
            return []
        self._require_all_pushed()
        incoming = self._incoming("HEAD")
        # Git itself refuses to go on if that would replace a local change.
        merge = ["merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", newest]
        if (answer := self._run(merge, TRANSFER_SECONDS, must_succeed=False)).code:
            for file in (file for file in self.status(sorted(incoming), (), True) if file.has_local_work):
                cause = "a teammate has submitted it too, and Git updates the whole checkout or none of it"
                raise TanneryError(cause, file.path, fix=f"{way_to_latest(file)}")
            raise _refusal(answer)
        return sorted(incoming)

    def _only_here(self) -> list[str]:
        return ["HEAD", "--not", "--remotes", *filter(None, [self._newest]), "--"]

    def _unpushed(self) -> set[Path]:
        return self._paths(
            self._run(["log", *_LIST_CHANGES, "--format=", *self._only_here()], must_succeed=False)
        )

    def _require_all_pushed(self) -> None:
        if self._ask("rev-list", "--max-count=1", *self._only_here()):
            fix = "Pull and push with your Git client, then try again."
            raise TanneryError("the branch has commits that are not pushed", self._top, fix=fix)

    def _locks(self) -> tuple[set[Path], dict[Path, str]]:
        query = ["lfs", "locks", "--verify", f"--remote={self._upstream.remote}"]
        ours, theirs = read_locks(self._run([*query, "--json"], self._timeout).output)
        if not ours and not theirs:
            # With --json, a failure of any kind looks like an empty list.
            self._run(query, self._timeout)
        return {self._top / name for name in ours}, {self._top / name: who for name, who in theirs.items()}

    def _ignored(self, files: Sequence[Path]) -> set[Path]:
        feed = b"".join(os.fsencode(f"./{self._name(file)}\0") for file in files)
        return self._paths(self._run(["check-ignore", "--stdin", "-z"], feed=feed, must_succeed=False))

    def _head(self) -> str:
        """Before the first commit, the empty tree."""
        return self._commit("HEAD") or self._ask("hash-object", "-t", "tree", "--stdin")

    def _commit(self, name: str) -> str:
        return self._ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")

    def _name(self, path: Path) -> str:
        return path.relative_to(self._top).as_posix()

    def _pathspecs(self, paths: Iterable[Path]) -> list[str]:
        return [f":(literal){self._name(path)}" for path in paths]

    def _paths(self, answer: Answer) -> set[Path]:
        return {self._top / os.fsdecode(name) for name in answer.output.split(b"\0") if name}

    def _listed(self, command: Sequence[str], places: Sequence[Path]) -> set[Path]:
        return {path for answer in self._on(command, places) for path in self._paths(answer)}

    def _on(self, command: Sequence[str], paths: Sequence[Path]) -> list[Answer]:
        batches = in_batches(self._pathspecs(paths))
        return [self._run([*command, "--", *names], TRANSFER_SECONDS) for names in batches]

    def _lfs_on(
        self, command: Sequence[str], paths: Sequence[Path], must_succeed: bool = True
    ) -> list[Answer]:
        lfs = ["lfs", *command, f"--remote={self._upstream.remote}", "--"]
        batches = in_batches([self._name(path) for path in paths])
        return [self._run([*lfs, *names], must_succeed=must_succeed) for names in batches]

    def _ask(self, *arguments: str) -> str:
        return self._run(arguments, must_succeed=False).text.strip()

    def _run(
        self,
        arguments: Sequence[str],
        seconds: float = QUERY_SECONDS,
        feed: bytes = b"",
        must_succeed: bool = True,
    ) -> Answer:
        answer = self._client.run(arguments, seconds, feed)
        if answer.code and _NO_LFS.search(answer.errors):
            self._client.missing("git-lfs")
        if answer.code and _NO_LOGIN.search(answer.errors):
            self._client.logged_out("'git fetch' in a terminal and let a credential helper keep the password")
        if answer.code and _NO_SERVER.search(answer.errors):
            self._client.unreachable(_words(answer))
        if answer.code and must_succeed:
            raise _refusal(answer)
        return answer


def _words(answer: Answer) -> str:
    return one_line(_PASSWORD_IN_ADDRESS.sub("", answer.errors or answer.text))


def _refusal(answer: Answer) -> TanneryError:
    return TanneryError(
        f"Git refused: {_words(answer)}", fix="Put that right in your Git client, then try again."
    )
