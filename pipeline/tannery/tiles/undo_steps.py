"""What a draft keeps for Undo, and how much of it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from tannery.tiles.kit import Art, Kit
from tannery.tiles.level.model import Level
from tannery.tiles.meshing import record

MOST_STEPS, FEWEST_STEPS = 200, 10
MOST_BYTES = 400 << 20
_BYTES_PER_ERASED_TRILE = 200
_BYTES_PER_CORNER = 50  # of a mesh


@dataclass(frozen=True, eq=False)
class Step:
    label: str
    level: Level
    kit: Kit
    size: int  # roughly the bytes that it does not share with the next one


def step_between(label: str, level: Level, kit: Kit, next_level: Level, next_kit: Kit) -> Step:
    size = sum(_size_of(art) for path, art in kit.items() if next_kit.get(path) is not art)
    if level.triles is not next_level.triles:
        erased = max(len(level.triles) - len(next_level.triles), 0)
        size += sys.getsizeof(level.triles) + erased * _BYTES_PER_ERASED_TRILE
    return Step(label, level, kit, size)


def newest(steps: Sequence[Step]) -> list[Step]:
    """As many as there is room for."""
    fitting = sum(total <= MOST_BYTES for total in accumulate(step.size for step in reversed(steps)))
    return list(steps[-min(max(fitting, FEWEST_STEPS), MOST_STEPS) :])


def shed(level: Level, kit: Kit, next_level: Level, next_kit: Kit) -> None:
    """Drops the cached arrays of what is left behind. Unpacked voxels can be 100 times their asset."""
    if level is not next_level:
        vars(level).pop("grid", None)
    for path, art in kit.items():
        if next_kit.get(path) is not art:
            vars(art).pop("voxels", None)


def _size_of(art: Art) -> int:
    pieces, materials = art.asset.pieces, art.asset.materials()
    images = {texture.image for material in materials for texture in material.textures.values()}
    return (
        sum(len(piece.mesh.corner_vertices) for piece in pieces if piece.mesh) * _BYTES_PER_CORNER
        + sum(len(piece.host_data.get(record.KEY, {}).get("data", "")) for piece in pieces)
        + sum(len(image.data or b"") for image in images)
    )
