"""What a config's sliders can refer to, and making a slider of each blend shape."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from tannery import gamex
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.model.asset import unique_name
from tannery.wolfskin import BlendShape, Config, ConfigDocument, DeclaredModifier, Library
from tannery.wolfskin.catalog import read_catalog
from tannery.wolfskin.config import SlotKind


@dataclass(frozen=True)
class Names:
    shapes: tuple[str, ...] = ()
    joints: tuple[str, ...] = ()
    materials: tuple[str, ...] = ()


def names_in_slots(library: Library, config: Config, slots: Collection[str]) -> Names:
    """Of all meshes that can fill those slots. A file that cannot be read is left out."""
    items = read_catalog(library.snapshot(), config, library.project.root).items
    versions = (version for slot in slots for item in items.get(slot, ()) for version in item.versions)
    assets: list[Asset] = []
    for path in dict.fromkeys(version.mesh for version in versions if version.mesh):
        with suppress(TanneryError):
            assets.append(gamex.read(path).asset)
    meshes = [mesh for asset in assets for piece in asset.pieces if (mesh := piece.final_mesh)]
    return Names(
        tuple(dict.fromkeys(name for mesh in meshes for name in mesh.shapes)),
        tuple(dict.fromkeys(name for asset in assets if asset.skeleton for name in asset.skeleton.joints)),
        tuple(dict.fromkeys(material.name for asset in assets for material in asset.materials())),
    )


def undriven(config: Config, shapes: Iterable[str]) -> list[str]:
    driven = {modifier.effect for slider in config.sliders.values() for modifier in slider.modifiers}
    return [shape for shape in shapes if BlendShape(shape) not in driven]


def add_sliders(document: ConfigDocument, shapes: Iterable[str], kind: SlotKind, folder: str) -> None:
    """Each is named after its shape, as far as a slot can be."""
    for shape in shapes:
        name = unique_name(re.sub(r"\W+", "_", shape).strip("_") or "Shape", set(document.config.slots))
        document.add_slot(kind, name, folder)
        document.add_modifier(name, DeclaredModifier(BlendShape(shape)))
