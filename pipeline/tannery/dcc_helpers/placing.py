"""The part of the host interface that is about instances and helpers, of which a level has thousands."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from tannery.dcc_helpers.layers import Node
from tannery.model import Array, Json

# Collections or groups, outermost first. One that a deletion empties goes, unless it is outermost.
Folder = tuple[str, ...]


class Helper(Enum):
    """It shows in the viewport only, and is a metre wide."""

    BOX = "box"  # about its origin
    AXES = "axes"


@dataclass(frozen=True, eq=False)
class Placement:
    name: str
    source: Node | Helper  # the node whose mesh and materials it shows
    transform: Array  # (4, 4) without shear, in place of the source's own
    folder: Folder
    key: str  # comes back as `NodeInfo.placed`
    properties: Json = field(default_factory=dict)


class Placing(Protocol):
    def place(self, placements: Sequence[Placement]) -> list[Node]:
        """Makes nodes of the kind "other", which show even if their sources are hidden.

        An instance follows every `write_piece` of its source, is deleted with it, and stands for it in
        `selection`. One that the artist has given a mesh of its own is a "mesh" that keeps its key until it
        gets metadata. So is one of those whose source the artist has deleted, and it is the others' source.
        """

    def relink(self, nodes: Collection[Node], source: Node) -> None:
        """Gives all the placed users of one mesh the source's instead. All else about them stays."""

    def put_away(self, nodes: Collection[Node], folder: Folder) -> None:
        """Moves new nodes into a folder, given along with their children. This is no edit."""
