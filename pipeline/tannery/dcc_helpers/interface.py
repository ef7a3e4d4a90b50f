"""What the pipeline asks of a host. A host only moves data, in bulk and in the model's space.

Reading never changes the scene, and gives equal values for as long as the artist edits nothing. It ignores
poses, the current frame and previews, and sees edits that are still open in a component mode.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from tannery.dcc_helpers.layers import Layers
from tannery.dcc_helpers.layers import Node as Node
from tannery.dcc_helpers.placing import Placing
from tannery.model import Array, Clip, Components, Image, Json, Material, Mesh, Piece, Skeleton

T = TypeVar("T")
# Limitations for which an export is refused, since a preview would reach the source.
DELETED_BY_HIDING = "the hidden faces that applying Tannery's hiding deleted"
BAKED_SHAPE = "the neutral shape that baking in Tannery's body shape replaced"


@dataclass(frozen=True)
class NodeInfo:
    name: str
    kind: Literal["mesh", "group", "skeleton", "other"]  # a whole joint hierarchy is one skeleton node
    parent: Node | None = None
    skeleton: Node | None = None  # the one that it is skinned to, or that it hangs from by a joint
    skinned: bool = False
    folder: tuple[str, ...] = ()  # its collections or layers, outermost first
    placed: str | None = None  # its `Placement.key`; empty for a folder that is a node
    source: Node | None = None  # the mesh that a placed instance shows

    @property
    def is_foreign(self) -> bool:
        """Whether it is something of the artist's that no asset can hold, such as a light."""
        return self.kind == "other" and self.placed is None


@dataclass(frozen=True, eq=False)
class HiddenFaces:
    """The same faces twice, as flags (F,), since a host can hide only one kind."""

    cage: Array  # of the piece's `mesh`, as the host reads it now
    final: Array  # of its `final_mesh`


@dataclass(frozen=True, eq=False)
class VertexOffsets:
    """How far a surface moves, in the node's own space. Other meshes follow its nearest points."""

    mesh: Mesh
    moves: Array  # (V, 3)


def depth(nodes: Mapping[Node, NodeInfo], node: Node) -> int:
    """How many parents are above the node."""
    count = 0
    while (node := nodes[node].parent) in nodes:
        count += 1
    return count


class SceneGraph(Protocol):
    def nodes(self, *, placed: bool = True) -> dict[Node, NodeInfo]:
        """Without `placed`, it may save time by leaving out whatever was made as a placement."""

    def delete(self, nodes: Collection[Node]) -> None:
        """Their other children stay where they are."""

    def dependants(self, node: Node) -> list[Node]:
        """The nodes whose deformers or constraints use it."""

    def selection(self) -> list[Node]: ...

    def select(self, nodes: Sequence[Node]) -> None: ...

    def select_components(self, node: Node, components: Components) -> None: ...

    def set_visible(self, node: Node, visible: bool) -> None:
        """In the viewport and in renders. Its children stay as they are."""

    def hide_faces(self, node: Node, faces: HiddenFaces | None) -> None:
        """Hides these faces of a mesh in place of any that it hid before. This is no edit.

        They stay hidden through a `write_piece` that keeps the faces. After any other, all show.
        """

    def offset_vertices(self, node: Node, offsets: VertexOffsets | None) -> None:
        """Shows a mesh with these offsets ahead of its skin, in place of any before. This is no edit.

        They stay through a `write_piece` that keeps the faces. After any other, none show.
        """

    def metadata(self) -> dict[Node, Json]:
        """It is saved with the scene and belongs to one node: a duplicate has none."""

    def set_metadata(self, changes: Mapping[Node, Json | None]) -> None: ...

    def transaction(self, label: str) -> AbstractContextManager[None]:
        """One undo step; an exception takes it back. Every change is made in one, and they nest."""

    def one_step(self, label: str) -> AbstractContextManager[None]:
        """Its transactions are one undo step. It may stay open while the host draws, as during a drag."""


class Geometry(Protocol):
    @property
    def hidden_channels(self) -> frozenset[str]:
        """The fields of `Mesh` that this host cannot show, and that therefore only pass through it."""

    def read_piece(self, node: Node, parent: Node | None) -> Piece:
        """`parent` is the node's own, if that is in the same asset. The piece's `parent` is left empty."""

    def write_piece(
        self, node: Node | None, piece: Piece, parent: Node | None, skeleton: Node | None
    ) -> Node:
        """Updates `node` in place, or creates one."""

    def read_skeleton(self, node: Node) -> Skeleton: ...

    def write_skeleton(self, node: Node | None, skeleton: Skeleton) -> Node:
        """Updates `node` in place, or creates one. What is bound to a renamed joint stays bound."""

    def limitations(self, node: Node) -> list[str]:
        """What the node has that reading it leaves out, in the artist's words."""


class Animation(Protocol):
    def read_clips(self, node: Node, parent: Node | None) -> list[Clip]:
        """The node's own share of each clip, with empty piece names. `parent` is as for `read_piece`."""

    def write_clips(self, node: Node, clips: Sequence[Clip], remove: Collection[str] = ()) -> None:
        """Adds the clips, in place of any of the same name."""

    def play_clip(self, node: Node, name: str) -> None:
        """Makes one of the node's clips the one that plays and that the artist edits. This is no edit."""


class Shading(Protocol):
    def read_materials(self, node: Node) -> tuple[Material | None, ...]:
        """The same as the piece's, without reading its mesh."""

    def preview_materials(self, node: Node, materials: Sequence[Material | None]) -> None:
        """Shows these in place of the node's own, slot by slot. A slot that has none shows its own."""

    def link_images(self, node: Node, files: Mapping[Image, Path]) -> bool:
        """Has the node's painted images show the files that they were saved to. False if it has none."""

    def convert_image(self, image: Image, is_color: bool) -> bytes:
        """The image as an 8-bit PNG, for formats that only the host reads."""


class MainThread(Protocol):
    """The only methods that another thread may call."""

    def call_in_main_thread(self, function: Callable[[], T]) -> T:
        """Waits for its result, or raises its exception here."""

    def defer(self, function: Callable[[], object]) -> None:
        """Runs it in the main thread when the host is next idle, and does not wait."""


class Host(SceneGraph, Geometry, Animation, Layers, Shading, Placing, MainThread, Protocol):
    @property
    def name(self) -> str:
        """Its key in every `host_data`."""

    @property
    def release(self) -> str:
        """Such as "Maya 2025", for a bug report."""
