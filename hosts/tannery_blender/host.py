"""The host interface for Blender 4.2 and later."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from tannery.dcc_helpers import Host, Node, NodeInfo
from tannery.dcc_helpers.interface import HiddenFaces, VertexOffsets
from tannery.dcc_helpers.layers import Layer
from tannery.dcc_helpers.placing import Folder, Helper, Placement
from tannery.errors import TanneryError
from tannery.geometry.topology import corner_faces
from tannery.host_kit.threads import call_through
from tannery.model import Array, Clip, Components, Image, Json, Material, Piece, Skeleton
from tannery_blender import (
    armatures,
    changes,
    clip_reader,
    clip_writer,
    hiding,
    images,
    instances,
    layers,
    main_thread,
    metadata,
    modifiers,
    pieces,
    placement,
    previews,
    rna,
    shaping,
    undo,
    weights,
)
from tannery_blender.calls import in_window, with_a_window
from tannery_blender.journal import Journal, leave_modes
from tannery_blender.limitations import limitations_of
from tannery_blender.space import HOST, Space

T = TypeVar("T")

_KINDS: dict[str, Literal["mesh", "group", "skeleton"]] = {
    "MESH": "mesh",
    "EMPTY": "group",
    "ARMATURE": "skeleton",
}


@dataclass(frozen=True)
class Handle:
    """Not the object itself, which undo invalidates. The name only makes finding it quick."""

    uid: int
    name: str = field(compare=False)


# The first two are called for every object, and the others from other threads.
@with_a_window(but_not=("handle", "object", "call_in_main_thread", "defer"))
class BlenderHost:
    name = HOST
    hidden_channels: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self._journal = Journal()
        self.release = "Blender " + ".".join(map(str, rna.RELEASE))
        main_thread.listen()

    def handle(self, obj: Any) -> Node:
        return Handle(self._journal.id_of(obj), obj.name) if obj else None

    def object(self, node: Node) -> Any:
        if not isinstance(node, Handle):
            return None
        for candidates in ([rna.data.objects.get(node.name)], rna.data.objects):
            for obj in candidates:
                if obj and self._journal.id_of(obj) == node.uid:
                    return obj
        raise TanneryError(f"'{node.name}' is no longer in the scene")

    def _objects(self, nodes: Iterable[Node]) -> list[Any]:
        """In one pass, since Blender finds an object by going through them all."""
        by_id = {self._journal.id_of(obj): obj for obj in rna.data.objects}
        return [(isinstance(node, Handle) and by_id.get(node.uid)) or self.object(node) for node in nodes]

    def nodes(self, *, placed: bool = True) -> dict[Node, NodeInfo]:
        folders = _folders(rna.context.scene.collection, ())
        found, sources = {}, instances.sources() if placed else {}
        for obj in rna.context.scene.objects if placed else instances.unmarked():
            if instances.is_placed(obj, sources):
                found[self.handle(obj)] = NodeInfo(
                    rna.true_name(obj),
                    "other",
                    self.handle(obj.parent),
                    folder=folders.get(obj, ()),
                    placed=instances.key_of(obj),
                    source=self.handle(sources.get(obj)),
                )
                continue
            armature = placement.armature_of(obj)
            attached = obj.type != "ARMATURE" and placement.attached_ancestor(obj)
            skeleton = armature or (attached and attached.parent)
            found[self.handle(obj)] = NodeInfo(
                rna.true_name(obj),
                _KINDS.get(obj.type, "other"),
                self.handle(obj.parent),
                self.handle(skeleton),
                bool(armature),
                folders.get(obj, ()),
                instances.key_of(obj),
            )
        return found

    def delete(self, nodes: Collection[Node]) -> None:
        leave_modes()
        doomed, sources = dict.fromkeys(self._objects(nodes)), instances.sources()
        doomed |= dict.fromkeys(obj for obj, source in sources.items() if source in doomed)
        placed = [obj for obj in doomed if instances.is_placed(obj, sources)]
        others = doomed.keys() - placed
        self.set_metadata(dict.fromkeys(map(self.handle, others)))
        for child in [obj for obj in rna.context.scene.objects if obj.parent in doomed and obj not in doomed]:
            self._journal.touch(child)
            rna.context.view_layer.update()
            world, child.parent = child.matrix_world.copy(), None
            child.matrix_world = world
        instances.remove(placed, self._journal)
        for obj in filter(others.__contains__, doomed):
            self._unlink(obj)
        if placed:
            instances.remove_empty_folders(self._journal)

    def _unlink(self, obj: Any) -> None:
        collections = list(obj.users_collection)
        for collection in collections:
            collection.objects.unlink(obj)
        self._journal.on_failure(lambda: [collection.objects.link(obj) for collection in collections])
        self._journal.retire(obj, even_if_used=True)
        for slot in obj.material_slots:
            if slot.link == "OBJECT" and slot.material:
                self._journal.retire(slot.material)
        if obj.type == "MESH":
            pieces.retire_mesh(obj.data, self._journal)
        elif obj.data:
            self._journal.retire(obj.data)

    def dependants(self, node: Node) -> list[Node]:
        obj = self.object(node)
        return [*map(self.handle, instances.instances_of(obj))] + [
            self.handle(other)
            for other in rna.context.scene.objects
            if any(
                obj in modifiers.linked_blocks(entry).values()
                for entry in (*other.modifiers, *other.constraints)
            )
        ]

    def selection(self) -> list[Node]:
        objects = rna.context.view_layer.objects

        # It counts even if a click in the Outliner deselected it. An armature stays in Pose Mode when left.
        def is_worked_on(obj: Any) -> bool:
            return bool(obj.mode == "EDIT" or (obj.mode != "OBJECT" and obj == objects.active))

        sources = instances.sources()
        chosen = (obj for obj in objects if obj and (obj.select_get() or is_worked_on(obj)))
        return [self.handle(obj) for obj in dict.fromkeys(sources.get(obj) or obj for obj in chosen)]

    def select(self, nodes: Sequence[Node]) -> None:
        leave_modes()
        wanted = set(nodes)
        objects = rna.context.view_layer.objects
        # Asking for one by name brings the layer up to date without evaluating the scene.
        objects.find("")
        for obj in filter(None, objects):
            obj.select_set(self.handle(obj) in wanted)
        last = self.object(nodes[-1]) if nodes else None
        if last and last.name in objects:
            objects.active = last

    def select_components(self, node: Node, components: Components) -> None:
        obj = self.object(node)
        obj.hide_viewport = False
        obj.hide_set(False)
        self.select([node])
        mesh, by_face = obj.data, components.kind == "face"
        vertices, edges, faces = (
            np.zeros(len(items), bool) for items in (mesh.vertices, mesh.edges, mesh.polygons)
        )
        chosen = faces if by_face else vertices
        chosen[components.indices[components.indices < len(chosen)]] = True
        corners = faces[corner_faces(rna.get_array(mesh.polygons, "loop_total", np.int32))]
        vertices[rna.get_array(mesh.loops, "vertex_index", np.int32)[corners]] = True
        edges[rna.get_array(mesh.loops, "edge_index", np.int32)[corners]] = True
        for items, flags in ((mesh.vertices, vertices), (mesh.edges, edges), (mesh.polygons, faces)):
            rna.set_array(items, "select", flags, bool)
            rna.set_array(items, "hide", rna.get_array(items, "hide", bool) & ~flags, bool)
        rna.context.scene.tool_settings.mesh_select_mode = (not by_face, False, by_face)
        rna.ops.object.mode_set(mode="EDIT")

    def set_visible(self, node: Node, visible: bool) -> None:
        obj = self.object(node)
        if obj.mode != "OBJECT" and not visible:
            leave_modes()
        before = obj.hide_render
        self._journal.on_failure(lambda: setattr(self.object(node), "hide_render", before))
        obj.hide_render = not visible
        # An object of an excluded collection has no such state.
        with suppress(RuntimeError):
            obj.hide_set(not visible)

    def hide_faces(self, node: Node, faces: HiddenFaces | None) -> None:
        hiding.hide_faces(self.object(node), faces.cage if faces else None, self._journal)

    def offset_vertices(self, node: Node, offsets: VertexOffsets | None) -> None:
        shaping.offset_vertices(self.object(node), offsets, self._journal, Space.current().unit)

    def metadata(self) -> dict[Node, Json]:
        present = set(rna.context.scene.objects)
        return {
            self.handle(obj): content for obj, content in metadata.read_metadata().items() if obj in present
        }

    def set_metadata(self, changes: Mapping[Node, Json | None]) -> None:
        def write(contents: Mapping[Node, Json | None]) -> None:
            metadata.write_metadata({self.object(node): content for node, content in contents.items()})

        before = {self.handle(obj): content for obj, content in metadata.read_metadata().items()}
        for node in (node for node, content in changes.items() if content):
            instances.unmark(self.object(node), self._journal)
        write(changes)
        self._journal.on_failure(lambda: write({node: before.get(node) for node in changes}))

    @contextmanager
    def transaction(self, label: str) -> Iterator[None]:
        metadata.forget_deleted()
        try:
            with in_window(), self._journal.transaction(label):
                yield
        finally:
            weights.forget_written()

    @contextmanager
    def one_step(self, label: str) -> Iterator[None]:
        with undo.one_step():
            yield

    def read_piece(self, node: Node, parent: Node | None) -> Piece:
        with changes.unnoticed():
            return pieces.read_piece(self.object(node), self.object(parent), Space.current())

    def write_piece(
        self, node: Node | None, piece: Piece, parent: Node | None, skeleton: Node | None
    ) -> Node:
        obj, above, armature = map(self.object, (node, parent, skeleton))
        # Rebuilding a LOD leaves the artist in Edit Mode on LOD 0.
        is_open = obj and (
            obj.mode != "OBJECT" or any(o.mode != "OBJECT" for o in instances.instances_of(obj))
        )
        if not obj or is_open or (armature and armature.mode == "EDIT"):
            leave_modes()
        _require_local(obj)
        return self.handle(pieces.write_piece(obj, piece, above, armature, self._journal, Space.current()))

    def read_skeleton(self, node: Node) -> Skeleton:
        return armatures.read_skeleton(self.object(node), Space.current())

    def write_skeleton(self, node: Node | None, skeleton: Skeleton) -> Node:
        leave_modes()
        obj = self.object(node) or pieces.new_object(skeleton.name, rna.data.armatures.new(skeleton.name))
        _require_local(obj, obj.data)
        handle = self.handle(obj)
        # Renaming reaches into other objects, so it is taken back last, on the restored armature.
        reverse = armatures.rename_bones(obj, armatures.renamed_bones(obj, skeleton))
        self._journal.on_failure(lambda: armatures.rename_bones(self.object(handle), reverse))
        for child in [
            other
            for other in rna.context.scene.objects
            if other.parent == obj and other.parent_type == "BONE"
        ]:
            self._journal.touch(child)
        self._journal.touch(obj, with_data=True)
        armatures.write_skeleton(obj, skeleton, Space.current())
        rna.rename(obj, skeleton.name)
        return handle

    def limitations(self, node: Node) -> list[str]:
        return limitations_of(self.object(node))

    def read_clips(self, node: Node, parent: Node | None) -> list[Clip]:
        with changes.unnoticed():
            return clip_reader.read_clips(self.object(node), self.object(parent), Space.current())

    def write_clips(self, node: Node, clips: Sequence[Clip], remove: Collection[str] = ()) -> None:
        obj = self.object(node)
        if obj.library:
            _require_local(obj)
        self._journal.touch(obj)
        clip_writer.write_clips(obj, clips, remove, self._journal, Space.current())

    def play_clip(self, node: Node, name: str) -> None:
        obj = self.object(node)
        self._journal.touch(obj)
        clip_writer.play_clip(obj, name, self._journal, Space.current())

    def read_played(self, node: Node) -> Clip | None:
        return layers.read_played(self.object(node), Space.current())

    def read_layer(self, node: Node, name: str | None) -> Layer | None:
        return layers.read_layer(self.object(node), name, Space.current())

    def write_layer_curves(self, node: Node, name: str, values: Mapping[Hashable, Array]) -> None:
        layers.write_layer_curves(self.object(node), name, values, self._journal, Space.current())

    def write_layer_motion(self, node: Node, name: str, result: Clip) -> None:
        layers.write_layer_motion(self.object(node), name, result, self._journal, Space.current())

    def add_layered_clip(self, node: Node, base: Clip, result: Clip) -> None:
        layers.add_layered_clip(self.object(node), base, result, self._journal, Space.current())

    def read_materials(self, node: Node) -> tuple[Material | None, ...]:
        return pieces.read_materials(self.object(node))

    def preview_materials(self, node: Node, materials: Sequence[Material | None]) -> None:
        previews.show_previews(self.object(node), materials, self._journal)

    def link_images(self, node: Node, files: Mapping[Image, Path]) -> bool:
        obj = self.object(node)
        return obj.type == "MESH" and images.link_painted(previews.own_materials(obj), files)

    def convert_image(self, image: Image, is_color: bool) -> bytes:
        return images.convert_image(image, is_color)

    def place(self, placements: Sequence[Placement]) -> list[Node]:
        leave_modes()
        shown = self._objects(None if isinstance(each.source, Helper) else each.source for each in placements)
        return list(map(self.handle, instances.place(placements, shown, self._journal, Space.current())))

    def relink(self, nodes: Collection[Node], source: Node) -> None:
        leave_modes()
        objects, shown = self._objects(nodes), self.object(source)
        old = objects[0].data
        instances.follow_mesh(objects, shown.data, self._journal)
        instances.follow_stack(objects, shown, self._journal, Space.current())
        pieces.retire_mesh(old, self._journal)

    def put_away(self, nodes: Collection[Node], folder: Folder) -> None:
        instances.put_away(self._objects(nodes), folder, self._journal)

    def call_in_main_thread(self, function: Callable[[], T]) -> T:
        return call_through(main_thread.defer, function)

    def defer(self, function: Callable[[], Any]) -> None:
        main_thread.defer(function)


def _require_local(*blocks: Any) -> None:
    """Python may change linked data, but the change is gone when the scene is opened again."""
    for block in filter(None, blocks):
        source = block.override_library.reference if block.override_library else block
        if source.library:
            cause = (
                f"'{block.name}' is linked from {source.library.name}, so it cannot be changed in this scene"
            )
            raise TanneryError(cause, fix="Make it local, or change it there.")


def _folders(collection: Any, path: tuple[str, ...]) -> dict[Any, tuple[str, ...]]:
    """An object that is in several collections gets the first."""
    folders: dict[Any, tuple[str, ...]] = {}
    for child in reversed(collection.children):
        folders |= _folders(child, (*path, child.name))
    return dict.fromkeys(collection.objects, path) | folders


def create_host() -> Host:
    return BlenderHost()
