"""An artist's actions for the conformance suite. They convert axes by themselves, to check the adapter's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import bmesh
import numpy as np
from mathutils import Matrix, Vector

from tannery.dcc_helpers import Artist, Node
from tannery.model import Array
from tannery_blender import rna
from tannery_blender.host import BlenderHost
from tannery_blender.journal import data_blocks, leave_modes, view_state


class BlenderArtist:
    def __init__(self, host: BlenderHost) -> None:
        self._object = host.object
        self._handle = host.handle

    @contextmanager
    def empty_scene(self, metres_per_unit: float) -> Iterator[None]:
        known = {block.session_uid for block in data_blocks()}
        restore_view, window, before = view_state(), rna.context.window, rna.context.scene
        leave_modes()
        scene = rna.data.scenes.new("Tannery self-test")
        scene.unit_settings.scale_length = metres_per_unit
        window.scene = scene
        try:
            yield
        finally:
            leave_modes()
            window.scene = before
            rna.data.batch_remove(
                [scene, *(block for block in data_blocks() if block.session_uid not in known)]
            )
            restore_view()

    def rename(self, node: Node, name: str) -> None:
        self._object(node).name = name

    def rename_joint(self, skeleton: Node, joint: str, name: str) -> None:
        self._object(skeleton).data.bones[joint].name = name

    def duplicate(self, node: Node) -> Node:
        self._activate(node)
        rna.ops.object.duplicate()
        return self._handle(rna.context.view_layer.objects.active)

    def move_vertex(
        self, node: Node, vertex: int, offset: Array, stay_in_component_mode: bool = False
    ) -> None:
        obj = self._activate(node)
        rna.ops.object.mode_set(mode="EDIT")
        editable: Any = bmesh.from_edit_mesh(obj.data)
        editable.verts.ensure_lookup_table()
        editable.verts[vertex].co += (
            Vector((offset[0], -offset[2], offset[1])) / rna.context.scene.unit_settings.scale_length
        )
        bmesh.update_edit_mesh(obj.data)
        if not stay_in_component_mode:
            leave_modes()

    def add_modifier(self, node: Node, kind: Literal["mirror", "subdivision"]) -> None:
        modifiers = self._object(node).modifiers
        added = modifiers.new(kind.title(), {"mirror": "MIRROR", "subdivision": "SUBSURF"}[kind])
        if kind == "mirror":
            modifiers.move(modifiers.find(added.name), 0)

    def bake(self, node: Node) -> None:
        self._activate(node)
        rna.ops.object.convert(target="MESH")

    def add_constraint(self, node: Node) -> None:
        self._object(node).constraints.new("LIMIT_DISTANCE")

    def turn_joint(self, skeleton: Node, joint: str, radians: float) -> None:
        self._object(skeleton).pose.bones[joint].matrix_basis = Matrix.Rotation(radians, 4, "X")

    def set_time(self, seconds: float) -> None:
        scene = rna.context.scene
        frame, rest = divmod(seconds * scene.render.fps, 1)
        scene.frame_set(int(frame), subframe=rest)

    def visible_points(self, node: Node) -> Array:
        shown = self._object(node).evaluated_get(rna.context.evaluated_depsgraph_get())
        matrix = np.array(shown.matrix_world)
        x, y, z = (
            rna.get_array(shown.data.vertices, "co", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        ).T
        points: Array = np.stack([x, z, -y], axis=1) * rna.context.scene.unit_settings.scale_length
        return points

    def is_visible(self, node: Node) -> bool:
        return bool(self._object(node).visible_get())

    def hidden_faces(self, node: Node) -> list[int]:
        """Those whose numbers do not come out of the modifiers."""
        obj = self._object(node)
        numbers = np.arange(len(obj.data.polygons))
        rna.set_array(obj.data.attributes.new("number", "INT", "FACE").data, "value", numbers, np.int32)
        obj.data.update_tag()
        shown = obj.evaluated_get(rna.context.evaluated_depsgraph_get()).data.attributes.get("number")
        hidden = np.setdiff1d(numbers, rna.get_array(shown.data, "value", np.int32) if shown else [])
        obj.data.attributes.remove(obj.data.attributes["number"])
        return [int(face) for face in hidden]

    def visible_color(self, node: Node, slot: int) -> Array:
        nodes = self._object(node).material_slots[slot].material.node_tree.nodes
        surface = next(found for found in nodes if found.type == "BSDF_PRINCIPLED")
        socket = surface.inputs["Base Color"]
        if socket.is_linked and socket.links[0].from_node.type == "GROUP":
            socket = socket.links[0].from_node.inputs["DiffuseColor1"]
        return np.array(socket.default_value[:3])

    def selected_vertices(self, node: Node) -> list[int]:
        editable: Any = bmesh.from_edit_mesh(self._object(node).data)
        return [vertex.index for vertex in editable.verts if vertex.select]

    def _activate(self, node: Node) -> Any:
        leave_modes()
        obj, objects = self._object(node), rna.context.view_layer.objects
        rna.context.view_layer.update()
        for other in objects:
            other.select_set(other == obj)
        objects.active = obj
        return obj


def create_artist(host: BlenderHost) -> Artist:
    return BlenderArtist(host)
