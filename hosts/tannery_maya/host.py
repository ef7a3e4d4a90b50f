"""The host interface for Maya 2024 and later."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

import maya.utils
from maya.api import OpenMaya as om

from maya import cmds
from tannery.dcc_helpers import Host, Node, NodeInfo, headless
from tannery.dcc_helpers.interface import HiddenFaces, VertexOffsets
from tannery.dcc_helpers.layers import Layer
from tannery.dcc_helpers.placing import Folder, Placement
from tannery.host_kit.threads import call_through
from tannery.host_kit.timeline import Timeline
from tannery.model import Array, Clip, Components, Image, Json, Material, Piece, Skeleton
from tannery_maya import (
    channels,
    edits,
    graph,
    hiding,
    hierarchy,
    instances,
    journal,
    notes,
    pieces,
    rest_pose,
    shaders,
    shaping,
    slots,
)
from tannery_maya.graph import Handle, node_of, optional_node
from tannery_maya.keys import MayaKeys
from tannery_maya.layers import MayaLayers
from tannery_maya.limitations import limitations_of
from tannery_maya.sharing import Sharing
from tannery_maya.skeleton_writer import write_skeleton

T = TypeVar("T")
# Values of a joint's `drawStyle`.
_BONE, _NOTHING = 0, 2


class MayaHost:
    name = graph.HOST
    hidden_channels = frozenset({"seams", "loose_edges", "attributes", "groups"})

    def __init__(self) -> None:
        # The one namespace that counts as the scene, during the self-test.
        self.scope: str | None = None
        self._timeline = Timeline(MayaKeys())
        self._layers = MayaLayers(self._timeline)

    @property
    def release(self) -> str:
        return f"Maya {cmds.about(version=True)}"

    def nodes(self, *, placed: bool = True) -> dict[Node, NodeInfo]:
        listed = (node for node in hierarchy.listed(self.scope) if placed or "placed" not in notes.read(node))
        sharing = Sharing()
        return {Handle(node): hierarchy.info_of(node, sharing) for node in listed}

    @journal.transaction()
    def delete(self, nodes: Collection[Node]) -> None:
        pieces.delete(list(map(node_of, nodes)))

    def dependants(self, node: Node) -> list[Node]:
        return list(map(Handle, hierarchy.dependants(node_of(node))))

    def selection(self) -> list[Node]:
        """In a component mode with nothing picked, the meshes that are open."""
        chosen = om.MGlobal.getActiveSelectionList()
        chosen = chosen if chosen.length() else om.MGlobal.getHiliteList()
        indices = (
            index for index in range(chosen.length()) if chosen.getDependNode(index).hasFn(om.MFn.kDagNode)
        )
        sharing = Sharing()
        owners = (_stand_in(hierarchy.owner_of(_selected(chosen, index)), sharing) for index in indices)
        listed = set(map(Handle, hierarchy.listed(self.scope)))
        return [node for node in dict.fromkeys(map(hierarchy.handle_of, owners)) if node in listed]

    def select(self, nodes: Sequence[Node]) -> None:
        chosen = om.MSelectionList()
        for node in nodes:
            chosen.add(om.MDagPath.getAPathTo(node_of(node)))
        om.MGlobal.setActiveSelectionList(chosen)

    def select_components(self, node: Node, components: Components) -> None:
        path = graph.mesh_path(node_of(node))
        if path is None:
            return
        if not path.isVisible():
            self.set_visible(node, True)
        mesh, by_face = om.MFnMesh(path), components.kind == "face"
        indices = components.indices[components.indices < (mesh.numPolygons if by_face else mesh.numVertices)]
        kind = om.MFn.kMeshPolygonComponent if by_face else om.MFn.kMeshVertComponent
        om.MGlobal.setActiveSelectionList(om.MSelectionList().add((path, graph.component(kind, indices))))

    @journal.transaction()
    def set_visible(self, node: Node, visible: bool) -> None:
        # Hiding the transform would hide its children, which a rigid mesh's LODs are.
        owner = node_of(node)
        # But hiding a shape would hide its instances.
        is_shared = "placed" in notes.read(owner) or Sharing().instances_of(owner)
        shapes = [] if is_shared else graph.visible_shapes(owner, om.MFn.kShape)
        for member in [*shapes, *([owner] if visible or is_shared else [])]:
            edits.set_numbers(graph.plug(member, "visibility"), [visible])
        for joint in hierarchy.joints_of(owner).values() if hierarchy.is_skeleton(owner) else ():
            edits.set_numbers(graph.plug(joint, "drawStyle"), [_BONE if visible else _NOTHING])

    @journal.transaction()
    def hide_faces(self, node: Node, faces: HiddenFaces | None) -> None:
        hiding.hide_faces(node_of(node), faces.final if faces else None)

    @journal.transaction()
    def offset_vertices(self, node: Node, offsets: VertexOffsets | None) -> None:
        shaping.offset_vertices(node_of(node), offsets)

    def metadata(self) -> dict[Node, Json]:
        listed = hierarchy.listed(self.scope)
        return {Handle(node): data for node in listed if (data := notes.read_metadata(node)) is not None}

    @journal.transaction()
    def set_metadata(self, changes: Mapping[Node, Json | None]) -> None:
        for node, data in changes.items():
            notes.write_metadata(owner := node_of(node), data)
            if data is not None:
                notes.write(owner, placed=None)
            if data is not None and hierarchy.is_skeleton(owner):
                rest_pose.remember(owner)
            if data is not None and not hierarchy.is_joint(owner):
                # Keys that come later are then no edit of where it rests.
                channels.note_rest(owner, channels.at_rest(owner))

    def transaction(self, label: str) -> AbstractContextManager[None]:
        return journal.transaction(label)

    def one_step(self, label: str) -> AbstractContextManager[None]:
        return journal.chunk(label)

    def read_piece(self, node: Node, parent: Node | None) -> Piece:
        return pieces.read_piece(node_of(node), optional_node(parent))

    @journal.transaction()
    def write_piece(
        self, node: Node | None, piece: Piece, parent: Node | None, skeleton: Node | None
    ) -> Node:
        return Handle(
            pieces.write_piece(optional_node(node), piece, optional_node(parent), optional_node(skeleton))
        )

    def read_skeleton(self, node: Node) -> Skeleton:
        return rest_pose.read_skeleton(node_of(node))

    @journal.transaction()
    def write_skeleton(self, node: Node | None, skeleton: Skeleton) -> Node:
        return Handle(write_skeleton(optional_node(node), skeleton))

    def limitations(self, node: Node) -> list[str]:
        return limitations_of(node_of(node))

    def read_clips(self, node: Node, parent: Node | None) -> list[Clip]:
        return self._timeline.read_clips(node, parent)

    @journal.transaction()
    def write_clips(self, node: Node, clips: Sequence[Clip], remove: Collection[str] = ()) -> None:
        self._timeline.write_clips(node, clips, remove)

    @journal.transaction()
    def play_clip(self, node: Node, name: str) -> None:
        self._timeline.play_clip(node, name)

    def read_played(self, node: Node) -> Clip | None:
        return self._layers.read_played(node)

    def read_layer(self, node: Node, name: str | None) -> Layer | None:
        return self._layers.read_layer(node, name)

    @journal.transaction()
    def write_layer_curves(self, node: Node, name: str, values: Mapping[Hashable, Array]) -> None:
        self._layers.write_layer_curves(node, name, values)

    @journal.transaction()
    def write_layer_motion(self, node: Node, name: str, result: Clip) -> None:
        self._layers.write_layer_motion(node, name, result)

    @journal.transaction()
    def add_layered_clip(self, node: Node, base: Clip, result: Clip) -> None:
        self._layers.add_layered_clip(node, base, result)

    def read_materials(self, node: Node) -> tuple[Material | None, ...]:
        return tuple(slot.material() for slot in slots.read_slots(node_of(node))[0])

    @journal.transaction()
    def preview_materials(self, node: Node, materials: Sequence[Material | None]) -> None:
        slots.preview(node_of(node), materials)

    @journal.transaction()
    def link_images(self, node: Node, files: Mapping[Image, Path]) -> bool:
        found = (slot.shader for slot in slots.read_slots(node_of(node))[0] if slot.shader is not None)
        return sum(shaders.link_images(shader, files) for shader in found) > 0

    def convert_image(self, image: Image, is_color: bool) -> bytes:
        """By the worker's Blender, so that a texture gives the same PNG whichever host exports it."""
        return headless.convert_image(image, is_color)

    @journal.transaction()
    def place(self, placements: Sequence[Placement]) -> list[Node]:
        return list(map(Handle, instances.place(placements, instances.Folders(self.scope))))

    @journal.transaction()
    def relink(self, nodes: Collection[Node], source: Node) -> None:
        instances.relink(list(map(node_of, nodes)), node_of(source))

    @journal.transaction()
    def put_away(self, nodes: Collection[Node], folder: Folder) -> None:
        instances.put_away(map(node_of, nodes), instances.Folders(self.scope).group(folder))

    def call_in_main_thread(self, function: Callable[[], T]) -> T:
        return call_through(maya.utils.executeInMainThreadWithResult, function)

    def defer(self, function: Callable[[], object]) -> None:
        maya.utils.executeDeferred(function)


def _stand_in(node: om.MObject | None, sharing: Sharing) -> om.MObject | None:
    source = None if node is None else sharing.source_of(node)
    return node if source is None else source


def _selected(chosen: om.MSelectionList, index: int) -> om.MObject:
    """Through its path, which tells instances apart. A selected attribute has none."""
    try:
        node: om.MObject = chosen.getDagPath(index).transform()
    except TypeError:
        node = chosen.getDependNode(index)
    return node


def create_host() -> Host:
    return MayaHost()
