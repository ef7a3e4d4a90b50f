"""Taking out the entry that a problem points at. It may be too broken for any other edit to name."""

from __future__ import annotations

from tannery.errors import TanneryError
from tannery.wolfskin import xml_edit
from tannery.wolfskin.document import Document
from tannery.wolfskin.xml_tree import Node, parse_xml


def removable_lines(document: Document) -> dict[int, Node]:
    """The lines on which one element starts, and holds no other."""
    by_line: dict[int, list[Node]] = {}
    root = parse_xml(document.text, document.path)
    for node in xml_edit.walk(root):
        by_line.setdefault(node.line, []).append(node)
    return {
        line: node
        for line, (node, *others) in by_line.items()
        if not (others or node.children or node is root)
    }


def remove_line(document: Document, line: int) -> None:
    if not (node := removable_lines(document).get(line)):
        raise TanneryError("there is no single entry to remove here", document.path, line)
    document.text = xml_edit.remove(document.text, node)
