"""What a Workshop remembers with: results by their inputs, and files by their content."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

from tannery.project.files import file_digest
from tannery.project.notifications import Notification, overheard, pass_on

Result = TypeVar("Result")

# Some file systems keep times to two seconds, so a recent file can change without its time changing.
_SETTLED_AFTER_SECONDS = 3


class Memo(Generic[Result]):
    """The `capacity` results that were used last."""

    def __init__(self, capacity: int) -> None:
        self.made = 0
        self._capacity = capacity
        self._entries: dict[Hashable, tuple[Result, list[Notification]]] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """A remembered result repeats its warnings, since they hold for each character that has it."""
        if entry := self._entries.pop(key, None):
            for notification in entry[1]:
                pass_on(notification)
        else:
            with overheard() as heard:
                entry = make(), [notification for notification in heard if notification.level != "info"]
            self.made += 1
        self._entries[key] = entry
        if len(self._entries) > self._capacity:
            del self._entries[next(iter(self._entries))]
        return entry[0]


class Digests:
    """A file is read again only when its size or its times have changed."""

    def __init__(self, capacity: int) -> None:
        self._known: Memo[str | None] = Memo(capacity)

    def of(self, *paths: Path | None) -> tuple[str | None, ...]:
        """None for a file that is not there."""
        return tuple(self._digest(path) if path else None for path in paths)

    def _digest(self, path: Path) -> str | None:
        try:
            status = path.stat()
        except OSError:
            return None
        if time.time() - max(status.st_mtime, status.st_ctime) <= _SETTLED_AFTER_SECONDS:
            return file_digest(path)
        stamp = (path, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        return self._known.get(stamp, lambda: file_digest(path))
