"""Changes to XML text that touch nothing else. Each takes nodes parsed from `text` and returns new text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from tannery.errors import TanneryError
from tannery.wolfskin.xml_tree import LINE_BREAK, Node

_NAME = re.compile(r"<([^\s/>]+)")
_ATTRIBUTE = re.compile(r"""(?P<space>\s+)(?P<name>[^\s=]+)\s*=\s*(?P<value>"[^"]*"|'[^']*')""")
_COMMENTS_ON_THE_LINE = re.compile(r"(?:[ \t]*<!--.*?-->)*(?:[ \t]+(?=[\r\n]))?", re.DOTALL)
_FIRST_INDENT = re.compile(r"[\r\n]([ \t]+)<[^!]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_QUOTE_ESCAPES = {'"': "&quot;", "'": "&apos;"}


def element(tag: str, attributes: Mapping[str, str | None]) -> str:
    """An attribute that is None is left out."""
    given = (f" {name}={_quoted(value)}" for name, value in attributes.items() if value is not None)
    return "".join([f"<{tag}", *given, "/>"])


def set_attributes(text: str, node: Node, changes: Mapping[str, str | None]) -> str:
    """None removes an attribute. New ones go last."""
    pending = dict(changes)
    position = node.start + 1 + len(_written_name(text, node))
    pieces = [text[:position]]
    while found := _ATTRIBUTE.match(text, position, node.content_start):
        position = found.end()
        name = found["name"]
        if name not in pending or (value := pending.pop(name)) == node.attributes[name]:
            pieces.append(found[0])
        elif value is not None:
            pieces.append(text[found.start() : found.start("value")] + _quoted(value, found["value"][0]))
    pieces += [f" {name}={_quoted(value)}" for name, value in pending.items() if value is not None]
    return "".join(pieces) + text[position:]


def replace(text: str, node: Node, markup: str) -> str:
    return text[: node.start] + markup + text[node.end :]


def insert(text: str, parent: Node, index: int, markup: str) -> str:
    """Make `markup` the child at `index`, laid out as its siblings are."""
    if parent.children:
        sibling = parent.children[max(index - 1, 0)]
        position = _boundaries(text, parent)[index]
        return text[:position] + _line_start(text, sibling) + markup + text[position:]
    outer = _line_start(text, parent) or _newline(text)
    step = _FIRST_INDENT.search(text)
    child = outer + (step[1] if step else "  ") + markup
    if parent.closes_itself:
        opening = text[: parent.end - len("/>")].rstrip()
        return f"{opening}>{child}{outer}</{_written_name(text, parent)}>{text[parent.end :]}"
    position = len(text[: parent.content_end].rstrip())
    closing = "" if LINE_BREAK.search(text, position, parent.content_end) else outer
    return text[:position] + child + closing + text[position:]


def remove(text: str, node: Node) -> str:
    """Comments beside the element stay. Its line goes if nothing else is on it."""
    line_start = _line_start(text, node)
    rest = text[node.end :].lstrip(" \t")
    if not line_start:
        return replace(text, node, "")
    return text[: node.start - (len(line_start) if LINE_BREAK.match(rest) else 0)] + rest


def move(text: str, parent: Node, source: int, target: int) -> str:
    """A child takes along the comments above it and on its line."""
    boundaries = _boundaries(text, parent)
    blocks = [text[start:end] for start, end in pairwise(boundaries)]
    blocks.insert(target, blocks.pop(source))
    return text[: boundaries[0]] + "".join(blocks) + text[boundaries[-1] :]


def walk(node: Node) -> Iterator[Node]:
    """The element and all within it, in the text's order. Edited in reverse, their offsets stay true."""
    yield node
    for child in node.children:
        yield from walk(child)


def indent_of(text: str, node: Node) -> str:
    return _line_start(text, node).lstrip("\r\n")


def reindent(text: str, node: Node, former: str) -> str:
    """Shifts the inner lines of an element that was indented by `former` to where it stands now."""
    indent = indent_of(text, node)
    inner = re.sub(rf"(\r\n?|\n){former}", lambda found: found[1] + indent, text[node.start : node.end])
    return replace(text, node, inner)


def _boundaries(text: str, parent: Node) -> list[int]:
    """The places between children that part no comment from its element."""
    ends = [parent.content_start, *(child.end for child in parent.children)]
    return [found.end() if (found := _COMMENTS_ON_THE_LINE.match(text, end)) else end for end in ends]


def _line_start(text: str, node: Node) -> str:
    """The line break and indentation before a node, or nothing if it does not begin its line."""
    before = text[: node.start].rstrip(" \t")
    line_break = next((ending for ending in ("\r\n", "\n", "\r") if before.endswith(ending)), "")
    return line_break and line_break + text[len(before) : node.start]


def _newline(text: str) -> str:
    found = LINE_BREAK.search(text)
    return found[0] if found else "\n"


def _written_name(text: str, node: Node) -> str:
    found = _NAME.match(text, node.start)
    return found[1] if found else node.tag


def _quoted(value: str, quote: str = '"') -> str:
    if _NOT_XML.search(value):
        raise TanneryError(f"{value!r} has a character that XML cannot hold", fix="Remove that character.")
    return quote + value.translate(str.maketrans(_ESCAPES | {quote: _QUOTE_ESCAPES[quote]})) + quote
