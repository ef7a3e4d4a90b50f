"""The user's folder of files that Tannery can make again, or that hosts' scenes may name."""

from __future__ import annotations

import os
from pathlib import Path

from tannery.project import paths

CACHE_VARIABLE = "TANNERY_CACHE"


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return paths.resolve(chosen)
    home = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return paths.resolve(Path(home, "tannery", "host files"))
