"""Reading a <SliderSlot> or an <ArchetypeSlot>, with its modifiers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tannery.wolfskin.config import Slot
from tannery.wolfskin.layer_reader import read_box
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.range_reader import check_enum_tags
from tannery.wolfskin.reader import Reader, ReferringReader, attribute
from tannery.wolfskin.shaping import ArchetypeLayer, DeclaredModifier, Slider
from tannery.wolfskin.sliders import BlendShape, BonePose, DeformationMap, Effect, Vector
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node

# What each modifier needs, and what else it may have.
MODIFIERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "BlendShape": ("name", ()),
    "BonePose": ("joint", ("move", "turn", "scale")),
    "DeformationMap": ("map", ("robe",)),
}


def read_slider(reader: ReferringReader, node: Node) -> Slider:
    is_archetype = node.tag == "ArchetypeSlot"
    reader.check_attributes(node, ("slot",), ("default",) if is_archetype else ("min", "max", "default"))
    slider = _read_range(reader, node, Slider() if is_archetype else None)
    children = reader.children(node, [*MODIFIERS, *["Layer"] * is_archetype], closed=True)
    modifiers = (_read_modifier(reader, child, slider) for child in children if child.tag != "Layer")
    layers = (_read_layer(reader, child) for child in children if child.tag == "Layer")
    return replace(slider, modifiers=tuple(modifiers), layers=tuple(layers))


def check_sliders(reader: Reader, slots: Mapping[str, Slot], nodes: Mapping[str, Node]) -> None:
    """What can be judged only once all slots are known. `nodes` are the sliders' own, by slot."""
    for child in (child for node in nodes.values() for child in node.children):
        if child.tag == "Layer":
            reader.slot(child, "slot", slots, ("ItemSlot",))
        check_enum_tags(reader, child, split_words(attribute(child, "tags")), slots)


def _read_range(reader: Reader, node: Node, fixed: Slider | None) -> Slider:
    slider = fixed or Slider(reader.number(node, "min", 0.0), reader.number(node, "max", 1.0))
    if slider.low >= slider.high:
        reader.block(node, f"the range {slider.low:g} to {slider.high:g} is empty", "Put 'min' below 'max'.")
        slider = Slider()
    default = reader.number(node, "default", slider.clamped(0.0))
    if default != slider.clamped(default):
        cause = f"the default {default:g} is outside the range {slider.low:g} to {slider.high:g}"
        reader.block(node, cause, "Change it, or widen the range.")
    return replace(slider, default=slider.clamped(default))


def _read_modifier(reader: ReferringReader, node: Node, slider: Slider) -> DeclaredModifier:
    needed, optional = MODIFIERS[node.tag]
    reader.check_leaf(node, (needed,), (*optional, "at", "tags"))
    at = reader.number(node, "at", slider.end) if "at" in node.attributes else None
    if at is not None and abs(at) < 1e-6:
        reader.block(node, "a modifier cannot be whole at 0", 'Write a value such as at="1" or at="-1".')
        at = None
    elif at and (slider.high <= 0 if at > 0 else slider.low >= 0):
        cause = f"the modifier never acts: the slider does not go {'above' if at > 0 else 'below'} 0"
        reader.warn(node, cause, "Widen the slider's range, or change the sign of 'at'.")
    return DeclaredModifier(_read_effect(reader, node), at, reader.words(node, "tags"), node.line)


def _read_effect(reader: ReferringReader, node: Node) -> Effect:
    # Hosts allow any name for a shape or a joint, so it is taken exactly as written.
    if node.tag == "BlendShape":
        return BlendShape(node.attributes.get("name", ""))
    if node.tag == "DeformationMap":
        path = reader.file(node, "map", "deformation map")
        return DeformationMap(path or Path(), reader.file(node, "robe", "robe map"))
    move, turn = (_read_vector(reader, node, name, 0.0) for name in ("move", "turn"))
    pose = BonePose(node.attributes.get("joint", ""), move, turn, _read_vector(reader, node, "scale", 1.0))
    if min(pose.scale) <= 0:
        reader.block(node, "a joint's scale has to be above 0", "Write 1 for no change.")
    if pose == BonePose(pose.joint):
        reader.warn(node, "the bone pose changes nothing", "Give it 'move', 'turn' or 'scale'.")
    return pose


def _read_vector(reader: Reader, node: Node, name: str, unset: float) -> Vector:
    numbers = reader.numbers(node, name, (1, 3) if name == "scale" else (3,)) or (unset,)
    x, y, z = numbers * 3 if len(numbers) == 1 else numbers
    return x, y, z


def _read_layer(reader: ReferringReader, node: Node) -> ArchetypeLayer:
    reader.check_leaf(node, ("slot", "material", "texture"), ("mask", "box", "tags"))
    layer = TextureLayer(
        node.attributes.get("material", ""),
        texture=reader.file(node, "texture", "texture"),
        mask=reader.file(node, "mask", "mask"),
        box=read_box(reader, node),
    )
    return ArchetypeLayer(attribute(node, "slot"), layer, reader.words(node, "tags"), node.line)
