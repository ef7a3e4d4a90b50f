"""One of a character's meshes on its way through a build."""

from __future__ import annotations

from dataclasses import dataclass

from tannery.model import Asset
from tannery.wolfskin import SolvedMesh


@dataclass(frozen=True, eq=False)
class Part:
    solved: SolvedMesh
    asset: Asset
