"""Renaming on disk, where a change of letter case alone counts too."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def is_on_disk(path: Path) -> bool:
    """With exactly this name. Windows and macOS find a file by any letter case."""
    return os.path.lexists(path) and any(entry.name == path.name for entry in path.parent.iterdir())


@contextlib.contextmanager
def folders_for(path: Path) -> Iterator[None]:
    """Makes the folders above `path`, and takes them away again if the block fails."""
    new = [folder for folder in path.parents if not os.path.lexists(folder)]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in new:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
