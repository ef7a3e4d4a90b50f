"""The names in a mesh that an item can refer to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery import gamex
from tannery.character.overrides import own_values
from tannery.errors import TanneryError
from tannery.shading.library import Shaders
from tannery.wolfskin import Value, ValueType


@dataclass(frozen=True)
class Discovered:
    materials: Mapping[str, Mapping[str, tuple[ValueType, Value | None]]] = field(default_factory=dict)
    groups: tuple[str, ...] = ()
    color_sets: tuple[str, ...] = ()
    joints: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()
    error: str = ""  # why the file cannot be read


def discover(path: Path) -> Discovered:
    try:
        asset = gamex.read(path).asset
    except TanneryError as error:
        return Discovered(error=str(error))
    shaders, meshes = Shaders(path), [piece.mesh for piece in asset.pieces if piece.mesh]
    skinned = (name for mesh in meshes if mesh.skin for name in mesh.skin.used_names())
    return Discovered(
        {material.name: own_values(shaders.locate(material)) for material in asset.materials()},
        tuple(dict.fromkeys(name for mesh in meshes if mesh.groups for name in mesh.groups.names)),
        tuple(dict.fromkeys(name for mesh in meshes for name in mesh.color_sets)),
        tuple(dict.fromkeys([*skinned, *(piece.joint for piece in asset.pieces if piece.joint)])),
        tuple(
            dict.fromkeys(name for each in asset.pieces if each.final_mesh for name in each.final_mesh.shapes)
        ),
    )
