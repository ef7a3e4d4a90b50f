"""Guesses as plain data. `dataclasses.replace` changes one before it is applied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError

ITEM_SUFFIX = ".item.wsk"


@dataclass(frozen=True)
class VersionProposal:
    mesh: Path
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class ItemProposal:
    """What to add to the item at `path`, which is made if it is not there."""

    path: Path
    config: Path
    slot: str
    versions: tuple[VersionProposal, ...] = ()
    equips: Mapping[str, Path] = field(default_factory=dict)  # by slot, in an item for a folder slot
    reason: str = ""  # why this slot
    exists: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        name = self.path.name
        return name[: -len(ITEM_SUFFIX)] if name.lower().endswith(ITEM_SUFFIX) else self.path.stem


@dataclass(frozen=True)
class Unplaced:
    mesh: Path
    cause: str
    fix: str


@dataclass(frozen=True)
class Guesses:
    items: tuple[ItemProposal, ...] = ()
    unplaced: tuple[Unplaced, ...] = ()
    placed: Mapping[Path, Path] = field(default_factory=dict)  # meshes that have an item already
    problems: tuple[TanneryError, ...] = ()  # files and hints that could not be taken into account

    @property
    def warnings(self) -> list[TanneryError]:
        own = [TanneryError(text, item.path) for item in self.items for text in item.warnings]
        return [*self.problems, *own]
