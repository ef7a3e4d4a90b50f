"""A mesh or a group as a whole. An update touches only the parts that differ, so the artist's stack stays."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.geometry import transforms
from tannery.model import Array, Json, Mesh, Piece
from tannery.model.fingerprint import fingerprint
from tannery_max import (
    bridge,
    hiding,
    instances,
    journal,
    mesh_reader,
    mesh_writer,
    notes,
    placement,
    rest_pose,
    shaping,
    skin,
    slots,
    user_properties,
    view,
)
from tannery_max.bridge import HOST
from tannery_max.offsets import object_offset
from tannery_max.outline import Entry, Outline, Rig, node_of
from tannery_max.rest_pose import Rest
from tannery_max.stack import Stack, add_described


def read_piece(outline: Outline, entry: Entry, parent: Node | None) -> Piece:
    transform, joint = placement.read_transform(outline, entry, parent)
    properties, host_data = user_properties.read(entry.node), entry.notes.get("hostData", {})
    piece = Piece(entry.name, transform=transform, joint=joint, properties=properties, host_data=host_data)
    if outline.kind(entry) != "mesh":
        return piece
    rig = outline.skin_rig(entry)
    names = rig.names if rig else {}
    cage, evaluated = mesh_reader.read_meshes(
        entry.node, (lambda bone: names.get(rt.getHandleByAnim(bone), bone.name)) if rig else None
    )
    described = Stack(entry.node).describe()
    own = {HOST: {"modifiers": described}} if described else {}
    materials = slots.read_materials(entry.node)
    return replace(piece, mesh=cage, evaluated=evaluated, materials=materials, host_data=host_data | own)


def write_piece(
    outline: Outline,
    entry: Entry | None,
    piece: Piece,
    parent: Node | None,
    rig: Rig | None,
) -> int:
    old = read_piece(outline, entry, parent) if entry else Piece("")
    node = entry.node if entry else journal.created(_new_node(piece))
    mesh = piece.mesh and mesh_writer.with_known_joints(piece.mesh, rig.joints if rig else ())
    # The Skin that is about to go may be all that tells the rest pose.
    rests = rest_pose.settle(outline, rig) if rig and mesh and mesh.skin else {}
    holder = rests[rig.holder.handle].world if rests and rig and rig.holder else np.eye(4)
    above = None if rests else _parent_node(piece, parent, rig)
    moved = not entry or not _stays(outline, entry, old, piece, above) or bool(rests) != old.is_skinned
    journal.assign(node, "name", piece.name)
    with view.preserved():
        if moved:
            placement.place(node, above, holder @ piece.transform)
        if mesh:
            rebinds = bool(rests) and (moved or bool(entry and outline.skin_rig(entry) is not rig))
            rebuilt = _write_geometry(node, old.mesh, mesh, rebinds, rig, rests, holder @ piece.transform)
            _write_modifiers(node, piece.host_data.get(HOST, {}).get("modifiers", []))
            others = [other.node for other in outline.entries.values() if other.is_mesh]
            slots.write_materials(node, piece.materials, others, renumbered=rebuilt)
            # The update has made it unique.
            instances.follow(outline.instances_of([entry.handle] if entry else []), node)
    user_properties.write(node, piece.properties)
    notes.update(
        node, hostData={host: data for host, data in piece.host_data.items() if host != HOST} or None
    )
    return rt.getHandleByAnim(node)


def _new_node(piece: Piece) -> pymxs.Node:
    if piece.mesh:
        return rt.Editable_mesh()
    node = rt.Point(size=0.1 / bridge.space().unit)
    notes.update(node, role="group")
    return node


def _parent_node(piece: Piece, parent: Node | None, rig: Rig | None) -> pymxs.Node | None:
    if parent is not None:
        return node_of(parent)
    above = rig.joints.get(piece.joint, rig.holder) if rig and piece.joint else None
    return above.node if above else None


def _stays(outline: Outline, entry: Entry, old: Piece, piece: Piece, above: pymxs.Node | None) -> bool:
    """The artist's own groups and links stay, unless the piece has moved."""
    present = outline.parent(entry)
    is_group = present and (present.is_group_head or "folder" in present.notes)
    is_arranged = present and (is_group or present.handle in outline.rigs or old.is_skinned)
    fits = entry.node.parent == above or (is_arranged and (above is None or bool(piece.joint)))
    return bool(fits) and old.joint == piece.joint and transforms.nearly_equal(old.transform, piece.transform)


def _make_editable(node: pymxs.Node) -> None:
    if bridge.class_name(node.baseObject) == "xrefobject":
        cause = f"'{node.name}' is an XRef object, so it cannot be changed in this scene"
        raise TanneryError(cause, fix="Merge it into the scene, or change it in its own file.")
    with view.unrecorded():
        view.select([])
    if rt.InstanceMgr.CanMakeObjectsUnique(rt.Array(node)):
        rt.InstanceMgr.MakeObjectsUnique(rt.Array(node), rt.Name("individual"))


def _write_geometry(
    node: pymxs.Node,
    old: Mesh | None,
    mesh: Mesh,
    rebinds: bool,
    rig: Rig | None,
    rests: dict[int, Rest],
    world: Array,
) -> bool:
    """Whether the polygons were built anew."""
    same_shape = old and fingerprint(replace(old, skin=None)) == fingerprint(replace(mesh, skin=None))
    if old and same_shape and not rebinds and fingerprint(old.skin) == fingerprint(mesh.skin):
        return False
    _make_editable(node)
    stack = Stack(node)
    under = len(stack.modifiers) - stack.cut
    is_plain = transforms.is_identity(object_offset(node)) and "split" not in notes.read(node)
    only_skin = same_shape and is_plain and stack.skin_place == stack.cut - 1
    if only_skin and stack.skin is not None:
        rt.deleteModifier(node, stack.skin)
    else:
        with hiding.carried_over(node), shaping.carried_over(node):
            mesh = mesh_writer.write_mesh(node, mesh)
    if rig and mesh.skin:
        bones = [(rig.joints[name].node, rests[rig.joints[name].handle].world) for name in mesh.skin.names]
        skin.add_skin(node, mesh.skin, mesh.vertex_count, bones, world, under)
    return not only_skin


def _write_modifiers(node: pymxs.Node, described: list[Json]) -> None:
    if Stack(node).describe() != described:
        _make_editable(node)
        for modifier in Stack(node).rebuilt():
            rt.deleteModifier(node, modifier)
        add_described(node, described)
