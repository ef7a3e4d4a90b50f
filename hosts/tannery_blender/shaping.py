"""A body shape that is only shown: a private attribute has the offsets, and a first modifier adds them.

Unlike a shape key, it stays out of the artist's list and of New Shape from Mix, and modifiers still apply.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tannery.dcc_helpers.interface import BAKED_SHAPE, VertexOffsets
from tannery.host_kit.offsets import offsets_on
from tannery.model import Array
from tannery_blender.journal import Journal
from tannery_blender.mesh_reader import current_mesh, read_faces, read_positions
from tannery_blender.overlays import SHAPES, Overlay, own_modifiers
from tannery_blender.space import to_blender_axes

NAME = "Shaped by Tannery"
# Blender lets only its plain deformers come before these.
_NEED_THE_ORIGINAL = ("MULTIRES", "SOFT_BODY")


def _add_offsets(tree: Any, geometry: Any, offsets: Any) -> tuple[Any, Any]:
    move = tree.nodes.new("GeometryNodeSetPosition")
    tree.links.new(geometry, move.inputs["Geometry"])
    tree.links.new(offsets, move.inputs["Offset"])
    # As a boolean, a vector is true unless it is zero.
    return move.outputs[0], offsets


_SHAPER = Overlay(
    NAME, SHAPES, ".tannery_offset", "FLOAT_VECTOR", "vertex", ".tannery_moved", "shaped", _add_offsets
)


def offset_vertices(obj: Any, offsets: VertexOffsets | None, journal: Journal, unit: float) -> None:
    moves = None
    if offsets:
        with current_mesh(obj) as mesh:
            if (moves := offsets_on(read_faces(mesh, unit), offsets)) is not None:
                moves = _with_mirrors_closed(obj, read_positions(mesh), to_blender_axes(moves, 1 / unit))
    _SHAPER.show(obj, moves, journal)
    if not (obj.library or obj.data.library):
        put_first(obj, journal)


def put_first(obj: Any, journal: Journal) -> None:
    own = own_modifiers(obj)
    place = max((n for n, modifier in enumerate(own, 1) if modifier.type in _NEED_THE_ORIGINAL), default=0)
    for modifier in _SHAPER.modifiers(obj)[:1]:
        if (now := obj.modifiers.find(modifier.name)) != place:
            journal.touch(obj)
            obj.modifiers.move(now, place)


def _with_mirrors_closed(obj: Any, positions: Array, moves: Array) -> Array:
    """A lopsided shape would pull the halves apart."""
    moves = moves.astype(np.float32)
    for modifier in obj.modifiers:
        if modifier.type == "MIRROR" and modifier.use_mirror_merge and not modifier.mirror_object:
            moves[(np.abs(positions) <= modifier.merge_threshold) & np.array(modifier.use_axis)] = 0
    return moves


def forget_applying(old: Any, new: Any) -> None:
    """A mesh that is updated in place keeps its private attributes, though its vertices are others now."""
    if _SHAPER.stamp in new.attributes and not np.array_equal(read_positions(old), read_positions(new)):
        new.attributes.remove(new.attributes[_SHAPER.stamp])


def shaping_limitations(obj: Any) -> list[str]:
    return [BAKED_SHAPE] if _SHAPER.was_applied(obj) else []
