"""Reads a mesh at rest. It works on a scratch copy, where modifiers can be turned off and on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.errors import TanneryError
from tannery.geometry import transforms
from tannery.geometry.editing import transformed
from tannery.model import Array, Mesh, Weights
from tannery_max import (
    bridge,
    data_channels,
    manifold,
    map_channels,
    morpher,
    normals,
    notes,
    skin,
    slots,
    smoothing,
    user_properties,
    view,
)
from tannery_max.offsets import clear_offset, object_offset
from tannery_max.stack import SHOWN_SHAPE, Stack, insert, uses_nurms

# Any map channel will do, since the copy is thrown away.
_CARRIER = 3


def read_meshes(node: pymxs.Node, name_of: Callable[[pymxs.Node], str] | None) -> tuple[Mesh, Mesh | None]:
    """The cage, and what the live modifiers make of it. `name_of` names the bones of a skinned mesh."""
    with view.reading():
        stack = Stack(node)
        painted = skin.read_weights(node, stack.skin, name_of) if name_of and stack.skin is not None else None
        cage = _read(node, stack, stack.cut, painted)
        return cage, _read(node, stack, len(stack.modifiers), painted) if stack.has_live else None


def read_faces(node: pymxs.Node, height: int) -> Mesh:
    """With nothing but its positions, after `height` modifiers and without the object offset."""
    with _at_rest(node, height) as (copy, _):
        points = bridge.floats(rt.tanneryNumbers(rt.tanneryPoints(copy)), 3)
        sizes, corners, _, _ = rt.tanneryFaces(copy)
    return Mesh(bridge.space().points_to_model(points), bridge.integers(sizes), bridge.indices(corners))


@contextmanager
def _at_rest(node: pymxs.Node, height: int) -> Iterator[tuple[pymxs.Node, dict[str, morpher.Channel]]]:
    """A copy at the origin, where the world's coordinates are the object's own, with `height` modifiers."""
    view.select([])
    with view.scratch(lambda: rt.copy(node)) as copy:
        rt.setGroupMember(copy, False)
        copy.parent, copy.isHidden = None, False
        copy.controller = rt.prs()
        for name, make in (
            ("Position", rt.linear_position),
            ("Rotation", rt.linear_rotation),
            ("Scale", rt.linear_scale),
        ):
            rt.setPropertyController(copy.controller, name, controller := make())
            rt.deleteKeys(controller, rt.Name("allKeys"))
        copy.transform = bridge.matrix3(np.eye(4))
        clear_offset(lambda name, value: setattr(copy, name, value))
        stack = Stack(copy)
        stack.give_true_results()
        if set(stack.classes) <= {SHOWN_SHAPE} and uses_nurms(copy):
            # Or the faces would be the cage's, and the normals those of the subdivided mesh.
            cast("pymxs.EditablePoly", copy.baseObject).surfSubdivide = False
        for place, (modifier, kind) in enumerate(zip(stack.modifiers, stack.classes, strict=True)):
            modifier.enabled = place < height and kind != "skin" and (stack.is_on[place] or kind == "morpher")
        channels = morpher.channels_of(stack.morphers)
        morpher.silence(channels)
        if bridge.class_name(copy) not in ("editable_poly", "polymeshobject"):
            _to_polygons(copy, 0)
        yield copy, channels


def _to_polygons(node: pymxs.Node, under: int) -> None:
    insert(node, rt.Turn_to_Poly(removeMidEdgeVertices=False), under)


def _read(node: pymxs.Node, stack: Stack, height: int, painted: tuple[Weights, int] | None) -> Mesh:
    noted, own = notes.read(node), morpher.channels_of(stack.morphers)
    weights = morpher.rest_weights(node, own)
    with _at_rest(node, height) as (copy, channels):
        points = bridge.floats(rt.tanneryNumbers(rt.tanneryPoints(copy)), 3)
        sizes, corners, masks, ids = rt.tanneryFaces(copy)
        positions = bridge.space().points_to_model(points).astype(np.float32)
        mesh = Mesh(positions, bridge.integers(sizes).astype(np.int32), bridge.indices(corners))
        names = user_properties.channel_names(node)
        uv_sets, color_sets = map_channels.read_sets(copy, mesh, names, noted.get("colors", {}))
        shapes = morpher.read_shapes(copy, channels)
        directions, custom = normals.read_normals(copy) if len(mesh.face_sizes) else (None, False)
        if directions is not None and not custom and len(copy.modifiers) > len(stack.modifiers):
            directions, custom = normals.read_stripped(copy, mesh, directions)
        mesh = replace(
            mesh,
            normals=directions,
            custom_normals=custom,
            uv_sets=uv_sets,
            color_sets=color_sets,
            face_materials=slots.face_slots(node, bridge.integers(ids)),
            seams=data_channels.read_seams(copy),
            edge_creases=data_channels.read_edge_creases(copy),
            vertex_creases=data_channels.read_vertex_creases(copy),
            groups=data_channels.read_groups(copy, noted.get("groups", ())),
            shapes={
                name: replace(shape, weight=weights[name], limits=morpher.limits(own[name]))
                for name, shape in shapes.items()
            },
            properties=noted.get("meshProperties", {}),
        )
    if painted:
        fits = painted[1] == mesh.vertex_count
        mesh = replace(mesh, skin=painted[0] if fits else _carried(node, stack, height, *painted, mesh))
    mesh = manifold.welded(mesh, noted.get("split"))
    hard_edges, flat_faces = smoothing.from_groups(mesh, bridge.integers(masks))
    mesh, offset = replace(mesh, hard_edges=hard_edges, flat_faces=flat_faces), object_offset(node)
    return mesh if transforms.is_identity(offset) else transformed(mesh, offset)


def _carried(
    node: pymxs.Node, stack: Stack, height: int, weights: Weights, count: int, result: Mesh
) -> Weights:
    """Weights for the vertices that modifiers above Skin make. They go through those as a map channel."""
    assert stack.skin_place is not None
    with _at_rest(node, height) as (copy, _):
        above = len(copy.modifiers) - stack.skin_place - 1
        _to_polygons(copy, above)
        rt.maxOps.CollapseNodeTo(copy, above + 1, True)
        base = copy.baseObject
        if (found := rt.polyop.getNumVerts(base)) != count:
            cause = f"its Skin modifier has {count} vertices, but as polygons it has {found}"
            fix = "Put a Turn to Poly modifier below Skin, and check the weights."
            raise TanneryError(cause, place=f"mesh '{node.name}'", fix=fix)
        sizes, corners, _, _ = rt.tanneryFaces(base)
        faces, source = (bridge.integers(sizes), bridge.indices(corners)), weights.dense(count)
        used = np.unique(weights.groups)
        table: Array = np.zeros((result.vertex_count, len(weights.names)), np.float32)
        for columns in (used[start : start + 3] for start in range(0, len(used), 3)):
            map_channels.write_map(base, _CARRIER, source[:, columns], *faces)
            rt.update(copy)
            values, rows = map_channels.read_map(copy, _CARRIER)
            table[result.corner_vertices[:, None], columns] = values[rows, : len(columns)]
    return manifold.sparse(weights.names, np.where(table > 1e-6, table, 0))
