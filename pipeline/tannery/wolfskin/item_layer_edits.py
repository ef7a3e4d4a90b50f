"""Editing an item's texture layers, and how its meshes fit and hide."""

from __future__ import annotations

from collections.abc import Mapping

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.wolfskin import xml_edit
from tannery.wolfskin.document import Document
from tannery.wolfskin.item import LAYER_SOURCES
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.sliders import Fitting
from tannery.wolfskin.values import numbers_text, value_to_text
from tannery.wolfskin.xml_tree import Node


class LayerEdits(Document):
    """Layers are counted from 0, the lowest first.

    `sources` names the DNA parameters that fill a layer's fields, as in {"color": "SkinTone"}.
    Fit, hiding and skin mask are the item's without a `version`. None takes the setting out.
    """

    def add_layer(self, version: int, layer: TextureLayer, sources: Mapping[str, str] | None = None) -> int:
        """On top of the others. Returns its index."""
        node, markup = self._version(version), xml_edit.element("Layer", self._attributes(layer, sources))
        with self._checked_edit():
            self.text = xml_edit.insert(self.text, node, len(node.children), markup)
        return len(node.find_all("Layer"))

    def replace_layer(
        self, version: int, index: int, layer: TextureLayer, sources: Mapping[str, str] | None = None
    ) -> None:
        self._change(self._layer(version, index), self._attributes(layer, sources))

    def remove_layer(self, version: int, index: int) -> None:
        self.text = xml_edit.remove(self.text, self._layer(version, index))

    def move_layer(self, version: int, index: int, new_index: int) -> None:
        """The layer's comments move with it."""
        node = self._version(version)
        source, target = (node.children.index(self._layer(version, at)) for at in (index, new_index))
        self.text = xml_edit.move(self.text, node, source, target)

    def set_fit(self, fit: Fitting | None, version: int | None = None) -> None:
        self._change(self._holder(version), {"fit": fit})

    def set_hiding(self, hiding: bool | None, version: int | None = None) -> None:
        self._change(self._holder(version), {"hiding": None if hiding is None else str(hiding).lower()})

    def set_skin_mask(self, mask: PathLike | None, version: int | None = None) -> None:
        """An empty path gives a version no mask, where its item has one."""
        self._change(self._holder(version), {"skinMask": "" if mask == "" else self._path_or_none(mask)})

    def _version(self, index: int) -> Node:
        return self._nth(self._root().find_all("Version"), index, "version")

    def _holder(self, version: int | None) -> Node:
        return self._root() if version is None else self._version(version)

    def _layer(self, version: int, index: int) -> Node:
        return self._nth(self._version(version).find_all("Layer"), index, "layer")

    def _change(self, node: Node, changes: Mapping[str, str | None]) -> None:
        with self._checked_edit():
            self.text = xml_edit.set_attributes(self.text, node, changes)

    def _attributes(self, layer: TextureLayer, sources: Mapping[str, str] | None) -> dict[str, str | None]:
        given = sources or {}
        for name in (name for name in given if name not in LAYER_SOURCES):
            raise TanneryError(f"no parameter can fill '{name}'", self.path, fix=suggest(name, LAYER_SOURCES))
        return {
            "material": layer.material,
            "texture": self._path_or_none(layer.texture),
            "color": value_to_text(layer.color, self.path) if layer.color else None,
            "mask": self._path_or_none(layer.mask),
            "opacity": None if layer.opacity == 1 else numbers_text(layer.opacity),
            **{f"{name}From": given.get(name) for name in LAYER_SOURCES},
            "blend": None if layer.blend == "normal" else layer.blend,
            "box": None if tuple(layer.box) == (0, 0, 1, 1) else numbers_text(*layer.box),
        }
