"""What a View can draw around its actors, in place of the ground."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from tannery.model import Array
from tannery.stage.scene.camera import Camera

if TYPE_CHECKING:
    from tannery.stage.actor import Actor

Rgb = tuple[float, float, float]  # linear


class Surroundings(Protocol):
    @property
    def box(self) -> Array:
        """(2, 3) around all that it draws."""

    @property
    def tint(self) -> Rgb:
        """Of the light on the actors."""

    @property
    def silhouetted(self) -> Actor | None:
        """Whoever shows as a flat shape through what hides them."""

    @property
    def silhouette_color(self) -> Rgb: ...

    def objects(self, camera: Camera) -> Any:
        """A pygfx group, made ready for this camera. What is solid has a render queue under 1900."""
