"""Materials that are only shown. They sit in the object's half of a slot, over the mesh's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tannery.model import Material
from tannery.model.fingerprint import fingerprint
from tannery.project.files import file_digest
from tannery.project.notifications import notify
from tannery_blender.journal import Journal
from tannery_blender.material_reader import read_material
from tannery_blender.material_writer import PREVIEW, new_material, retire_material


def own_materials(obj: Any) -> list[Any]:
    """The material of each slot, seen through any preview."""
    return [_own(*pair) for pair in zip(obj.material_slots, obj.data.materials, strict=False)]


def _own(slot: Any, mesh_material: Any) -> Any:
    if not _is_preview(slot.material):
        return slot.material
    about = slot.material[PREVIEW]
    # Joining objects, or picking a preview from the list, puts it on the mesh itself.
    on_mesh = _is_preview(mesh_material)
    return about.get("own") if on_mesh or about.get("on_object") else mesh_material


def show_previews(obj: Any, materials: Sequence[Material | None], journal: Journal) -> None:
    for index, (slot, own) in enumerate(zip(obj.material_slots, own_materials(obj), strict=False)):
        wanted = materials[index] if index < len(materials) else None
        shown = slot.material[PREVIEW]["shows"] if _is_preview(slot.material) else None
        if shown == (wanted and _shows(wanted)):
            continue
        journal.touch(obj)
        if shown:
            preview = slot.material
            if slot.link == "OBJECT" and own == obj.data.materials[index]:
                slot.material, slot.link = None, "DATA"
            else:
                slot.material = own
            _discard(preview, journal)
        if wanted:
            preview = new_material(replace(wanted, name=f"{wanted.name} (preview)"))
            preview[PREVIEW] = {"shows": _shows(wanted), "look": _look(preview), "own": own}
            _cover(slot, preview)


def _shows(material: Material) -> str:
    """It changes with the material's shader file too, so that loading a DNA shows an edited graph."""
    file = material.shader_file
    return fingerprint([material, file_digest(file)] if file else material)


def shown_previews(obj: Any) -> dict[Any, Any]:
    """By the material that each stands for."""
    pairs = zip(own_materials(obj), obj.material_slots, strict=False)
    return {own: slot.material for own, slot in pairs if _is_preview(slot.material)}


def show_again(obj: Any, shown: dict[Any, Any], journal: Journal) -> None:
    """On a new mesh. The preview of a material that has been replaced would hide what changed."""
    for slot in obj.material_slots:
        if slot.material in shown:
            _cover(slot, shown[slot.material])
    for own, preview in shown.items():
        if own not in list(obj.data.materials):
            _discard(preview, journal)


def edited_previews(obj: Any) -> list[str]:
    previews = (slot.material for slot in obj.material_slots if _is_preview(slot.material))
    return [preview.name for preview in previews if _is_edited(preview)]


def _cover(slot: Any, preview: Any) -> None:
    preview[PREVIEW]["on_object"] = slot.link == "OBJECT"
    slot.link = "OBJECT"
    slot.material = preview


def _discard(preview: Any, journal: Journal) -> None:
    if _is_edited(preview):
        preview.use_fake_user = True
        notify("warning", f"'{preview.name}' was edited, so it stays among the scene's materials, unused.")
    else:
        retire_material(preview, journal)
        # Each step of a slider over texture layers packs a new image.
        for image in _images(preview):
            if image.packed_file and not image.use_fake_user:
                journal.retire(image)


def _is_edited(preview: Any) -> bool:
    about = preview[PREVIEW]
    return bool(_look(preview) != about["look"] or _painted(preview) - _painted(about.get("own")))


def _painted(material: Any) -> set[Any]:
    return {image for image in _images(material) if image.is_dirty}


def _images(material: Any) -> set[Any]:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return {node.image for node in nodes if node.type == "TEX_IMAGE" and node.image}


def _look(material: Any) -> str:
    return fingerprint(read_material(material, with_images=False))


def _is_preview(material: Any) -> bool:
    return bool(material and PREVIEW in material)
