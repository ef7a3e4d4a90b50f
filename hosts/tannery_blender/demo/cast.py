"""The list of parts, and the scene that holds them."""

from dataclasses import replace
from typing import Any

import bpy

from . import hats, legwear, physiques, scene, tops
from .body import body, with_expression
from .face import SHAPE_KEYS
from .features import face_shapes
from .figure import FEMALE, MALE
from .hair import HAIRSTYLES, beard
from .surface import Surface, pack_uvs


def model_cast() -> None:
    """Model the armature `Human` and all its parts in the current scene, in a collection for each slot."""
    context: Any = bpy.context
    armature = scene.add_armature("Human")
    materials = scene.add_materials()
    parts, wardrobe = {}, _wardrobe()
    for slot, surfaces in wardrobe.items():
        collection = bpy.data.collections.new(slot)
        context.scene.collection.children.link(collection)
        for name, surface in surfaces.items():
            parts[name] = scene.add_part(name, pack_uvs(surface), armature, materials)
            collection.objects.link(parts[name])
    for figure in (MALE, FEMALE):
        part = f"Body_{figure.suffix}"
        skin = wardrobe["Body"][part]
        shapes = {name: with_expression(skin, figure, expression) for name, expression in SHAPE_KEYS.items()}
        scene.add_shape_keys(parts[part], shapes | face_shapes(skin, figure))
    for part, sculpt in (("Physiques_MF", physiques.body_shapes), ("RobeCage_MF", physiques.cage_shapes)):
        scene.add_shape_keys(parts[part], sculpt(wardrobe["Sculpts"][part]))
    context.view_layer.update()


def _wardrobe() -> dict[str, dict[str, Surface]]:
    male = body(MALE)
    wardrobe = {
        # One UV layout, so that a texture or a baked map fits both.
        "Body": {"Body_M": male, "Body_F": replace(body(FEMALE), uvs=male.uvs)},
        # Nobody wears these. The maps are baked from their shapes.
        "Sculpts": {"Physiques_MF": male, "RobeCage_MF": physiques.robe_cage()},
        "Hair": {
            f"{style}{version}_MF": surface
            for style, versions in HAIRSTYLES.items()
            for version, surface in versions().items()
        },
        "Face": {"Glasses_MF": hats.glasses(), "Beard_M": beard()},
        "Hat": {"Beanie_MF": hats.beanie(), "Cap_MF": hats.cap(), "WizardHat_MF": hats.wizard_hat()},
        "Top": {},
        "Bottom": {"Skirt_F": legwear.skirt(FEMALE)},
        "Feet": {
            "Boots_MF": legwear.boots(),
            "TallBoots_MF": legwear.tall_boots(),
            "Trainers_MF": legwear.trainers(),
        },
    }
    for figure in (MALE, FEMALE):
        wardrobe["Top"] |= {
            f"Hoodie_{figure.suffix}": tops.hoodie(figure, hood_up=False),
            f"HoodieUp_{figure.suffix}": tops.hoodie(figure, hood_up=True),
            f"TShirt_{figure.suffix}": tops.t_shirt(figure),
            f"Jumper_{figure.suffix}": tops.jumper(figure),
            f"Robe_{figure.suffix}": tops.robe(figure),
        }
        wardrobe["Bottom"] |= {
            f"Trousers_{figure.suffix}": legwear.trousers(figure),
            f"Shorts_{figure.suffix}": legwear.shorts(figure),
        }
    return wardrobe
