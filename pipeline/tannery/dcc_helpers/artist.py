"""What the conformance suite does in a host in an artist's place. The pipeline itself needs none of it."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Literal, Protocol

from tannery.dcc_helpers.interface import Node
from tannery.model import Array


class Artist(Protocol):
    """Each method uses the host's own tools, not the adapter. Points and offsets are in the model's space."""

    def empty_scene(self, metres_per_unit: float) -> AbstractContextManager[None]:
        """Afterwards, the scene that was open is back as it was."""

    def rename(self, node: Node, name: str) -> None: ...

    def rename_joint(self, skeleton: Node, joint: str, name: str) -> None: ...

    def duplicate(self, node: Node) -> Node: ...

    def move_vertex(
        self, node: Node, vertex: int, offset: Array, stay_in_component_mode: bool = False
    ) -> None:
        """The offset is in the node's own space."""

    def add_modifier(self, node: Node, kind: Literal["mirror", "subdivision"]) -> None:
        """A mirror across X, or one level of subdivision."""

    def bake(self, node: Node) -> None:
        """Makes the mesh what it shows: applies its modifiers, or deletes its history."""

    def add_constraint(self, node: Node) -> None: ...

    def turn_joint(self, skeleton: Node, joint: str, radians: float) -> None:
        """Poses the joint, about its own X axis."""

    def set_time(self, seconds: float) -> None: ...

    def visible_points(self, node: Node) -> Array:
        """(V, 3) in the world, as the viewport shows them."""

    def is_visible(self, node: Node) -> bool: ...

    def hidden_faces(self, node: Node) -> list[int]:
        """Of a mesh without modifiers, those that the viewport leaves out."""

    def visible_color(self, node: Node, slot: int) -> Array: ...

    def selected_vertices(self, node: Node) -> list[int]: ...
