"""Elements built as a tree, so that no name or message can ever become markup."""

from __future__ import annotations

import re
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = "etree._Element"

_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(kind: str, *children: Element | str | None, **attributes: str) -> Element:
    """`kind` is a tag and its classes, as in "p.quiet". Children that are None are left out."""
    name, *classes = kind.split(".")
    element = etree.Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for child in children:
        if isinstance(child, str):
            text = _NOT_TEXT.sub("\ufffd", child)
            if len(element):
                element[-1].tail = (element[-1].tail or "") + text
            else:
                element.text = (element.text or "") + text
        elif child is not None:
            element.append(child)
    return element


def document(root: Element) -> str:
    return etree.tostring(root, method="html", encoding="unicode", doctype="<!DOCTYPE html>")
