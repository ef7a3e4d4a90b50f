"""What the Node editor shows, be it of the scene or of files."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tannery.assets.scene import SceneAsset
from tannery.dcc_helpers import Node
from tannery.lods.levels import has_faces
from tannery.lods.status import LodStatus, statuses
from tannery.lods.wishes import Wishes
from tannery.model import Asset
from tannery.ui import wording


@dataclass(frozen=True)
class Row:
    name: str
    path: Path | None
    place: str  # its file, from the project's folder
    asset: SceneAsset | None = None
    digest: str | None = None  # of the file, when the scene last matched it

    @property
    def key(self) -> Hashable:
        return self.path or (self.asset and self.asset.nodes[0])


@dataclass(frozen=True)
class MeshLevels:
    name: str
    statuses: tuple[LodStatus, ...]
    wishes: Wishes
    node: Node | None


@dataclass(frozen=True)
class Problem:
    asset: str
    is_error: bool
    message: str
    select: Callable[[], object] | None = None
    fix_label: str | None = None
    fix: Callable[[], object] | None = None


@dataclass(frozen=True)
class Details:
    meshes: tuple[MeshLevels, ...]
    problems: tuple[Problem, ...]


def meshes_of(asset: Asset, nodes: Mapping[str | None, Node]) -> tuple[MeshLevels, ...]:
    return tuple(
        MeshLevels(piece.name, tuple(statuses(piece)), Wishes.of(piece), nodes.get(piece.name))
        for piece in asset.pieces
        if has_faces(piece)
    )


def sentence(message: str) -> str:
    plain = wording.for_artists(message)
    return plain[:1].upper() + plain[1:].removesuffix(".") + "."


def finding_text(check: str, message: str) -> str:
    """Without the check's name, or the regular expression that names have to match."""
    plain = message.removesuffix(f" [{check}]")
    if check == "naming":
        plain = plain.rpartition(" does not match ")[0] + " breaks the project's naming rule"
    return sentence(plain)
