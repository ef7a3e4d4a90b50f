"""Keeps what was not edited exactly as its file has it.

A host perturbs floats and hides what it cannot show. So each channel is fingerprinted as the host reads it
back after an import, and on export the file's own data is used for every channel that still matches.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tannery.geometry.topology import same_faces
from tannery.geometry.transforms import nearly_equal
from tannery.model import Json, Material, Mesh, Piece, Skeleton
from tannery.model.fingerprint import fingerprint

_SHADING = ("topology", "positions", "hard_edges", "flat_faces")
_NOTHING = fingerprint(None)
# These describe the topology itself, or are not tied to it.
_NOT_LOST_WITH_TOPOLOGY = (
    "positions",
    "face_sizes",
    "corner_vertices",
    "normals",
    "custom_normals",
    "properties",
)


def fingerprints(value: Any) -> Any:
    """A tree of the value's shape, down to its channels."""
    if isinstance(value, Piece):
        parts = _fields(value) | {"materials": _by_name(value)}
        whole = {"evaluated": fingerprint(parts.pop("evaluated")), "slots": fingerprint(value.slot_names)}
        return {name: _field_prints(part) for name, part in parts.items()} | whole
    if isinstance(value, Mesh):
        parts = _fields(value)
        derived = not value.custom_normals
        prints = {
            name: _field_prints(None if name == "normals" and derived else part)
            for name, part in parts.items()
        }
        prints["topology"] = _topology(value.vertex_count, prints)
        return prints | ({"normals": fingerprint([prints[name] for name in _SHADING])} if derived else {})
    if isinstance(value, Material):
        # Where its shader lies is no edit, and a material without one keeps the prints that scenes hold.
        parts = _fields(value) | {"shader_file": None}
        return {name: _field_prints(part) for name, part in parts.items() if part is not None}
    if isinstance(value, Skeleton):
        return {name: _field_prints(part) for name, part in _fields(value).items()}
    return fingerprint(value)


def _field_prints(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            "order": fingerprint(list(value)),
            "items": {key: fingerprints(item) for key, item in value.items()},
        }
    return fingerprints(value)


def _topology(vertex_count: int, prints: Json) -> str:
    return fingerprint([vertex_count, prints["face_sizes"], prints["corner_vertices"]])


def _fields(value: Any) -> Json:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _by_name(piece: Piece) -> dict[str, Material]:
    return {material.name: material for material in piece.materials if material}


def merged(stored: Any, shown: Any, before: Any, now: Any) -> Any:
    """`stored` is the file's value, `shown` the host's; `before` and `now` are the host's fingerprints."""
    if before == now:
        return stored
    if type(stored) is not type(shown) or not isinstance(before, dict) or not isinstance(now, dict):
        return shown
    if isinstance(shown, dict):
        return _merged_items(stored, shown, before["items"], now["items"])
    parts = {
        name: merged(getattr(stored, name), part, before.get(name), now.get(name))
        for name, part in _fields(shown).items()
    }
    return replace(shown, **parts)


def _merged_items(stored: Json, shown: Json, before: Json, now: Json) -> Json:
    result = {}
    for key, item in shown.items():
        if key in stored:
            result[key] = merged(stored[key], item, before.get(key), now[key])
        elif before.get(key) != now[key]:
            result[key] = item
    hidden = {key: item for key, item in stored.items() if key not in before and key not in shown}
    return result | hidden


def merged_piece(stored: Piece, shown: Piece, before: Json, now: Json) -> tuple[Piece, list[str]]:
    """The piece to write, and what the host had hidden that no longer fits it."""
    if before == now:
        return stored, []

    def channel(name: str) -> Any:
        return merged(getattr(stored, name), getattr(shown, name), before.get(name), now[name])

    mesh, lost = _merged_mesh(stored.mesh, shown.mesh, before["mesh"], now["mesh"])
    evaluated = channel("evaluated")
    if evaluated and not shown.evaluated and before["mesh"] != now["mesh"]:
        evaluated, lost = None, [*lost, "the result of its modifiers"]
    materials = merged(_by_name(stored), _by_name(shown), before["materials"], now["materials"])
    same_slots = before["slots"] == now["slots"]
    names = (stored if same_slots else shown).slot_names
    materials = _by_name(stored) | _by_name(shown) | materials
    piece = replace(
        shown,
        name=channel("name"),
        mesh=mesh,
        evaluated=evaluated,
        materials=tuple(None if name is None else materials[name] for name in names),
        transform=stored.transform
        if nearly_equal(shown.transform, stored.transform)
        else channel("transform"),
        joint=channel("joint"),
        properties=channel("properties"),
        host_data=channel("host_data"),
    )
    return piece, lost


def with_hidden_channels(newer: Piece, shown: Piece, before: Json, channels: Iterable[str]) -> Piece:
    """What a host cannot show is only in the file, so it comes from there even if that has changed."""
    ours, theirs = shown.mesh, newer.mesh
    if not ours or not theirs or not isinstance(before["mesh"], dict) or not same_faces(ours, theirs):
        return shown
    hidden = {
        name: getattr(theirs, name)
        for name in channels
        if before["mesh"][name] == _field_prints(getattr(ours, name)) in (_NOTHING, _field_prints({}))
    }
    return replace(shown, mesh=replace(ours, **hidden))


def _merged_mesh(
    stored: Mesh | None, shown: Mesh | None, before: Any, now: Any
) -> tuple[Mesh | None, list[str]]:
    if before == now or not stored or not shown or not isinstance(before, dict):
        return merged(stored, shown, before, now), []
    faces = {name: fingerprint(getattr(stored, name)) for name in ("face_sizes", "corner_vertices")}
    if before["topology"] == now["topology"] == _topology(stored.vertex_count, faces):
        return merged(stored, shown, before, now), []
    lost = []
    for name, value in _fields(stored).items():
        label = name.replace("_", " ").replace("uv", "UV")
        if name in _NOT_LOST_WITH_TOPOLOGY:
            continue
        if isinstance(value, dict):
            lost += [f"'{key}' of its {label}" for key in value if key not in before[name]["items"]]
        elif value is not None and before.get(name) == _NOTHING and name != "face_materials":
            lost.append(f"its {label}")
    properties = merged(stored.properties, shown.properties, before["properties"], now["properties"])
    return replace(shown, properties=properties), lost
