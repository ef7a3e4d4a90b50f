"""What a MagicaVoxel file holds, in the model's space. Lengths are whole voxels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tannery.model import Array


class Model(NamedTuple):
    cells: Array  # (X, Y, Z) uint8 rows of the palette; 0 is empty
    pivot: Array  # (3,) the corner between cells that its node holds


class Layer(NamedTuple):
    name: str
    is_hidden: bool


@dataclass(frozen=True, eq=False)
class Node:
    """An object, or a group when it has no model. Its place is in the world, not in its parent."""

    name: str  # often empty
    parent: int | None
    model: int | None
    axes: Array  # (3, 3) a rotation, or a mirror
    position: Array  # (3,)
    layer: int = -1
    is_hidden: bool = False  # itself, whatever its groups and layers are


@dataclass(frozen=True, eq=False)
class VoxScene:
    path: Path
    models: tuple[Model, ...]
    palette: Array  # (256, 4) uint8: sRGB, and opacity
    nodes: tuple[Node, ...]  # the root first, and each group before what it holds
    layers: Mapping[int, Layer]
    not_kept: tuple[str, ...]  # what the file has and this has not
