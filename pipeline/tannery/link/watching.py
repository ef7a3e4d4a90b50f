"""Tells which of a project's files have changed.

The system's events are quick, but network shares send none, and a flood of them overflows. So the files that
are followed are also polled, which costs the same in a project of any size.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from tannery.project.notifications import notify
from tannery.project.paths import fold
from tannery.project.project import STATE_FOLDER

# From a file's last write until it is reported: two steps, and a little for the system.
DELAY_SECONDS = 0.05
POLL_SECONDS = 1.0

_STEP_MS = 20
_LONGEST_BURST_MS = 500
# On a slow share, polling takes no more than this part of the time.
_POLLING_SHARE = 0.1
# Some file systems keep times to two seconds, so a recent file can change without its time changing.
_SETTLED_AFTER_SECONDS = 3

_IGNORED_FOLDERS = frozenset({STATE_FOLDER, ".git", ".svn", ".hg", ".plastic", ".p4root", "__pycache__"})
_TEMPORARY_STARTS = (".#", "~$", "._", ".goutputstream")
_TEMPORARY_ENDINGS = ("~", "@", ".tmp", ".swp", ".swx", ".bak", ".tannery-partial", "___jb_tmp___")

_Stamp = tuple[int, ...] | None


class Watcher:
    """Paths are absolute. A folder among the changes was made, moved or deleted."""

    def __init__(self, root: Path, events: bool = True, poll_seconds: float = POLL_SECONDS) -> None:
        self.root = root
        self._poll_seconds = poll_seconds
        self._stamps: dict[Path, _Stamp] = {}
        self._changed: set[Path] = set()
        self._is_woken = False
        self._news = threading.Condition()
        self._closed, self._listening = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=work, name="Tannery: watching", daemon=True)
            for work in ([self._poll, self._listen] if events else [self._poll])
        ]
        for thread in self._threads:
            thread.start()
        if events:
            self._listening.wait()

    def follow(self, files: Iterable[Path], since: float | None = None) -> None:
        """All that are to be polled from now on. A new one counts as changed if it was written `since`."""
        wanted = set(files)
        new = {path: _stamp(path) for path in wanted if path not in self._stamps}
        with self._news:
            self._stamps = {path: stamp for path, stamp in self._stamps.items() if path in wanted} | new
        if since is not None:
            self.report(path for path, stamp in new.items() if stamp and stamp[0] > since * 1e9)

    def wait(self, seconds: float | None = None) -> set[Path]:
        """All changes since the last call. There are none if the time ran out, or after `wake`."""
        with self._news:
            self._news.wait_for(lambda: self._changed or self._is_woken or self._closed.is_set(), seconds)
            changed, self._changed, self._is_woken = self._changed, set(), False
        return changed

    def wake(self) -> None:
        with self._news:
            self._is_woken = True
            self._news.notify_all()

    def report(self, paths: Iterable[Path]) -> None:
        changed = set(paths)
        stamps = {path: _stamp(path) for path in changed if path in self._stamps}
        with self._news:
            self._stamps.update(stamps)
            self._changed |= changed
            self._news.notify_all()

    def close(self) -> None:
        self._closed.set()
        self.wake()
        for thread in self._threads:
            # A share that has gone away can hold a thread for minutes.
            thread.join(2)

    def _listen(self) -> None:
        try:
            import watchfiles

            for events in watchfiles.watch(
                self.root,
                watch_filter=None,
                debounce=_LONGEST_BURST_MS,
                step=_STEP_MS,
                stop_event=self._closed,
                rust_timeout=2 * _STEP_MS,
                yield_on_timeout=True,
                force_polling=False,
                ignore_permission_denied=True,
            ):
                self._listening.set()
                # Windows says that a folder is modified whenever something in it is.
                paths = (
                    Path(name)
                    for change, name in events
                    if not (change == watchfiles.Change.modified and os.path.isdir(name))  # noqa: PTH112
                )
                if events:
                    self.report(path for path in paths if not is_ignored(path, self.root))
        except (ImportError, OSError, RuntimeError) as error:
            notify("info", f"Changes in {self.root} are looked for once a second, and not at once: {error}.")
        finally:
            self._listening.set()

    def _poll(self) -> None:
        pause = self._poll_seconds
        while not self._closed.wait(pause):
            start = time.monotonic()
            with self._news:
                files = list(self._stamps)
            changed = self._unreported(files)
            pause = max(self._poll_seconds, (time.monotonic() - start) / _POLLING_SHARE)
            # Its event may be on the way, and one write should cause one reload.
            if changed and not self._closed.wait(2 * DELAY_SECONDS):
                self.report(self._unreported(changed))

    def _unreported(self, files: Iterable[Path]) -> list[Path]:
        stamps = ((path, _stamp(path)) for path in files)
        return [path for path, stamp in stamps if stamp != self._stamps.get(path, stamp)]


def is_ignored(path: Path, root: Path) -> bool:
    """Tannery's own state, source control's, and what editors write on the way to a file."""
    name = fold(path.name)
    if name.startswith(_TEMPORARY_STARTS) or name.endswith(_TEMPORARY_ENDINGS):
        return True
    return not _IGNORED_FOLDERS.isdisjoint(map(fold, path.parts[len(root.parts) :]))


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    is_coarse = status.st_mtime_ns % 10**9 == 0
    may_change_unseen = is_coarse and abs(time.time() - status.st_mtime) < _SETTLED_AFTER_SECONDS
    # With the mode, since on Windows no time changes when a read-only file is checked out.
    times = status.st_mtime_ns, status.st_ctime_ns
    return *times, status.st_size, status.st_ino, status.st_mode, may_change_unseen
