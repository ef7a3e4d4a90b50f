"""Creating and editing items and DNAs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.item import Item
from tannery.wolfskin.item_layer_edits import LayerEdits
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.reader import ITEM_TAG, attribute
from tannery.wolfskin.regions import FACE_ATTRIBUTES, Faces
from tannery.wolfskin.solution import Solution
from tannery.wolfskin.values import Value, setting_text, split_words, value_to_text
from tannery.wolfskin.xml_tree import Node


class ItemDocument(LayerEdits):
    """Versions and subparts are counted from 0. A value may be given as its text, such as "#aa3322"."""

    root_tag = ITEM_TAG

    @classmethod
    def create(
        cls, library: Library, path: PathLike, config: PathLike, slot: str | None = None
    ) -> ItemDocument:
        """An empty item, written by `save`. Without a slot it is a DNA."""
        read = library.config(config)
        if read.blocker:
            raise read.blocker.with_traceback(None)
        attributes = {
            "version": str(FORMAT_VERSION),
            "config": library.project.relative(read.path),
            "slot": next(iter(read.slots)) if slot is None else slot,
        }
        document = cls(library, library.project.resolve(path), xml_edit.element(ITEM_TAG, attributes) + "\n")
        if blocker := document.item.blocker:
            raise blocker
        return document

    @property
    def item(self) -> Item:
        return self.library.item(self.path, self.text)

    def solve(self) -> Solution:
        """With the edits that are not saved yet."""
        return self.library.solve(self.path, self.text)

    def set_target(self, config: PathLike, slot: str) -> None:
        """Unchecked, since what the item holds may only fit after further edits."""
        changes = {"config": self._path_text(config), "slot": slot}
        self.text = xml_edit.set_attributes(self.text, self._root(), changes)

    def set_slot(self, slot: str, value: bool | float | PathLike) -> None:
        """`value` is an enum's value, a bool, a number or an item's path, whichever the slot takes."""
        text = setting_text(value)
        if self._config_slot(slot).kind in EQUIPPABLE_SLOTS:
            self._put(self._root, "Set", {"slot": slot}, {"item": self._path_text(text), "value": None})
        else:
            self._put(self._root, "Set", {"slot": slot}, {"value": text, "item": None})

    def set_sliders(self, values: Mapping[str, float | None]) -> None:
        """All or none of them, with one check. None clears a slider."""
        for slot in (slot for slot in values if not self._config_slot(slot).slider):
            raise TanneryError(f"'{slot}' is no slider", self.path, fix="Name a slider or an archetype.")
        with self._checked_edit():
            for slot, value in values.items():
                if value is None:
                    self._drop(self._root, "Set", {"slot": slot})
                else:
                    self._write(
                        self._root, "Set", {"slot": slot}, {"value": setting_text(value), "item": None}
                    )

    def clear_slot(self, slot: str) -> None:
        if not self._drop(self._root, "Set", {"slot": slot}):
            self._config_slot(slot)  # a typo should not pass for an empty slot

    def add_version(self, mesh: PathLike | None = None, tags: Iterable[str] = ()) -> int:
        """A material's version has no mesh. Returns the new version's index."""
        attributes = {} if mesh is None else {"mesh": self._path_text(mesh)}
        if text := self._tags_text(tags):
            attributes["tags"] = text
        root = self._root()
        with self._checked_edit():
            markup = xml_edit.element("Version", attributes)
            self.text = xml_edit.insert(self.text, root, len(root.children), markup)
        return len(root.find_all("Version"))

    def duplicate_version(self, version: int) -> int:
        """Returns the copy's index."""
        root, original = self._root(), self._version(version)
        markup = xml_edit.element("Version", original.attributes)
        self.text = xml_edit.insert(self.text, root, len(root.children), markup)
        copy = len(root.find_all("Version"))
        for index, child in enumerate(original.children):
            markup = xml_edit.element(child.tag, child.attributes)
            self.text = xml_edit.insert(self.text, self._version(copy), index, markup)
        return copy

    def remove_version(self, version: int) -> None:
        self.text = xml_edit.remove(self.text, self._version(version))

    def set_mesh(self, version: int, mesh: PathLike) -> None:
        self._change(self._version(version), {"mesh": self._path_text(mesh)})

    def set_tags(self, version: int, tags: Iterable[str]) -> None:
        self._change(self._version(version), {"tags": self._tags_text(tags) or None})

    def add_tag(self, version: int, tag: str) -> None:
        if tag not in (tags := self._tags(version)):
            self.set_tags(version, [*tags, tag])

    def remove_tag(self, version: int, tag: str) -> None:
        if tag in (tags := self._tags(version)):
            self.set_tags(version, [other for other in tags if other != tag])

    def set_value(self, version: int, parameter: str, value: Value | str) -> None:
        changes = {"value": self._value_text(value)}
        self._put(lambda: self._version(version), "Value", {"parameter": parameter}, changes)

    def remove_value(self, version: int, parameter: str) -> bool:
        """False if there was none."""
        return self._drop(lambda: self._version(version), "Value", {"parameter": parameter})

    def set_override(
        self,
        version: int,
        material: str,
        parameter: str,
        value: Value | str | None = None,
        *,
        source: str | None = None,
    ) -> None:
        """Give a fixed `value`, or a DNA parameter's name as `source`."""
        key = {"material": material, "parameter": parameter}
        changes = {"value": None if value is None else self._value_text(value), "from": source}
        self._put(lambda: self._version(version), "Override", key, changes)

    def remove_override(self, version: int, material: str, parameter: str) -> bool:
        """False if there was none."""
        key = {"material": material, "parameter": parameter}
        return self._drop(lambda: self._version(version), "Override", key)

    def written_subparts(self, version: int) -> list[Mapping[str, str]]:
        """The attributes of each, also of those that cannot be read."""
        return [node.attributes for node in self._version(version).find_all("Subpart")]

    def add_subpart(self, version: int, region: str, layer: int, faces: Faces | None = None) -> int:
        """Without `faces` it takes its region's. Returns the new subpart's index in the version."""
        node = self._version(version)
        attributes = {"region": region, "layer": str(layer), **(faces or Faces()).attributes()}
        with self._checked_edit():
            markup = xml_edit.element("Subpart", attributes)
            self.text = xml_edit.insert(self.text, node, len(node.children), markup)
        return len(node.find_all("Subpart"))

    def set_subpart(
        self,
        version: int,
        subpart: int,
        *,
        region: str | None = None,
        layer: int | None = None,
        faces: Faces | None = None,
    ) -> None:
        """Changes what is given. A layer goes to all of the version's subparts in that region."""
        changes: dict[str, str | None] = {} if region is None else {"region": region}
        if faces is not None:
            changes |= dict.fromkeys(FACE_ATTRIBUTES) | faces.attributes()
        with self._checked_edit():
            self.text = xml_edit.set_attributes(self.text, self._subpart(version, subpart), changes)
            key = {"region": attribute(self._subpart(version, subpart), "region")}
            for node in reversed([] if layer is None else _matching(self._version(version), "Subpart", key)):
                self.text = xml_edit.set_attributes(self.text, node, {"layer": str(layer)})

    def remove_subpart(self, version: int, subpart: int) -> None:
        self.text = xml_edit.remove(self.text, self._subpart(version, subpart))

    def _subpart(self, version: int, index: int) -> Node:
        return self._nth(self._version(version).find_all("Subpart"), index, "subpart")

    def _put(
        self, parent: Callable[[], Node], tag: str, key: Mapping[str, str], changes: Mapping[str, str | None]
    ) -> None:
        with self._checked_edit():
            self._write(parent, tag, key, changes)

    def _write(
        self, parent: Callable[[], Node], tag: str, key: Mapping[str, str], changes: Mapping[str, str | None]
    ) -> None:
        """Leave exactly one child with this key. `parent` is asked anew after each change of the text."""
        self._drop(parent, tag, key, keep=1)
        node = parent()
        if matches := _matching(node, tag, key):
            self.text = xml_edit.set_attributes(self.text, matches[0], changes)
        else:
            markup = xml_edit.element(tag, {**key, **changes})
            self.text = xml_edit.insert(self.text, node, len(node.children), markup)

    def _drop(self, parent: Callable[[], Node], tag: str, key: Mapping[str, str], keep: int = 0) -> bool:
        matches = _matching(parent(), tag, key)[keep:]
        # From the end, so that the offsets of the others stay true.
        for node in reversed(matches):
            self.text = xml_edit.remove(self.text, node)
        return bool(matches)

    def _tags(self, version: int) -> list[str]:
        return split_words(attribute(self._version(version), "tags"))

    def _config_slot(self, name: str) -> Slot:
        config = self.item.config
        slots = self.library.config(config).slots if config else {}
        if name not in slots:
            raise TanneryError(f"there is no slot '{name}'", self.path, fix=suggest(name, slots))
        return slots[name]

    def _tags_text(self, tags: Iterable[str]) -> str:
        words = dict.fromkeys(split_words(tags) if isinstance(tags, str) else tags)
        for tag in words:
            if split_words(tag) != [tag]:
                raise TanneryError(f"'{tag}' is not one tag", self.path, fix="Use no spaces or commas in it.")
        return " ".join(words)

    def _value_text(self, value: Value | str) -> str:
        if isinstance(value, Path):
            value = self.library.project.resolve(value)
        return value if isinstance(value, str) else value_to_text(value, self.library.project.root)


def _matching(parent: Node, tag: str, key: Mapping[str, str]) -> list[Node]:
    return [
        node
        for node in parent.find_all(tag)
        if all(value in (node.attributes.get(name), attribute(node, name)) for name, value in key.items())
    ]
