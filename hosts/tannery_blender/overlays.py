"""Modifiers that are only for display. Each is a node group that reads a private attribute of the mesh."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from tannery.model import Array
from tannery.project.notifications import notify
from tannery_blender import rna
from tannery_blender.attributes import read_layer, write_layer
from tannery_blender.journal import Journal, is_retired, leave_modes
from tannery_blender.mesh_reader import current_mesh

HIDES, SHAPES = f"{rna.PRIVATE}hides", f"{rna.PRIVATE}shapes"


@dataclass(frozen=True)
class Overlay:
    name: str
    mark: str  # on its node group
    layer: str
    data_type: str
    domain: str
    stamp: str  # an attribute of the modifier's result, so of the mesh itself only once that is applied
    undone: str  # what a mesh is not, without it
    # Adds the nodes between the mesh and its attribute, and gives the new mesh and the stamp's value.
    work: Callable[[Any, Any, Any], tuple[Any, Any]]

    def modifiers(self, obj: Any) -> list[Any]:
        return [modifier for modifier in obj.modifiers if _has_mark(modifier, self.mark)]

    def show(self, obj: Any, values: Array | None, journal: Journal) -> Any:
        """`values` are (N, width). Returns the modifier, if it is new."""
        present = self.modifiers(obj)
        if values is None and not present:
            return None
        if obj.library or obj.data.library:
            if values is not None:
                notify(
                    "warning", f"'{obj.name}' is linked from another scene, so it is not {self.undone} here."
                )
            return None
        if values is not None and present:
            with current_mesh(obj) as mesh:
                if np.array_equal(self._read(mesh), values):
                    return None
        if obj.mode != "OBJECT" or obj.data.is_editmode:
            leave_modes()
        uid, before = obj.data.session_uid, self._read(obj.data)
        if values is None or not present:
            journal.touch(obj)
        journal.on_failure(
            lambda: self._write(next(old for old in rna.data.meshes if old.session_uid == uid), before)
        )
        if values is not None:
            self._write(obj.data, values)
            return None if present else self._add(obj)
        for modifier in present:
            obj.modifiers.remove(modifier)
        # A linked duplicate shares the attribute.
        users = (user for user in rna.data.objects if user.data == obj.data and not is_retired(user))
        if not any(map(self.modifiers, users)):
            self._write(obj.data, None)
        return None

    def was_applied(self, obj: Any) -> bool:
        """By Apply, Convert to Mesh or Visual Geometry to Mesh."""
        if self.stamp not in obj.data.attributes:
            return False
        with current_mesh(obj) as mesh:
            return bool(read_layer(mesh.attributes[self.stamp]).any())

    def _read(self, mesh: Any) -> Any:
        layer = mesh.attributes.get(self.layer)
        return None if layer is None else read_layer(layer)

    def _write(self, mesh: Any, values: Array | None) -> None:
        if values is not None:
            write_layer(mesh, self.layer, self.data_type, self.domain, values)
        elif self.layer in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[self.layer])
        mesh.update_tag()

    def _add(self, obj: Any) -> Any:
        active = obj.modifiers.active
        modifier = obj.modifiers.new(self.name, "NODES")
        modifier.node_group = (
            next((tree for tree in rna.data.node_groups if self.mark in tree), None) or self._tree()
        )
        # In Edit Mode the artist sees just what an export writes.
        modifier.show_in_editmode = modifier.show_expanded = False
        obj.modifiers.active = active
        return modifier

    def _tree(self) -> Any:
        tree = rna.data.node_groups.new(f".{self.name}", "GeometryNodeTree")
        tree[self.mark] = True
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        kinds = (
            "NodeGroupInput",
            "GeometryNodeInputNamedAttribute",
            "GeometryNodeStoreNamedAttribute",
            "NodeGroupOutput",
        )
        source, values, stamp, result = map(tree.nodes.new, kinds)
        values.data_type, values.inputs["Name"].default_value = self.data_type, self.layer
        stamp.data_type, stamp.inputs["Name"].default_value = "BOOLEAN", self.stamp
        geometry, has_worked = self.work(tree, source.outputs[0], values.outputs["Attribute"])
        tree.links.new(geometry, stamp.inputs["Geometry"])
        tree.links.new(has_worked, stamp.inputs["Value"])
        tree.links.new(stamp.outputs[0], result.inputs[0])
        return tree


def _has_mark(modifier: Any, mark: str) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and mark in modifier.node_group)


def is_overlay(modifier: Any) -> bool:
    return _has_mark(modifier, HIDES) or _has_mark(modifier, SHAPES)


def own_modifiers(obj: Any) -> list[Any]:
    """The artist's."""
    return [modifier for modifier in obj.modifiers if not is_overlay(modifier)]


@contextmanager
def all_switched_off() -> Iterator[None]:
    """One would reach an export through another object, such as the body that a shirt is wrapped to."""
    shown = [
        modifier
        for obj in rna.data.objects
        for modifier in obj.modifiers
        if is_overlay(modifier) and modifier.show_viewport
    ]
    for modifier in shown:
        modifier.show_viewport = False
    try:
        yield
    finally:
        for modifier in shown:
            modifier.show_viewport = True
