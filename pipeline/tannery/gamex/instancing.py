"""Reads EXT_mesh_gpu_instancing as plain nodes that share a mesh."""

from __future__ import annotations

from tannery.errors import TanneryError
from tannery.gamex import spec
from tannery.gamex.document import Document
from tannery.model import Json

EXTENSION = "EXT_mesh_gpu_instancing"
_WIDTHS = {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 3}


def expand(document: Document) -> None:
    """Each node that has instances becomes a group with a child for each."""
    nodes = document.items("nodes")
    for index in range(len(nodes)):
        node = document.item("nodes", index)
        if "mesh" not in node or EXTENSION not in node.get("extensions", {}):
            continue
        places = _places(document, node["extensions"].pop(EXTENSION)["attributes"])
        shown: Json = {key: node.pop(key) for key in ("mesh", "skin", "weights") if key in node}
        name = node.get("name") or document.item("meshes", shown["mesh"]).get("name") or "Instance"
        node["children"] = [*node.get("children", []), *range(len(nodes), len(nodes) + len(places))]
        nodes += [{"name": f"{name}_{number}", **shown, **place} for number, place in enumerate(places, 1)]


def _places(document: Document, attributes: Json) -> list[Json]:
    counts = {document.item("accessors", index)["count"] for index in attributes.values()}
    if len(counts) != 1:
        raise ValueError(f"the attributes of {EXTENSION} are not of one length")
    if len(document.items("nodes")) + (count := counts.pop()) > spec.MAX_NODES:
        cause = f"its instances bring it over the limit of {spec.MAX_NODES:,} nodes"
        fix = "If it is an exported level, use its .level.toml file. Otherwise split the scene."
        raise TanneryError(cause, document.path, fix=fix)
    columns = {
        key.lower(): document.floats(attributes[key], width).tolist()
        for key, width in _WIDTHS.items()
        if key in attributes
    }
    return [{key: column[row] for key, column in columns.items()} for row in range(count)]
