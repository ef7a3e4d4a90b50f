"""Editing a config's regions and chains."""

from __future__ import annotations

from collections.abc import Iterable

from tannery.errors import TanneryError, suggest
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config_sections import ConfigSections
from tannery.wolfskin.names import Rename, renamed
from tannery.wolfskin.reader import attribute
from tannery.wolfskin.regions import FACE_ATTRIBUTES, Faces
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node


class RegionEdits(ConfigSections):
    @property
    def chains(self) -> list[list[str]]:
        return [split_words(attribute(node, "regions")) for node in self._entries("Regions", "Chain")]

    def add_region(self, name: str, faces: Faces) -> None:
        with self._checked_edit():
            self._put("Regions", "Region", None, {"name": name, **faces.attributes()})

    def change_region(self, name: str, faces: Faces) -> None:
        node, now = self._region(name), self.config.regions.get(name)
        old, new = now.faces.attributes() if now else {}, faces.attributes()
        # What stays the same keeps its spelling, such as a height of 0.20.
        changes = {key: new.get(key) for key in FACE_ATTRIBUTES if key not in new or new[key] != old.get(key)}
        with self._checked_edit():
            self._put("Regions", "Region", node, changes)

    def rename_region(self, name: str, new_name: str) -> None:
        """Its chains follow."""
        self._region(name)
        with self._checked_edit():
            self.text = renamed(self.text, self._root(), Rename("region", name, self._words([new_name])))

    def remove_region(self, name: str) -> None:
        """Its chains close up, and those with nothing left to chain go."""
        self.text = xml_edit.remove(self.text, self._region(name))
        for index, chain in reversed(list(enumerate(self.chains))):
            if name not in chain:
                continue
            node, rest = self._chain(index), [other for other in chain if other != name]
            if len(rest) > 1:
                self._put("Regions", "Chain", node, {"regions": " ".join(rest)})
            else:
                self.remove_chain(index)

    def set_chain(self, regions: Iterable[str], index: int | None = None) -> None:
        """From the body outward. It replaces the chain at `index`, or else is a new one."""
        node = None if index is None else self._chain(index)
        with self._checked_edit():
            self._put("Regions", "Chain", node, {"regions": self._words(regions)})

    def remove_chain(self, index: int) -> None:
        self.text = xml_edit.remove(self.text, self._chain(index))

    def _chain(self, index: int) -> Node:
        return self._nth(self._entries("Regions", "Chain"), index, "chain")

    def _region(self, name: str) -> Node:
        if node := self._entry("Regions", "Region", "name", name):
            return node
        raise TanneryError(f"there is no region '{name}'", self.path, fix=suggest(name, self.config.regions))
