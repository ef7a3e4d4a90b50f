"""Editing a config's sliders and archetypes. `add_slot` makes them."""

from __future__ import annotations

from collections.abc import Iterable

from tannery.errors import TanneryError, suggest
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import SLIDER_SLOTS
from tannery.wolfskin.config_sections import ConfigSections
from tannery.wolfskin.range_edits import RangeEdits
from tannery.wolfskin.reader import attribute
from tannery.wolfskin.shaping import ArchetypeLayer, DeclaredModifier
from tannery.wolfskin.shaping_reader import MODIFIERS
from tannery.wolfskin.sliders import BlendShape, BonePose
from tannery.wolfskin.values import numbers_text
from tannery.wolfskin.xml_tree import Node


class SliderEdits(ConfigSections, RangeEdits):
    """Modifiers and layers are counted from 0, as in `config.sliders[slot]`."""

    def change_slider(
        self, slot: str, *, low: float | None = None, high: float | None = None, default: float | None = None
    ) -> None:
        """Changes what is given. An archetype has only a default."""
        node, given = self._slider(slot), {"min": low, "max": high, "default": default}
        if node.tag == "ArchetypeSlot" and (low not in (None, 0) or high not in (None, 1)):
            raise TanneryError("an archetype goes from 0 to 1", self.path, node.line, "Give only a default.")
        names = ("default",) if node.tag == "ArchetypeSlot" else given
        changes = {name: numbers_text(number) for name in names if (number := given[name]) is not None}
        with self._checked_edit():
            self.text = xml_edit.set_attributes(self.text, node, changes)

    def add_modifier(self, slot: str, modifier: DeclaredModifier) -> None:
        self._add_child(slot, type(modifier.effect).__name__, self._modifier_attributes(modifier))

    def replace_modifier(self, slot: str, index: int, modifier: DeclaredModifier) -> None:
        node = self._nth(self._slider(slot).find_all(*MODIFIERS), index, "modifier")
        tag, attributes = type(modifier.effect).__name__, self._modifier_attributes(modifier)
        with self._checked_edit():
            if node.tag == tag:
                self.text = xml_edit.set_attributes(self.text, node, attributes)
            else:
                self.text = xml_edit.replace(self.text, node, xml_edit.element(tag, attributes))

    def remove_modifier(self, slot: str, index: int) -> None:
        node = self._nth(self._slider(slot).find_all(*MODIFIERS), index, "modifier")
        self.text = xml_edit.remove(self.text, node)

    def add_layer(self, slot: str, layer: ArchetypeLayer) -> None:
        self._add_child(slot, "Layer", self._layer_attributes(layer))

    def replace_layer(self, slot: str, index: int, layer: ArchetypeLayer) -> None:
        node = self._nth(self._slider(slot).find_all("Layer"), index, "layer")
        with self._checked_edit():
            self.text = xml_edit.set_attributes(self.text, node, self._layer_attributes(layer))

    def remove_layer(self, slot: str, index: int) -> None:
        self.text = xml_edit.remove(
            self.text, self._nth(self._slider(slot).find_all("Layer"), index, "layer")
        )

    def _range_homes(self, create: bool = False) -> Iterable[Node]:
        if create:
            self._last_section("Attributes", after=("Slots", "Rules", "Regions", "Hints"))
        return self._root().find_all("Attributes")

    def _slider(self, slot: str) -> Node:
        nodes = (node for section in self._root().find_all("Slots") for node in xml_edit.walk(section))
        sliders = {attribute(node, "slot"): node for node in nodes if node.tag in SLIDER_SLOTS}
        if slot not in sliders:
            raise TanneryError(
                f"there is no slider or archetype '{slot}'", self.path, fix=suggest(slot, sliders)
            )
        return sliders[slot]

    def _add_child(self, slot: str, tag: str, attributes: dict[str, str | None]) -> None:
        node = self._slider(slot)
        with self._checked_edit():
            self.text = xml_edit.insert(
                self.text, node, len(node.children), xml_edit.element(tag, attributes)
            )

    def _modifier_attributes(self, modifier: DeclaredModifier) -> dict[str, str | None]:
        effect = modifier.effect
        attributes: dict[str, str | None]
        if isinstance(effect, BlendShape):
            attributes = {"name": effect.name}
        elif isinstance(effect, BonePose):
            attributes = {
                "joint": effect.joint,
                "move": numbers_text(*effect.move) if any(effect.move) else None,
                "turn": numbers_text(*effect.turn) if any(effect.turn) else None,
                "scale": None if tuple(effect.scale) == (1, 1, 1) else numbers_text(*effect.scale),
            }
        else:
            attributes = {"map": self._path_text(effect.path), "robe": self._path_or_none(effect.robe)}
        at = None if modifier.at is None else numbers_text(modifier.at)
        return attributes | {"at": at, "tags": self._words(modifier.tags) or None}

    def _layer_attributes(self, given: ArchetypeLayer) -> dict[str, str | None]:
        layer = given.layer
        if layer.color or layer.opacity != 1 or layer.blend != "normal":
            cause = "an archetype's layer has no colour, opacity or blend mode of its own"
            raise TanneryError(cause, self.path, fix="Put those on a layer of the mesh's item.")
        return {
            "slot": given.slot,
            "material": layer.material,
            "texture": self._path_or_none(layer.texture),
            "mask": self._path_or_none(layer.mask),
            "box": None if tuple(layer.box) == (0, 0, 1, 1) else numbers_text(*layer.box),
            "tags": self._words(given.tags) or None,
        }
