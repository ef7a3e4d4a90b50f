"""Faces that are only hidden: a private attribute marks them, and a last modifier leaves them out.

Blender's own hidden faces count in Edit Mode alone, and a Mask modifier would need a vertex group.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tannery.dcc_helpers.interface import DELETED_BY_HIDING
from tannery.model import Array
from tannery.project.notifications import notify
from tannery_blender import rna
from tannery_blender.attributes import read_layer, write_layer
from tannery_blender.journal import Journal, is_retired, leave_modes
from tannery_blender.mesh_reader import current_mesh

NAME = "Hidden by Tannery"
_LAYER = ".tannery_hidden"
_TAKEN = ".tannery_taken"  # on the modifier's result, so on the mesh itself only once that is applied
_MARK = f"{rna.PRIVATE}hides"


def is_hider(modifier: Any) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and _MARK in modifier.node_group)


def own_modifiers(obj: Any) -> list[Any]:
    """The artist's."""
    return [modifier for modifier in obj.modifiers if not is_hider(modifier)]


def hide_faces(obj: Any, faces: Array | None, journal: Journal) -> None:
    hiders = list(filter(is_hider, obj.modifiers))
    if faces is None and not hiders:
        return
    if obj.library or obj.data.library:
        if faces is not None:
            notify("warning", f"'{obj.name}' is linked from another scene, so it is not paired here.")
        return
    if faces is not None:
        with current_mesh(obj) as mesh:
            if hiders and np.array_equal(_marked(mesh), faces):
                return
    if obj.mode != "OBJECT":
        leave_modes()
    journal.touch(obj)
    uid, before = obj.data.session_uid, _marked(obj.data)
    journal.on_failure(lambda: _mark(next(old for old in rna.data.meshes if old.session_uid == uid), before))
    if faces is None:
        for modifier in hiders:
            obj.modifiers.remove(modifier)
        # A linked duplicate shares the marks.
        users = (user for user in rna.data.objects if user.data == obj.data and not is_retired(user))
        if not any(is_hider(modifier) for user in users for modifier in user.modifiers):
            _mark(obj.data, None)
        return
    _mark(obj.data, faces)
    if not hiders:
        active = obj.modifiers.active
        modifier = obj.modifiers.new(NAME, "NODES")
        modifier.node_group = next((tree for tree in rna.data.node_groups if _MARK in tree), None) or _tree()
        # In Edit Mode the artist sees all that an export writes.
        modifier.show_in_editmode = modifier.show_expanded = False
        modifier.use_pin_to_last = True
        obj.modifiers.active = active


def hiding_limitations(obj: Any) -> list[str]:
    """Apply, Convert to Mesh and Visual Geometry to Mesh all turn hiding into deleting."""
    if _TAKEN not in obj.data.attributes:
        return []
    with current_mesh(obj) as mesh:
        if not read_layer(mesh.attributes[_TAKEN]).any():
            return []
    return [DELETED_BY_HIDING]


def _marked(mesh: Any) -> Any:
    layer = mesh.attributes.get(_LAYER)
    return None if layer is None else read_layer(layer)[:, 0]


def _mark(mesh: Any, faces: Array | None) -> None:
    if faces is not None:
        write_layer(mesh, _LAYER, "BOOLEAN", "face", faces)
    elif _LAYER in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[_LAYER])
    mesh.update_tag()


def _tree() -> Any:
    tree = rna.data.node_groups.new(f".{NAME}", "GeometryNodeTree")
    tree[_MARK] = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = (
        "NodeGroupInput",
        "GeometryNodeInputNamedAttribute",
        "GeometryNodeDeleteGeometry",
        "GeometryNodeAttributeStatistic",
        "GeometryNodeStoreNamedAttribute",
        "NodeGroupOutput",
    )
    source, marks, delete, count, stamp, result = map(tree.nodes.new, kinds)
    marks.data_type, marks.inputs["Name"].default_value, delete.domain = "BOOLEAN", _LAYER, "FACE"
    stamp.data_type, stamp.inputs["Name"].default_value, count.domain = "BOOLEAN", _TAKEN, "FACE"
    for node, flags in ((delete, "Selection"), (count, "Attribute")):
        tree.links.new(source.outputs[0], node.inputs["Geometry"])
        tree.links.new(marks.outputs["Attribute"], node.inputs[flags])
    tree.links.new(delete.outputs[0], stamp.inputs["Geometry"])
    tree.links.new(count.outputs["Max"], stamp.inputs["Value"])
    tree.links.new(stamp.outputs[0], result.inputs[0])
    return tree


@contextmanager
def everything_whole() -> Iterator[None]:
    """Hiding would reach an export through another object, such as the body that a shirt is wrapped to."""
    hiders = [
        modifier
        for obj in rna.data.objects
        for modifier in obj.modifiers
        if is_hider(modifier) and modifier.show_viewport
    ]
    for modifier in hiders:
        modifier.show_viewport = False
    try:
        yield
    finally:
        for modifier in hiders:
            modifier.show_viewport = True
