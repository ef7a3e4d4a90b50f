"""A .mtlx file as elements that know their lines.

It is parsed with the standard library, because headless Blender has neither MaterialX nor lxml.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

import numpy as np

from tannery.errors import TanneryError
from tannery.geometry.color import to_linear
from tannery.project.files import decode_text
from tannery.shading.shader import WIDTHS

NEWEST_VERSION = (1, 39)
MAX_FILE_BYTES = 1 << 20
MAX_ELEMENTS = 10_000
MAX_NESTING = 8
_MAX_NUMBER = 1e9
_SRGB_SPACES = ("srgb_texture", "srgb_tx", "srgb_rec709_scene", "srgb")
_LINEAR_SPACES = ("lin_rec709", "lin_rec709_scene", "lin_srgb", "none", "raw", "data", "")
_DECLARATION = re.compile(r"\A[\s\ufeff]*(<\?xml\s[^>]*\?>)?")


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    path: Path
    line: int
    parent: Element | None = field(repr=False)
    children: dict[str, Element] = field(default_factory=dict, repr=False)  # by name

    @property
    def name(self) -> str:
        return self.get("name")

    @property
    def type(self) -> str:
        return self.get("type")

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def inherited(self, attribute: str) -> str:
        return self.get(attribute) or (self.parent.inherited(attribute) if self.parent else "")

    def all(self, tag: str) -> dict[str, Element]:
        return {name: child for name, child in self.children.items() if child.tag == tag}

    def descendants(self) -> Iterator[Element]:
        for child in self.children.values():
            yield child
            yield from child.descendants()

    def error(self, cause: str, fix: str) -> TanneryError:
        return TanneryError(cause, self.path, self.line, fix)

    def is_srgb(self) -> bool:
        space = self.inherited("colorspace")
        if space.lower() not in (*_SRGB_SPACES, *_LINEAR_SPACES):
            cause = f"'{self.name}' is in the colour space '{space}', which is not supported"
            raise self.error(cause, "Use srgb_texture or lin_rec709.")
        return space.lower() in _SRGB_SPACES

    def numbers(self) -> tuple[float, ...]:
        """Its value, which is zero if it has none. Colours are linear."""
        text, width = self.get("value"), WIDTHS[self.type]
        words = text.lower().replace(",", " ").split() or ["0"] * width
        if self.type == "boolean":
            words = [{"true": "1", "false": "0"}.get(word, word) for word in words]
        numbers = [number_in(word) for word in words]
        found = [number for number in numbers if number is not None]
        if not len(numbers) == len(found) == width or (self.type == "integer" and found[0] % 1):
            form = {"boolean": "true or false", "integer": "a whole number", "float": "one number, as in 0.5"}
            fix = f"Write {form.get(self.type, f'{width} numbers, with decimal points and commas between')}."
            raise self.error(f"'{text[:60]}' is no {self.type} value for '{self.name}'", fix)
        if self.type.startswith("color") and self.is_srgb():
            found[:3] = to_linear(np.array(found[:3])).tolist()
        return tuple(found)


def number_in(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and abs(number) <= _MAX_NUMBER else None


def plain_text(data: bytes) -> str:
    """Decoded, and without the declaration: editors change a file's encoding and leave that as it was."""
    text = re.sub(r"\r\n?", "\n", decode_text(data))
    return _DECLARATION.sub(lambda head: "\n" * head[0].count("\n"), text)


def parse_document(data: bytes, path: Path) -> Element:
    text, parser = plain_text(data), expat.ParserCreate("utf-8")
    if not text.strip():
        raise TanneryError("the file is empty", path, 1, "Restore it or delete it.")
    top = Element("", {}, path, 1, None)
    unclosed = [top]
    count = 0

    def refuse(cause: str, fix: str) -> None:
        raise TanneryError(cause, path, parser.CurrentLineNumber, fix)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if count > MAX_ELEMENTS:
            refuse(f"the file has over {MAX_ELEMENTS:,} elements", "Keep one shader in a file.")
        if len(unclosed) > MAX_NESTING:
            refuse(f"elements are nested over {MAX_NESTING} deep", "Check that each is closed.")
        if tag.rpartition(":")[2] == "include":
            is_library = re.search(r"(^|[/\\])libraries[/\\]", attributes.get("href", ""))
            fix = "Remove each include of MaterialX's own libraries, whose nodes need none."
            refuse(
                "including other files is not supported",
                fix if is_library else "Copy what it includes into this file.",
            )
        element = Element(tag, attributes, path, parser.CurrentLineNumber, unclosed[-1])
        other = unclosed[-1].children.setdefault(element.name or f" {count}", element)
        if other is not element:
            refuse(f"the name '{element.name}' is already used on line {other.line}", "Rename one of them.")
        unclosed.append(element)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: unclosed.pop()
    parser.StartDoctypeDeclHandler = lambda *_: refuse("a DOCTYPE is not allowed", "Remove it.")
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        if conflict := re.search(r"^(<{7} |>{4} ORIGINAL)", text, re.MULTILINE):
            line = text.count("\n", 0, conflict.start()) + 1
            raise TanneryError("the file has a merge conflict", path, line, "Resolve it.") from None
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise TanneryError(cause, path, error.lineno, "Check the quotes and closing tags there.") from None
    [root] = top.children.values()
    if root.tag != "materialx":
        raise root.error(f"this is <{root.tag}>, not a MaterialX document", "Begin it with <materialx>.")
    version = re.match(r"([0-9]{1,9})\.?([0-9]{0,9})", root.get("version"))
    if version and (int(version[1]), int(version[2] or 0)) > NEWEST_VERSION:
        newest = ".".join(map(str, NEWEST_VERSION))
        cause = f"the file has MaterialX version {version[0]}, and this Tannery reads up to {newest}"
        raise root.error(cause, "Update Tannery.")
    return root
