"""A config's automation hints: the team's conventions for folders and names."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SlotFolderHint:
    folder: Path
    slot: str
    line: int


@dataclass(frozen=True)
class SuffixTagHint:
    suffix: str
    tags: tuple[str, ...]
    line: int


Hint = SlotFolderHint | SuffixTagHint
