"""What a shader's node groups say about themselves, so that a scene can be read without the .mtlx."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from tannery.host_kit.stored_notes import notes_in
from tannery.model import Json
from tannery.project.files import digest
from tannery_blender import rna

MARK = f"{rna.PRIVATE}shader"
# On the surface node, the values that its shader has no parameter for; on an image node, the texture's name.
KEPT = f"{rna.PRIVATE}kept"
NO_TEXTURE = f"{rna.PRIVATE}no_texture"
# Sockets of ours have a space in their names, which a parameter's cannot.
UV_SOCKET = "UV Map"
NORMAL_SOCKET = "Normal Color"
OUTPUT_SOCKETS = {
    "color": "Base Color",
    "metallic": "Metallic",
    "roughness": "Roughness",
    "opacity": "Alpha",
    "emission": "Emission Color",
    "normal": NORMAL_SOCKET,
}
# Of the kinds of node in a group that hold numbers.
_SETTINGS = {"MATH": ("operation", "use_clamp"), "MIX": ("data_type", "clamp_factor"), "COMBXYZ": ()}


def fourth_socket(name: str) -> str:
    """Blender's links carry three numbers at most."""
    return f"{name} Alpha"


def mark_of(group: Any) -> Json:
    """Empty for any other group."""
    return notes_in(group.get(MARK)) if group else {}


def shader_node(material: Any, role: str = "surface") -> Any:
    """The material's node of that group. A surface that is wired to nothing has been put aside."""
    tree = getattr(material, "node_tree", material)
    groups = (node for node in tree.nodes if node.type == "GROUP") if tree else ()
    links = {
        node: sum(socket.is_linked for socket in node.outputs)
        for node in groups
        if mark_of(node.node_tree).get("role") == role
    }
    node = max(links, key=links.__getitem__, default=None)
    return node if node and (links[node] or role != "surface") else None


def graph_digest(material: Any) -> str | None:
    """Of the file that its shader was built from; None without a shader, and with a stand-in."""
    mark = mark_of((node := shader_node(material)) and node.node_tree)
    return mark["digest"] if mark.get("file") else None


def wiring(group: Any) -> str:
    """Changes when the group is edited, but not when its nodes are only moved, nor between releases."""
    nodes = [
        (node.name, node.mute, [getattr(node, name) for name in _SETTINGS.get(node.type, ())], _numbers(node))
        for node in group.nodes
        if node.type != "FRAME"
    ]
    links = [
        (link.from_node.name, link.from_socket.identifier, link.to_node.name, link.to_socket.identifier)
        for link in group.links
        if not link.is_muted
    ]
    sockets = [item.name for item in group.interface.items_tree if item.item_type == "SOCKET"]
    return digest(json.dumps([sorted(nodes), sorted(links), sorted(sockets)]).encode())


def _numbers(node: Any) -> list[float]:
    sockets = node.inputs[:4] if node.type in _SETTINGS else ()
    return [round(socket.default_value, 5) for socket in sockets if socket.type == "VALUE"]


def is_no_texture(image: Any) -> bool:
    """All empty textures share it, so a stray brush stroke must not give each of them a file."""
    if not image:
        return True
    if NO_TEXTURE not in image or image.source != "GENERATED":
        return False
    return not image.is_dirty or tuple(image.size) == (1, 1)


def is_edited_stand_in(image: Any) -> bool:
    if not image or not is_no_texture(image):
        return False
    return bool(image.is_dirty or not np.allclose(image.generated_color, image[NO_TEXTURE]))
