"""One object for each thing that characters can share, for as long as any of them has it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from tannery.character.following import Follower
from tannery.character.shelf import Shelf
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.model import Array, Image, Mesh
from tannery.project.files import digest
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.paint import Picture
from tannery.stage.scene.surface import Surface

Shared = TypeVar("Shared")

_PARTS = 512
_OUTFITS = 16


class Stock:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # held by whoever uses the workshop or the shelf
        self._shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self.forget()

    def forget(self) -> None:
        """Lets go of the files that were read."""
        self.workshop = Workshop(_PARTS, Store.of_user(), _OUTFITS)
        self.clip_shelf = Shelf(_PARTS)

    def morphs(self, mesh: Mesh, joints: tuple[str, ...], follower: Follower | None) -> Morphs:
        """A garment has one surface, and other targets on each body that it follows."""
        surface = self._one((mesh, joints if mesh.skin else ()), lambda: Surface(mesh, joints))
        return self._one((surface, follower), lambda: Morphs(surface))

    def picture(self, image: Image, is_color: bool, premultiplied: bool = False) -> Picture:
        if image.data is None:
            return Picture(image, is_color, premultiplied)
        return self._picture(digest(image.data), image, is_color, premultiplied)

    def layer_picture(self, path: Path, is_color: bool) -> Picture:
        """Premultiplied, or the colour of clear texels would make a fringe."""
        return self._picture(self.workshop.shelf.digests.of(path)[0], Image.at(path), is_color, True)

    def words(self, values: Array) -> Array:
        values = np.ascontiguousarray(values).view(np.uint32).reshape(-1)
        return self._one(digest(values.tobytes()), lambda: values)

    def _picture(self, content: str | None, image: Image, is_color: bool, premultiplied: bool) -> Picture:
        picture = self._one(
            (content, is_color, premultiplied), lambda: Picture(image, is_color, premultiplied)
        )
        picture.digest = content
        return picture

    def _one(self, key: Hashable, make: Callable[[], Shared]) -> Shared:
        found: Shared | None = self._shared.get(key)
        if found is None:
            found = self._shared[key] = make()
        return found
