"""A transform, with its mesh and materials, as a Piece."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from maya.api import OpenMaya as om

from tannery.geometry import transfer
from tannery.geometry.topology import same_faces
from tannery.geometry.transforms import nearly_equal
from tannery.model import Array, Json, Piece
from tannery.model.fingerprint import fingerprint
from tannery_maya import (
    bind_pose,
    edits,
    graph,
    hiding,
    hierarchy,
    instances,
    notes,
    placement,
    shaping,
    skins,
    slots,
    stack,
)
from tannery_maya.history import History
from tannery_maya.mesh_reader import read_faces
from tannery_maya.properties import read_properties, write_properties
from tannery_maya.rebuilding import rebuild
from tannery_maya.rest_mesh import read_meshes


def read_piece(node: om.MObject, parent: om.MObject | None) -> Piece:
    transform, joint = placement.read_placement(node, parent)
    piece = Piece(notes.true_name(node), transform=transform, joint=joint, properties=read_properties(node))
    if not (history := History.of(node)):
        return piece
    found, faces = slots.read_slots(node)
    mesh, evaluated = read_meshes(history, notes.read(node).get("mesh", {}), faces)
    settings: Json = {
        "stack": list(map(stack.describe, history.stack)),
        "skin": skins.read_settings(history.skin) if history.skin else {},
    }
    own = {key: value for key, value in settings.items() if value}
    materials = tuple(slot.material() for slot in found)
    return replace(
        piece, mesh=mesh, evaluated=evaluated, materials=materials, host_data={graph.HOST: own} if own else {}
    )


def write_piece(
    node: om.MObject | None, piece: Piece, parent: om.MObject | None, skeleton: om.MObject | None
) -> om.MObject:
    if node is None:
        node = edits.create_below(parent, "transform", piece.name, edits.current_namespace())
    edits.require_own(node)
    old, old_slots = read_piece(node, parent), slots.read_slots(node)[0]
    same_binding = not piece.is_skinned or (
        graph.is_same(hierarchy.skinned_to(node), skeleton) and nearly_equal(old.transform, piece.transform)
    )
    # A change of material or name leaves a rigger's history as it is.
    is_same = same_binding and _mesh_print(old) == _mesh_print(piece)
    if not (is_same and piece.is_skinned):
        placement.write_placement(node, piece, parent, skeleton)
    notes.rename(node, piece.name)
    write_properties(node, piece.properties)
    if piece.mesh:
        with instances.carried_over(node):
            if not is_same:
                with hiding.carried_over(node), shaping.carried_over(node):
                    rebuild(node, piece, skeleton, old.mesh)
            slots.write_slots(node, piece.materials, _visible_slots(node, piece), old_slots)
    return node


def _mesh_print(piece: Piece) -> str:
    return fingerprint([piece.mesh, piece.host_data.get(graph.HOST)])


def _visible_slots(node: om.MObject, piece: Piece) -> Array:
    assert piece.mesh
    shown = read_faces(om.MFnMesh(graph.mesh_path(node)))
    mesh = piece.evaluated if piece.evaluated and same_faces(piece.evaluated, shown) else piece.mesh
    if mesh.face_materials is None:
        return np.zeros(len(shown.face_sizes), np.int32)
    return transfer.carried_faces(mesh.face_materials, mesh, shown)


def delete(nodes: list[om.MObject]) -> None:
    for node in nodes:
        edits.require_own(node)
    nodes = instances.release(nodes)
    doomed, folders = set(map(graph.Handle, nodes)), instances.folders_of(nodes)
    old_slots = [slot for node in nodes for slot in slots.read_slots(node)[0]]
    for other in (other for other in hierarchy.listed(None) if graph.Handle(other) not in doomed):
        history = History.of(other)
        if history and history.skin and hierarchy.handle_of(hierarchy.skinned_to(other)) in doomed:
            history.skin.remove()
        if hierarchy.handle_of(hierarchy.owner_above(other)) in doomed:
            placement.move_below(other, None)
    joints = (
        joint for node in filter(hierarchy.is_skeleton, nodes) for joint in hierarchy.joints_of(node).values()
    )
    poses = list(map(graph.Handle, bind_pose.poses_of(joints)))
    edits.delete(nodes)
    instances.remove_if_empty(folders)
    edits.delete(pose.node for pose in poses if pose.exists and not bind_pose.has_members(pose.node))
    slots.retire(old_slots)
