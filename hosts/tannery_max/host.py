"""The host interface for 3ds Max 2024 and later. A node's handle is its anim handle."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers import Host, Node, NodeInfo
from tannery.dcc_helpers.interface import HiddenFaces, VertexOffsets
from tannery.dcc_helpers.layers import Layer
from tannery.dcc_helpers.placing import Folder, Placement
from tannery.host_kit.threads import call_through
from tannery.host_kit.timeline import Timeline
from tannery.model import Array, Clip, Components, Image, Json, Material, Piece, Skeleton
from tannery_max import (
    bitmaps,
    bridge,
    hiding,
    instances,
    journal,
    main_thread,
    notes,
    pieces,
    placement,
    rest_pose,
    shaping,
    skeletons,
    slots,
    view,
)
from tannery_max.components import select_components
from tannery_max.keys import MaxKeys
from tannery_max.layers import MaxLayers
from tannery_max.limitations import limitations_of
from tannery_max.outline import Outline, node_of

T = TypeVar("T")


class MaxHost:
    name = bridge.HOST
    hidden_channels = frozenset({"loose_edges", "attributes"})

    def __init__(self) -> None:
        bridge.load_scripts()
        # The artist's nodes, while the self-test runs among them.
        self.ignored: frozenset[int] = frozenset()

    @property
    def release(self) -> str:
        return f"3ds Max {rt.maxVersion()[7]}"

    def _scene_nodes(self) -> list[pymxs.Node]:
        nodes = list(rt.objects)
        handles = rt.tanneryHandles(rt.objects)
        return [node for node, handle in zip(nodes, handles, strict=True) if handle not in self.ignored]

    def outline(self) -> Outline:
        return Outline(self._scene_nodes())

    def around(self, handle: Node) -> Outline:
        """As much of the outline as the node needs: a loose prop does not pay for the size of the scene."""
        node = node_of(handle)
        if node.parent is None and not len(node.children):
            alone = Outline([node])
            entry = alone.entry(handle)
            if alone.kind(entry) == "mesh" and not entry.bones and not len(rt.refs.dependentNodes(node)):
                return alone
        return self.outline()

    def _keys(self, node: Node) -> MaxKeys:
        return MaxKeys(self.around(node))

    def nodes(self, *, placed: bool = True) -> dict[Node, NodeInfo]:
        return {node: info for node, info in self.outline().infos().items() if placed or info.placed is None}

    def delete(self, nodes: Collection[Node]) -> None:
        with self.transaction("Delete"):
            outline = self.outline()
            doomed = [member for node in nodes for member in outline.family(outline.entry(node))]
            doomed += outline.instances_of({entry.handle for entry in doomed})
            doomed += instances.emptied_folders(outline, doomed)
            for rig in {id(rig): rig for entry in doomed if (rig := outline.skin_rig(entry))}.values():
                rest_pose.settle(outline, rig)
            placement.delete(list({entry.handle: entry.node for entry in doomed}.values()))

    def dependants(self, node: Node) -> list[Node]:
        outline = self.outline()
        used = outline.family(outline.entry(node))
        users = (handle for entry in used for handle in rt.tanneryHandles(rt.refs.dependentNodes(entry.node)))
        found = dict.fromkeys(outline.stand_in(handle) for handle in users if handle in outline.entries)
        found |= dict.fromkeys(
            entry.handle for entry in outline.instances_of({entry.handle for entry in used})
        )
        return [handle for handle in found if handle != node]

    def selection(self) -> list[Node]:
        outline = self.outline()
        handles = (handle for handle in rt.tanneryHandles(rt.selection) if handle in outline.entries)
        return list(dict.fromkeys(outline.sources.get(each) or outline.stand_in(each) for each in handles))

    def select(self, nodes: Sequence[Node]) -> None:
        view.select([node_of(node) for node in nodes])

    def select_components(self, node: Node, components: Components) -> None:
        select_components(node_of(node), components)

    def set_visible(self, node: Node, visible: bool) -> None:
        outline = self.around(node)
        for entry in outline.family(outline.entry(node)):
            journal.assign(entry.node, "isHidden", not visible)
            if outline.kind(entry) == "mesh":
                journal.assign(entry.node, "renderable", visible)

    def hide_faces(self, node: Node, faces: HiddenFaces | None) -> None:
        hiding.hide_faces(node_of(node), faces.cage if faces else None)

    def offset_vertices(self, node: Node, offsets: VertexOffsets | None) -> None:
        shaping.offset_vertices(node_of(node), offsets)

    def metadata(self) -> dict[Node, Json]:
        outline = self.outline()
        nodes = (entry for handle, entry in outline.entries.items() if outline.stand_in(handle) == handle)
        nodes = (entry for entry in nodes if "placed" not in entry.notes)
        return {
            entry.handle: found for entry in nodes if (found := notes.read_metadata(entry.node)) is not None
        }

    def set_metadata(self, changes: Mapping[Node, Json | None]) -> None:
        with self.transaction("Remember Assets"):
            outline = self.around(next(iter(changes))) if len(changes) == 1 else self.outline()
            for node, content in changes.items():
                notes.write_metadata(node_of(node), content)
                if content:
                    notes.update(node_of(node), placed=None)
                # An exported rest pose has to outlast the Skin that it was read from.
                if content and node in outline.rigs:
                    rest_pose.settle(outline, outline.rig(node))

    @contextmanager
    def transaction(self, label: str) -> Iterator[None]:
        try:
            with journal.transaction(label):
                yield
        finally:
            rt.redrawViews()

    @contextmanager
    def one_step(self, label: str) -> Iterator[None]:
        rt.theHold.SuperBegin()
        try:
            yield
        finally:
            rt.theHold.SuperAccept(label)

    def read_piece(self, node: Node, parent: Node | None) -> Piece:
        outline = self.around(node)
        return pieces.read_piece(outline, outline.entry(node), parent)

    def write_piece(
        self, node: Node | None, piece: Piece, parent: Node | None, skeleton: Node | None
    ) -> Node:
        outline = self.outline()
        entry = None if node is None else outline.entry(node)
        rig = None if skeleton is None else outline.rig(skeleton)
        return pieces.write_piece(outline, entry, piece, parent, rig)

    def read_skeleton(self, node: Node) -> Skeleton:
        outline = self.outline()
        return skeletons.read_skeleton(outline, outline.rig(node))

    def write_skeleton(self, node: Node | None, skeleton: Skeleton) -> Node:
        return skeletons.write_skeleton(self.outline, node, skeleton)

    def limitations(self, node: Node) -> list[str]:
        outline = self.around(node)
        return limitations_of(outline, outline.entry(node))

    def read_clips(self, node: Node, parent: Node | None) -> list[Clip]:
        return Timeline(self._keys(node)).read_clips(node, parent)

    def write_clips(self, node: Node, clips: Sequence[Clip], remove: Collection[str] = ()) -> None:
        Timeline(self._keys(node)).write_clips(node, clips, remove)

    def play_clip(self, node: Node, name: str) -> None:
        Timeline(self._keys(node)).play_clip(node, name)

    def read_played(self, node: Node) -> Clip | None:
        return MaxLayers(self._keys(node)).read_played(node)

    def read_layer(self, node: Node, name: str | None) -> Layer | None:
        return MaxLayers(self._keys(node)).read_layer(node, name)

    def write_layer_curves(self, node: Node, name: str, values: Mapping[Hashable, Array]) -> None:
        MaxLayers(self._keys(node)).write_layer_curves(node, name, values)

    def write_layer_motion(self, node: Node, name: str, result: Clip) -> None:
        MaxLayers(self._keys(node)).write_layer_motion(node, name, result)

    def add_layered_clip(self, node: Node, base: Clip, result: Clip) -> None:
        MaxLayers(self._keys(node)).add_layered_clip(node, base, result)

    def read_materials(self, node: Node) -> tuple[Material | None, ...]:
        return slots.read_materials(node_of(node))

    def preview_materials(self, node: Node, materials: Sequence[Material | None]) -> None:
        slots.preview_materials(node_of(node), materials)

    def link_images(self, node: Node, files: Mapping[Image, Path]) -> bool:
        with self.transaction("Link Images"):
            return slots.link_images(node_of(node), files)

    def convert_image(self, image: Image, is_color: bool) -> bytes:
        return bitmaps.convert_image(image, is_color)

    def place(self, placements: Sequence[Placement]) -> list[Node]:
        return [*instances.place(placements, instances.Folders(self.outline()))]

    def relink(self, nodes: Collection[Node], source: Node) -> None:
        instances.follow(list(map(self.outline().entry, nodes)), node_of(source))

    def put_away(self, nodes: Collection[Node], folder: Folder) -> None:
        outline = self.outline()
        instances.put_away(map(outline.entry, nodes), instances.Folders(outline).helper(folder))

    def call_in_main_thread(self, function: Callable[[], T]) -> T:
        return call_through(main_thread.defer, function)

    def defer(self, function: Callable[[], object]) -> None:
        main_thread.defer(function)


def create_host() -> Host:
    return MaxHost()
