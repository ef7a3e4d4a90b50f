"""What a Workshop remembers with: results by their inputs, and files by their content."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from tannery.project.files import file_digest
from tannery.project.notifications import Notification, overheard, pass_on

Result = TypeVar("Result")

# Some file systems keep times to two seconds, so a recent file can change without its time changing.
_SETTLED_AFTER_SECONDS = 3
BUDGET_BYTES = 256 << 20
# About one character's parts. With fewer, a heavy one would push out its own.
_ALWAYS_KEPT = 16


class Memo(Generic[Result]):
    """The `capacity` results that were used last, or fewer if their arrays and images are over the budget."""

    def __init__(self, capacity: int) -> None:
        self.made = 0
        self._capacity = capacity
        self._entries: dict[Hashable, tuple[Result, list[Notification], int]] = {}
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def results(self) -> list[Result]:
        return [entry[0] for entry in self._entries.values()]

    def get(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """A remembered result repeats its warnings, since they hold for each character that has it."""
        if entry := self._entries.pop(key, None):
            for notification in entry[1]:
                pass_on(notification)
        else:
            with overheard() as heard:
                result = make()
            entry = result, [said for said in heard if said.level != "info"], _size(result, set())
            self.made += 1
            self._bytes += entry[2]
        self._entries[key] = entry
        while len(self) > self._capacity or (self._bytes > BUDGET_BYTES and len(self) > _ALWAYS_KEPT):
            self._bytes -= self._entries.pop(next(iter(self._entries)))[2]
        return entry[0]


def _size(value: object, seen: set[int]) -> int:
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray | bytes):
        return value.nbytes if isinstance(value, np.ndarray) else len(value)
    if dataclasses.is_dataclass(value):
        return sum(_size(getattr(value, part.name), seen) for part in dataclasses.fields(value))
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return sum(_size(item, seen) for item in items)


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
