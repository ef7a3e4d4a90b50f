"""A config's <Regions> and a version's <Subpart> elements, with every problem in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from tannery.errors import suggest
from tannery.wolfskin.reader import Reader, attribute
from tannery.wolfskin.regions import FACE_ATTRIBUTES, PAINTS, Faces, Region, Subpart
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node

MAX_REGIONS = 256


def read_regions(reader: Reader, sections: Sequence[Node]) -> dict[str, Region]:
    """Each region comes after all that it follows."""
    nodes = [
        node for section in sections for node in reader.children(section, ("Region", "Chain"), closed=True)
    ]
    regions: dict[str, Region] = {}
    for node in (node for node in nodes if node.tag == "Region"):
        reader.check_leaf(node, ("name",), FACE_ATTRIBUTES)
        name, faces = attribute(node, "name"), _read_faces(reader, node)
        if name in regions:
            fix = f"Rename it, or the one on line {regions[name].line}."
            reader.block(node, f"there is a second region named '{name}'", fix)
        elif name and split_words(name) != [name]:
            reader.block(node, f"'{name}' is not one word", "Use no spaces or commas in a region's name.")
        elif len(regions) == MAX_REGIONS:
            reader.block(node, f"there are more than {MAX_REGIONS} regions", "Merge some.")
            break
        elif name:
            regions[name] = Region(name, faces, line=node.line)
    return _chained(reader, regions, [node for node in nodes if node.tag == "Chain"])


def _chained(reader: Reader, regions: dict[str, Region], chains: list[Node]) -> dict[str, Region]:
    before: dict[str, dict[str, Node]] = {name: {} for name in regions}
    for node in chains:
        reader.check_leaf(node, ("regions",))
        names = split_words(attribute(node, "regions"))
        if len(names) == 1:
            reader.warn(node, "a chain of one region does nothing", "List the regions from the body outward.")
        for first, second in pairwise(name for name in names if _is_known(reader, node, name, regions)):
            before[second][first] = node
    try:
        order = list(TopologicalSorter(before).static_order())
    except CycleError as error:
        loop = error.args[1]
        last = max((before[second][first] for first, second in pairwise(loop)), key=lambda node: node.line)
        fix = "List the regions of every chain in one direction, from the body outward."
        reader.block(last, f"the chains go round in a circle: {', '.join(loop)}", fix)
        return regions
    chained: dict[str, Region] = {}
    for name in order:
        follows = frozenset(before[name]).union(*(chained[other].follows for other in before[name]))
        chained[name] = replace(regions[name], follows=follows)
    return chained


def read_subparts(
    reader: Reader, nodes: Sequence[Node], regions: Mapping[str, Region] | None
) -> Iterator[Subpart]:
    """`regions` is None if the config cannot be read."""
    firsts: dict[str, Subpart] = {}
    for node in nodes:
        reader.check_leaf(node, ("region", "layer"), FACE_ATTRIBUTES)
        name, layer, faces = attribute(node, "region"), attribute(node, "layer"), _read_faces(reader, node)
        is_known = name and regions is not None and _is_known(reader, node, name, regions)
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", layer):
            if layer:
                reader.block(node, f"'{layer}' is not a layer", "Write a whole number. The highest wins.")
        elif is_known and regions:
            subpart = Subpart(name, int(layer), regions[name].faces if faces == Faces() else faces, node.line)
            if (first := firsts.setdefault(name, subpart)).layer != subpart.layer:
                cause = f"this version is in the region '{name}' on two layers, and would hide itself"
                reader.block(node, cause, f"Use layer {first.layer}, as on line {first.line}.")
            yield subpart


def _is_known(reader: Reader, node: Node, name: str, regions: Mapping[str, Region]) -> bool:
    if name not in regions:
        declare = f'Declare <Region name="{name}"/> in the <Regions> of the config.'
        reader.block(node, f"there is no region '{name}'", suggest(name, regions) if regions else declare)
    return name in regions


def _read_faces(reader: Reader, node: Node) -> Faces:
    for name in FACE_ATTRIBUTES:
        # Passing over it would widen the subpart, even to the whole mesh.
        if name in node.attributes and not split_words(node.attributes[name]):
            reader.block(node, f"'{name}' of <{node.tag}> is empty", "Give it a value, or remove it.")
    # Hosts allow any name for these, so they are taken exactly as written.
    material, group, color_set = (node.attributes.get(name, "") for name in ("material", "group", "colorSet"))
    color = attribute(node, "color").lower()
    if color and color not in PAINTS:
        reader.block(node, f"faces cannot be marked with '{color}'", f"Use one of: {', '.join(PAINTS)}.")
        color = color_set = ""
    if bool(color) != bool(color_set):
        fix = 'Write both, as in colorSet="Regions" color="red".'
        reader.block(node, "'colorSet' and 'color' go together", fix)
        color = color_set = ""
    above, below = (_read_height(reader, node, name) for name in ("above", "below"))
    if above is not None and below is not None and above >= below:
        reader.block(node, f"nothing is both above {above:g} and below {below:g}", "Swap the two heights.")
    return Faces(material, group, color_set, color, reader.words(node, "joints"), above, below)


def _read_height(reader: Reader, node: Node, name: str) -> float | None:
    text = attribute(node, name)
    if re.fullmatch(r"[+-]?([0-9]{1,9}\.?[0-9]*|\.[0-9]+)([eE]-[0-9]{1,2})?", text):
        return float(text)
    if text:
        reader.block(node, f"'{text}' is not a height", f'Write metres with a point, as in {name}="0.25".')
    return None
