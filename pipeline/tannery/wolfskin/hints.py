"""A config's automation hints: the team's conventions for folders and names."""

from __future__ import annotations

import fnmatch
from dataclasses import dataclass, field
from pathlib import Path

from tannery.project.paths import fold


@dataclass(frozen=True)
class SlotFolderHint:
    folder: Path
    slot: str
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class SlotNameHint:
    pattern: str  # with * and ?
    slot: str
    folder: Path | None = None  # without one it holds anywhere
    line: int = field(default=0, compare=False)

    def matches(self, name: str) -> bool:
        return fnmatch.fnmatchcase(fold(name), fold(self.pattern).replace("[", "[[]"))


@dataclass(frozen=True)
class SuffixTagHint:
    suffix: str
    tags: tuple[str, ...]
    line: int = field(default=0, compare=False)

    def ends(self, name: str) -> bool:
        """Letter case only counts where no separator marks the suffix: "Up" does not end "Cup"."""
        ending = name[-len(self.suffix) :]
        is_same = ending == self.suffix if self.suffix[0].isalnum() else fold(ending) == fold(self.suffix)
        return is_same and len(name) > len(self.suffix)


Hint = SlotFolderHint | SlotNameHint | SuffixTagHint
HINT_TAGS = ("SlotFolderHint", "SlotNameHint", "SuffixTagHint")
