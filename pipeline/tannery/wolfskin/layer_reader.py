"""Reading a mesh version's <Layer>."""

from __future__ import annotations

from collections.abc import Mapping
from typing import get_args

from tannery.errors import TanneryError, suggest
from tannery.wolfskin.item import LAYER_SOURCES, DeclaredLayer
from tannery.wolfskin.layers import Blend, TextureLayer
from tannery.wolfskin.reader import Reader, ReferringReader, attribute
from tannery.wolfskin.values import Color, ValueType, parse_value
from tannery.wolfskin.xml_tree import Node

BLENDS: tuple[Blend, ...] = get_args(Blend)
LAYER_ATTRIBUTES = (*LAYER_SOURCES, *(f"{name}From" for name in LAYER_SOURCES), "blend", "box")


def read_layer(
    reader: ReferringReader, node: Node, parameters: Mapping[str, ValueType] | None
) -> DeclaredLayer:
    """`parameters` are the config's, if it can be read."""
    reader.check_leaf(node, ("material",), LAYER_ATTRIBUTES)
    if not any(attribute(node, name) for name in ("texture", "textureFrom", "color", "colorFrom")):
        fix = "Give it 'texture', 'color', 'textureFrom' or 'colorFrom'."
        reader.block(node, "a <Layer> needs a texture or a colour", fix)
    opacity = reader.number(node, "opacity", 1.0)
    if not 0 <= opacity <= 1:
        reader.block(node, f"the opacity {opacity:g} is out of range", "Write a number from 0 to 1.")
    layer = TextureLayer(
        node.attributes.get("material", ""),
        reader.file(node, "texture", "texture"),
        _read_color(reader, node),
        reader.file(node, "mask", "mask"),
        opacity,
        reader.choice(node, "blend", BLENDS, "normal"),
        read_box(reader, node),
    )
    sources = {name: source for name in LAYER_SOURCES if (source := attribute(node, f"{name}From"))}
    for name, source in sources.items() if parameters is not None else ():
        _check_source(reader, node, name, source, parameters or {})
    return DeclaredLayer(layer, sources, node.line)


def read_box(reader: Reader, node: Node) -> tuple[float, float, float, float]:
    left, top, width, height = reader.numbers(node, "box", (4,)) or (0.0, 0.0, 1.0, 1.0)
    if width <= 0 or height <= 0:
        reader.block(node, "the box has no area", "Write its left, top, width and height, as in 0 0 1 1.")
    elif left >= 1 or top >= 1 or left + width <= 0 or top + height <= 0:
        reader.warn(
            node, "the box is outside the texture", "Give it in UV space, from 0 to 1, not in pixels."
        )
    return left, top, width, height


def _read_color(reader: ReferringReader, node: Node) -> Color | None:
    if not (text := attribute(node, "color")):
        return None
    try:
        color = parse_value(text, "color", lambda _written: reader.path)
    except TanneryError as error:
        reader.block(node, error.cause, error.fix)
        return None
    assert isinstance(color, Color)
    return color


def _check_source(
    reader: Reader, node: Node, name: str, source: str, parameters: Mapping[str, ValueType]
) -> None:
    wanted = LAYER_SOURCES[name]
    fitting = [other for other, kind in parameters.items() if kind == wanted]
    fix = suggest(source, fitting) if fitting else f"Add a {wanted} parameter to a MaterialSlot."
    if source not in parameters:
        reader.error(node, f"the config has no parameter '{source}'", fix)
    elif parameters[source] != wanted:
        reader.block(node, f"'{name}From' takes a {wanted}, and '{source}' is a {parameters[source]}", fix)
