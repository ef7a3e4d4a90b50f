"""Editing what a config says about randomising and breeding."""

from __future__ import annotations

from collections.abc import Sequence

from tannery.errors import TanneryError
from tannery.wolfskin import xml_edit
from tannery.wolfskin.attributes import Attribute, Inheritance
from tannery.wolfskin.config_sections import ConfigSections
from tannery.wolfskin.reader import BOOLS, attribute
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node


class AttributeEdits(ConfigSections):
    @property
    def inheritances(self) -> dict[str, Inheritance]:
        """As written. In `config.attributes`, folders and the default have become the slots they cover."""
        found = {}
        for node in self._entries("Attributes", "Inherit"):
            mutation = attribute(node, "mutation").rstrip("% ")
            blend = BOOLS.get(attribute(node, "blend").lower(), False)
            found[attribute(node, "slot")] = Inheritance(blend, int(mutation) if mutation.isdecimal() else 0)
        return found

    def set_attribute(self, group: Attribute, replacing: str | None = None) -> None:
        """Without `replacing`, it is a new one. An enum's has the slot's name, and keeps its values."""
        slot = self.config.slots.get(group.name)
        is_enum = replacing == group.name and slot is not None and slot.kind == "EnumSlot"
        subject = {"slot": group.name} if is_enum else {"name": group.name, "tags": self._words(group.tags)}
        settings = {
            "weights": None
            if group.weights in ((), (1,) * len(group.tags))
            else " ".join(map(str, group.weights)),
            "priority": None if group.priority == 1 else str(group.priority),
            "required": "true" if group.required else None,
        }
        node = self._attribute(replacing)
        if node or not is_enum or any(settings.values()):
            with self._checked_edit():
                self._put("Attributes", "Attribute", node, {**subject, **settings})

    def remove_attribute(self, name: str) -> None:
        """An enum's goes back to even weights."""
        if not (node := self._attribute(name)):
            fix = "An enum is rolled for as long as its slot exists."
            raise TanneryError(f"there is no attribute '{name}' to remove", self.path, fix=fix)
        self.text = xml_edit.remove(self.text, node)

    def set_chance(self, slot: str, percent: int | None) -> None:
        """That a bool is true, or that another slot stays empty. None is the usual chance."""
        found = self.config.slots.get(slot)
        event = "true" if found and found.kind == "BoolSlot" else "empty"
        self._set_for_slot("Chance", slot, None if percent is None else {event: f"{percent}%"})

    def set_inheritance(self, slot: str, inheritance: Inheritance | None) -> None:
        given = inheritance or Inheritance()
        settings = {
            "blend": "true" if given.blend else None,
            "mutation": f"{given.mutation}%" if given.mutation else None,
        }
        self._set_for_slot("Inherit", slot, settings if inheritance else None)

    def _set_for_slot(self, tag: str, slot: str, settings: dict[str, str | None] | None) -> None:
        node = self._entry("Attributes", tag, "slot", slot)
        with self._checked_edit():
            if settings is not None:
                self._put("Attributes", tag, node, {"slot": slot, **settings})
            elif node:
                self.text = xml_edit.remove(self.text, node)

    def _attribute(self, name: str | None) -> Node | None:
        nodes = self._entries("Attributes", "Attribute")
        return next(
            (node for node in nodes if name == (attribute(node, "slot") or attribute(node, "name"))), None
        )

    def _carry_weights(self, enum: str, before: Sequence[str], after: Sequence[str]) -> None:
        """Each value that stays keeps its weight."""
        node = self._entry("Attributes", "Attribute", "slot", enum)
        if node and (written := split_words(attribute(node, "weights"))) and list(before) != list(after):
            weights = dict(zip(before, written, strict=False))
            changed = {"weights": " ".join(weights.get(value, "1") for value in after)}
            self._put("Attributes", "Attribute", node, changed)
