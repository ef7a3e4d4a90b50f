"""A config's <Attributes>: the groups of tags that randomising rolls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tannery.wolfskin.xml_tree import Node

if TYPE_CHECKING:
    from tannery.wolfskin.config import Slot
    from tannery.wolfskin.reader import Reader


@dataclass(frozen=True)
class Attributes:
    tag_lines: Mapping[str, int] = field(default_factory=dict)  # each tag that is rolled, with its line


def read_attributes(reader: Reader, sections: list[Node], slots: Mapping[str, Slot]) -> Attributes:
    nodes = [node for section in sections for node in reader.children(section, ("Attribute",))]
    return Attributes({tag: node.line for node in nodes for tag in reader.words(node, "tags")})
