"""What the edits to each section of a config share."""

from __future__ import annotations

from collections.abc import Mapping

from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import Config
from tannery.wolfskin.document import Document
from tannery.wolfskin.reader import CONFIG_TAG, attribute
from tannery.wolfskin.xml_tree import Node

_SECTIONS = ("Slots", "Rules", "Regions", "Hints", "Attributes")


class ConfigSections(Document):
    root_tag = CONFIG_TAG

    @property
    def config(self) -> Config:
        return self.library.config(self.path, self.text)

    def _entries(self, section: str, *tags: str) -> list[Node]:
        return [node for found in self._root().find_all(section) for node in found.find_all(*tags)]

    def _entry(self, section: str, tag: str, key: str, name: str | None) -> Node | None:
        return next((node for node in self._entries(section, tag) if attribute(node, key) == name), None)

    def _put(self, section: str, tag: str, node: Node | None, attributes: Mapping[str, str | None]) -> None:
        """Changes `node`, or else adds one after the last of its kind."""
        if node:
            self.text = xml_edit.set_attributes(self.text, node, attributes)
            return
        parent = self._last_section(section, after=_SECTIONS[: _SECTIONS.index(section)])
        ends = [at for at, child in enumerate(parent.children, 1) if child.tag == tag]
        markup = xml_edit.element(tag, attributes)
        self.text = xml_edit.insert(self.text, parent, max(ends, default=len(parent.children)), markup)

    def _last_section(self, tag: str, after: tuple[str, ...]) -> Node:
        root = self._root()
        if not root.find_all(tag):
            self.text = xml_edit.insert(self.text, root, len(root.find_all(*after)), f"<{tag}/>")
        return self._root().find_all(tag)[-1]
