"""Which part of a modifier stack makes the cage, and which modifiers stay live above it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import pymxs
from pymxs import runtime as rt

from tannery.model import Json
from tannery_max import bridge, notes

DEFORMERS = {"skin", "morpher"}
# In place of the class of the Morpher that only shows a body shape. It counts as off.
SHOWN_SHAPE = "shown shape"
# Their result is all that there is to them, so the cage holds the whole of their work.
EDITS = {
    *("edit_poly", "edit_mesh", "edit_normals", "unwrap_uvw", "uvwmap", "uvw_xform", "vertexpaint", "smooth"),
    *("materialmodifier", "normalmodifier", "xform", "turn_to_poly", "turn_to_mesh", "crease", "creaseset"),
    *("poly_select", "mesh_select", "uvw_mapping_add", "uvw_mapping_clear", "uvw_mapping_paste"),
}
# These come back from their settings. Each has the names of those that are lengths.
REBUILT = {
    "mirror": ("mirror_offset", "offset"),
    "symmetry": ("threshold",),
    "turbosmooth": (),
    "meshsmooth": (),
    "opensubdiv": (),
    "shell": ("inneramount", "outeramount"),
    "weighted_normals": ("normallength",),
}
# Display options that also change the mesh which goes up the stack, and their values for the true one.
_TRUE_RESULT = {"turbosmooth": ("isolineDisplay", False), "opensubdiv": ("mode", 0)}


class Stack:
    """Its modifiers are listed from the bottom up, where Max counts from the top."""

    def __init__(self, node: pymxs.Node) -> None:
        self.modifiers = list(node.modifiers)[::-1]
        self.classes = list(map(_class_of, self.modifiers))
        self.is_on = [
            modifier.enabled and modifier.enabledInViews and kind != SHOWN_SHAPE
            for modifier, kind in zip(self.modifiers, self.classes, strict=True)
        ]
        self.skin_place = max(self._places({"skin"}), default=None)
        # How many make the cage: up to the last deformer and the edits just above it, or to the last edit.
        self.cut = max(self._places(DEFORMERS) or self._places(EDITS), default=-1) + 1
        while self.cut in self._places({*EDITS, SHOWN_SHAPE}):
            self.cut += 1

    def _places(self, classes: set[str]) -> list[int]:
        return [place for place, name in enumerate(self.classes) if name in classes]

    @property
    def skin(self) -> pymxs.Skin | None:
        return None if self.skin_place is None else cast("pymxs.Skin", self.modifiers[self.skin_place])

    @property
    def morphers(self) -> list[pymxs.Morpher]:
        return [cast("pymxs.Morpher", self.modifiers[place]) for place in self._places({"morpher"})]

    @property
    def shown_shape(self) -> pymxs.Modifier | None:
        return next((self.modifiers[place] for place in self._places({SHOWN_SHAPE})), None)

    @property
    def has_live(self) -> bool:
        return any(self.is_on[self.cut :])

    def rebuilt(self) -> list[pymxs.Modifier]:
        return [self.modifiers[place] for place in self._places(set(REBUILT)) if place >= self.cut]

    def describe(self) -> list[Json]:
        with pymxs.attime(0):
            return [_describe(modifier) for modifier in self.rebuilt()]

    def give_true_results(self) -> None:
        """Only for a scratch copy."""
        for place in self._places(set(_TRUE_RESULT)):
            setattr(self.modifiers[place], *_TRUE_RESULT[self.classes[place]])


def _class_of(modifier: pymxs.Modifier) -> str:
    kind = bridge.class_name(modifier)
    return SHOWN_SHAPE if kind == "morpher" and notes.read(modifier).get("role") == SHOWN_SHAPE else kind


def insert(node: pymxs.Node, modifier: pymxs.Modifier, under: int) -> None:
    """With that many modifiers above it."""
    if under:
        rt.addModifier(node, modifier, before=under)
    else:
        rt.addModifier(node, modifier)


def _describe(modifier: pymxs.Modifier) -> Json:
    kind, unit = bridge.class_name(modifier), bridge.space().unit
    found = {str(name).lower(): rt.getProperty(modifier, name) for name in rt.getPropNames(modifier)}
    settings = {
        name: float(f"{value * (unit if name in REBUILT[kind] else 1):.6g}")
        if isinstance(value, float)
        else value
        for name, value in sorted(found.items())
        if isinstance(value, int | float)
    }
    return {"class": kind, "name": modifier.name, "enabled": modifier.enabled, "settings": settings}


def add_described(node: pymxs.Node, descriptions: Sequence[Json]) -> None:
    """A class or a setting that this release lacks is left out, and the import tells of the other result."""
    unit = bridge.space().unit
    for entry in (
        entry for entry in descriptions if entry["class"] in REBUILT and hasattr(rt, entry["class"])
    ):
        modifier: pymxs.Modifier = getattr(rt, entry["class"])()
        rt.addModifier(node, modifier)
        modifier.name, modifier.enabled = entry["name"], entry["enabled"]
        for name, value in entry["settings"].items():
            # Asked each time, since one setting may be an older name that changes others.
            if _describe(modifier)["settings"].get(name, value) != value:
                rt.setProperty(
                    modifier, rt.Name(name), value / unit if name in REBUILT[entry["class"]] else value
                )


def uses_nurms(node: pymxs.Node) -> bool:
    base = node.baseObject
    return bridge.class_name(base) == "editable_poly" and cast("pymxs.EditablePoly", base).surfSubdivide
