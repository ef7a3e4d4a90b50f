"""The paths in Wolfskin files, hotspots and shader graphs. Only the attributes concerned change."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tannery.project.files import read_bytes
from tannery.references.links import Link, Linked, Relocation
from tannery.shading.document import MAX_FILE_BYTES
from tannery.wolfskin import xml_edit
from tannery.wolfskin.encoding import Encoding, decode
from tannery.wolfskin.limits import MAX_BYTES
from tannery.wolfskin.reader import Reader, attribute
from tannery.wolfskin.values import literal_type
from tannery.wolfskin.xml_tree import Node, parse_xml

_PATH_ATTRIBUTES = (
    *("config", "item", "mesh", "generator", "defaultFolder"),
    *("map", "robe", "texture", "mask", "skinMask", "highlight"),
)
_VALUE_TAGS = ("Value", "Override")

_Edit = tuple[Node, dict[str, str]]


def wolfskin_links(file: Path, relocation: Relocation) -> Linked:
    text, encoding = decode(read_bytes(file, MAX_BYTES), file)
    root = parse_xml(text, file)
    Reader(file).require_root(root, root.tag)
    links, edits, base = [], [], relocation.within(relocation.project.root)
    for node in xml_edit.walk(root):
        changes = {}
        for name in _path_attributes(node):
            link = relocation.link(file, node.line, attribute(node, name), base)
            if name == "value" and literal_type(link.rewritten) != "texture":
                link = replace(link, rewritten=f"./{link.rewritten}")
            if link.rewritten != link.written:
                changes[name] = link.rewritten
            links.append(link)
        edits.append((node, changes))
    return Linked(links, lambda: _edited(text, encoding, edits))


def shader_links(file: Path, relocation: Relocation) -> Linked:
    text, encoding = decode(read_bytes(file, MAX_FILE_BYTES), file)
    links: list[Link] = []
    edits: list[_Edit] = []
    base = relocation.beside(file)
    for node, prefix in _file_ports(parse_xml(text, file), ""):
        links.append(link := relocation.link(file, node.line, prefix + node.attributes["value"], base))
        if link.rewritten == link.written:
            continue
        if link.rewritten.startswith(prefix):
            edits.append((node, {"value": link.rewritten.removeprefix(prefix)}))
        else:
            # An empty prefix would give way to the inherited one.
            edits.append((node, {"value": link.rewritten, "fileprefix": "./"}))
    return Linked(links, lambda: _edited(text, encoding, edits))


def _path_attributes(node: Node) -> list[str]:
    is_texture = node.tag in _VALUE_TAGS and literal_type(attribute(node, "value")) == "texture"
    names = (*_PATH_ATTRIBUTES, "value") if is_texture else _PATH_ATTRIBUTES
    return [name for name in node.attributes if name in names and attribute(node, name)]


def _file_ports(node: Node, inherited: str) -> Iterator[tuple[Node, str]]:
    prefix = node.attributes.get("fileprefix") or inherited
    if node.attributes.get("type") == "filename" and node.attributes.get("value"):
        yield node, prefix
    for child in node.children:
        yield from _file_ports(child, prefix)


def _edited(text: str, encoding: Encoding, edits: list[_Edit]) -> bytes:
    for node, changes in reversed(edits):
        if changes:
            text = xml_edit.set_attributes(text, node, changes)
    return encoding.encode(text)
