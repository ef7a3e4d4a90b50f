"""Checks that the shapes, joints, maps and materials that sliders and layers name are in the assets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tannery.character.deformation import map_file
from tannery.character.deformation.fitting import Body
from tannery.errors import TanneryError, suggest
from tannery.model import Asset
from tannery.wolfskin import BlendShape, BonePose, Config, DeformationMap, Item, Problem
from tannery.wolfskin.catalog import Catalog
from tannery.wolfskin.item import Version
from tannery.wolfskin.shaping import ArchetypeLayer, DeclaredModifier

# None for a file that cannot be read, which is a problem of its own.
Read = Callable[[Path], Asset | None]
_Fault = tuple[str, str | None]  # the cause and the fix


def layer_problems(item: Item, read: Read) -> Iterator[Problem]:
    for version in item.versions:
        asset = read(version.mesh) if version.layers and version.mesh else None
        for declared in version.layers:
            if asset and (fault := _material_fault(declared.layer.material, asset, "the mesh")):
                yield Problem("error", TanneryError(fault[0], item.path, declared.line, fault[1]))


def slider_problems(catalog: Catalog, read: Read) -> Iterator[Problem]:
    checker = _SliderChecker(catalog, read)
    for slider in catalog.config.sliders.values():
        yield from checker.tags(slider.tag_lines)
        for modifier in slider.modifiers:
            yield from checker.modifier(modifier)
        for layer in slider.layers:
            yield from checker.layer(layer)


class _SliderChecker:
    """What works on no body is an error. What works for only some values of an enum is a warning."""

    def __init__(self, catalog: Catalog, read: Read) -> None:
        self._catalog, self._config, self._read = catalog, catalog.config, read
        self._skin_slots = [name for name, slot in self._config.slots.items() if slot.skin]
        self._bodies: dict[Asset, Body] = {}

    def tags(self, lines: Mapping[str, int]) -> Iterator[Problem]:
        known = dict.fromkeys(value for slot in self._config.slots.values() for value in slot.values)
        known |= dict.fromkeys(tag for one in self._versions(self._skin_slots, ()) for tag in one.tags)
        for tag in (tag for tag in lines if tag not in known):
            cause = f"this never acts, since no skin has the tag '{tag}'"
            yield Problem("warning", TanneryError(cause, self._config.path, lines[tag], suggest(tag, known)))

    def modifier(self, modifier: DeclaredModifier) -> Iterator[Problem]:
        effect, tags, line = modifier.effect, modifier.tags, modifier.line
        skins, meshes = self._versions(self._skin_slots, tags), self._versions(self._config.slots, tags)
        if isinstance(effect, BlendShape):
            # A shape that only a garment has is a slider too, such as a hat's tilt.
            if _shape_fault(effect.name, self._assets(skins)) or not skins:
                if (assets := self._assets(meshes)) and (fault := _shape_fault(effect.name, assets)):
                    yield self._problem(fault, line)
            else:
                yield from self._judge(skins, tags, line, lambda found: _shape_fault(effect.name, found))
        elif isinstance(effect, BonePose):
            yield from self._judge(
                skins or meshes, tags, line, lambda found: _joint_fault(effect.joint, found)
            )
        elif all(path.is_file() for path in (effect.path, effect.robe) if path):
            if fault := _file_fault(effect):
                yield self._problem(fault, line)
            elif not self._skin_slots:
                yield self._problem(("a map needs a body, and no slot is skin", "Mark one as skin."), line)
            else:
                yield from self._judge(skins, tags, line, lambda found: self._map_fault(effect, found))

    def layer(self, layer: ArchetypeLayer) -> Iterator[Problem]:
        """Every mesh that it could lie on needs the material."""
        for version in self._versions([layer.slot], layer.tags):
            name = f"'{version.mesh.name}'" if version.mesh else ""
            for asset in self._assets([version]):
                if fault := _material_fault(layer.layer.material, asset, name):
                    yield self._problem(fault, layer.line)

    def _judge(
        self,
        versions: Sequence[Version],
        tags: Sequence[str],
        line: int,
        fault_in: Callable[[list[Asset]], _Fault | None],
    ) -> Iterator[Problem]:
        if not (assets := self._assets(versions)):
            return
        if fault := fault_in(assets):
            yield self._problem(fault, line)
            return
        for enum in self._config.required_enums:
            for value in [value for value in enum.values if value in tags] or enum.values:
                own = self._assets(version for version in versions if value in version.tags)
                if own and (fault := fault_in(own)):
                    fix = f"Give the modifier the tags of the bodies that it is for, or make it fit {value}."
                    error = TanneryError(f"for {value}, {fault[0]}", self._config.path, line, fix)
                    yield Problem("warning", error)

    def _versions(self, slots: Iterable[str], tags: Sequence[str]) -> list[Version]:
        items = (item for slot in slots for item in self._catalog.items.get(slot, ()))
        return [one for item in items for one in item.versions if _may_suit(self._config, one, tags)]

    def _assets(self, versions: Iterable[Version]) -> list[Asset]:
        meshes = dict.fromkeys(version.mesh for version in versions if version.mesh)
        return [asset for mesh in meshes if (asset := self._read(mesh))]

    def _map_fault(self, effect: DeformationMap, skins: Sequence[Asset]) -> _Fault | None:
        fault = None
        for skin in skins:
            try:
                self._bodies.setdefault(skin, Body([skin])).change(effect)
            except TanneryError as error:
                fault = fault or (f"'{effect.path.name}' does not fit: {error.cause}", error.fix)
            else:
                return None
        return fault

    def _problem(self, fault: _Fault, line: int) -> Problem:
        return Problem("error", TanneryError(fault[0], self._config.path, line, fault[1]))


def _may_suit(config: Config, version: Version, tags: Sequence[str]) -> bool:
    named = [set(enum.values).intersection(tags) for enum in config.required_enums]
    return all(values.intersection(version.tags) for values in named if values)


def _shape_fault(name: str, assets: Sequence[Asset]) -> _Fault | None:
    meshes = (piece.final_mesh for asset in assets for piece in asset.pieces)
    shapes = dict.fromkeys(shape for mesh in meshes if mesh for shape in mesh.shapes)
    fix = suggest(name, shapes) if shapes else "Give the body that shape, and export it."
    return None if name in shapes else (f"no mesh has the blend shape '{name}'", fix)


def _joint_fault(name: str, assets: Sequence[Asset]) -> _Fault | None:
    skeletons = [asset.skeleton for asset in assets if asset.skeleton]
    if any(skeleton.current_name(name) in skeleton.joints for skeleton in skeletons):
        return None
    joints = dict.fromkeys(joint for skeleton in skeletons for joint in skeleton.joints)
    return f"the skeleton has no joint '{name}'", suggest(name, joints) if joints else "Skin the body to one."


def _material_fault(name: str, asset: Asset, subject: str) -> _Fault | None:
    names = dict.fromkeys(material.name for material in asset.materials())
    return None if name in names else (f"{subject} has no material '{name}'", suggest(name, names))


def _file_fault(effect: DeformationMap) -> _Fault | None:
    for path in filter(None, (effect.path, effect.robe)):
        try:
            map_file.read(path)
        except TanneryError as error:
            return f"'{path.name}' cannot be used: {error.cause}", error.fix
    return None
