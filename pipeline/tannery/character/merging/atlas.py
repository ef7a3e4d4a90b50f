"""One set of images for all of a mesh's surfaces, with the UVs and materials that read it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tannery.character.merging.charts import Charted, charted, swatch
from tannery.character.merging.packing import Packing, pack
from tannery.character.merging.painting import Paint, painted
from tannery.character.merging.surfaces import COLOR_MAPS, MAPS, Factor, Surface
from tannery.errors import TanneryError
from tannery.geometry.topology import face_normals
from tannery.model import Array, Material, Mesh, Texture
from tannery.model.material import TEXTURE_CHANNELS
from tannery.project.paths import file_name

# Below this, one cut-off for all would leave the other cut-outs too few levels of alpha.
_LOWEST_CUTOFF = 0.25


@dataclass(frozen=True, eq=False)
class Patch:
    """The faces of one mesh that have one surface."""

    surface: Surface
    mesh: Mesh
    faces: Array | slice  # (F,) flags, or all
    corners: Array | slice  # (C,) likewise
    rows: Array | slice  # where its corners are in the merged mesh

    def uvs(self, name: str | None) -> Array:
        """Without a set, any layout in which faces have an area."""
        mesh = self.mesh
        if mesh.uv_sets:
            return (mesh.uv_sets[name] if name is not None else next(iter(mesh.uv_sets.values())))[
                self.corners
            ]
        points = mesh.positions[mesh.corner_vertices[self.corners]]
        slanted: Array = points[:, :2] + points[:, 2:] * np.array([0.61, 0.37], np.float32)
        return slanted

    def area(self) -> float:
        return float(np.nan_to_num(np.linalg.norm(face_normals(self.mesh)[self.faces], axis=1)).sum() / 2)


@dataclass(frozen=True, eq=False)
class Atlas:
    uv_sets: dict[str, Array]
    materials: tuple[Material, ...]
    slots: dict[Surface, int]
    size: int  # its longest side


def build_atlas(title: str, patches: Sequence[Patch], corner_count: int, size: int, limit: int) -> Atlas:
    """No larger than `size`, unless its cells are too many for that; and never than `limit`."""
    by_surface: dict[Surface, list[Patch]] = {}
    for patch in patches:
        by_surface.setdefault(patch.surface, []).append(patch)
    surfaces = list(by_surface)
    cutoff = min(max(min((each.cutoff for each in surfaces if each.cutoff), default=0.5), _LOWEST_CUTOFF), 1)
    values: dict[str, Any] = {"AlphaCutoff": cutoff}
    paints: dict[str, dict[Surface, Paint]] = {}
    for name in MAPS:
        factor, paints[name] = _factored(name, surfaces, cutoff)
        values |= _values(name, factor)
    used = [each.texture for surface in surfaces for each in surface.channels if each.texture]
    nearest = bool(used) and all(texture.nearest for texture in used)

    uv_sets: dict[str, Array] = {}
    textures: dict[str, Texture] = {}
    longest = 0
    for number, names in enumerate(_layouts([name for name in MAPS if paints[name]], surfaces)):
        layout = {surface: _chart(surface, names, own, not nearest) for surface, own in by_surface.items()}
        packing = _packing(title, list(layout.values()), size, limit)
        longest = max(longest, packing.width, packing.height)
        uv_set = f"Atlas{number + 1}" if number else "Atlas"
        uv_sets[uv_set] = _atlas_uvs(layout, by_surface, packing, corner_count)
        for name in names:
            cells = [paints[name][surface] for surface, found in layout.items() for _ in found.charts]
            image = painted(file_name(title), name, packing, cells)
            texture = Texture(image, uv_set=uv_set, wrap=("clamp", "clamp"), nearest=nearest)
            textures |= {key: replace(texture, channel=TEXTURE_CHANNELS[key]) for key in MAPS[name]}
    return Atlas(uv_sets, *_materials(Material(title, values, textures), surfaces), longest)


def _factored(name: str, surfaces: list[Surface], cutoff: float) -> tuple[Factor, dict[Surface, Paint]]:
    """The merged material's factor, and what is left for its image: nothing, if the factor says it all."""
    channels = [surface.channel(name) for surface in surfaces]
    factors = np.array([channel.factor for channel in channels])
    if name == "color":
        factors[:, 3] *= [cutoff / surface.cutoff if surface.cutoff else 1 for surface in surfaces]
    if (factors == factors[0]).all() and not any(channel.texture for channel in channels):
        return tuple(factors[0].tolist()), {}
    # Brightness above 1 has to stay outside the image; and where no surface is metal, nor is the material.
    common = np.ones(4)
    if name == "emission":
        common[:3] = max(factors[:, :3].max(), 1)
    elif name == "surface":
        common[2] = factors[:, 2].any()
    rests = factors / np.where(common > 0, common, 1)
    return tuple(common.tolist()), {
        surface: Paint(replace(channel, factor=tuple(rest)), name == "color" and not surface.is_opaque)
        for surface, channel, rest in zip(surfaces, channels, rests.tolist(), strict=True)
    }


def _values(name: str, factor: Factor) -> dict[str, Any]:
    if name == "color":
        return {"DiffuseColor1": factor[:3], "Opacity": factor[3]}
    if name == "surface":
        return {"Roughness": factor[1], "Metallic": factor[2]}
    if name == "emission":
        peak = max(1.0, *factor[:3])
        return {"EmissiveColor": tuple(part / peak for part in factor[:3]), "EmissiveStrength": peak}
    return {}


def _layouts(names: list[str], surfaces: list[Surface]) -> list[list[str]]:
    """The maps that can share UVs: those that no surface reads through different sets."""

    def agree(group: list[str]) -> bool:
        textures = ([surface.channel(name).texture for name in group] for surface in surfaces)
        return all(len({texture.uv_set for texture in own if texture}) < 2 for own in textures)

    layouts: list[list[str]] = [[]]
    for name in names:
        if (home := next((group for group in layouts if agree([*group, name])), None)) is None:
            layouts.append(home := [])
        home.append(name)
    return layouts


def _chart(surface: Surface, names: list[str], patches: list[Patch], smooth: bool) -> Charted:
    textures = [(found, name in COLOR_MAPS) for name in names if (found := surface.channel(name).texture)]
    uvs = np.concatenate([patch.uvs(textures[0][0].uv_set if textures else None) for patch in patches])
    if not textures:
        return swatch(uvs)
    face_sizes = np.concatenate([patch.mesh.face_sizes[patch.faces] for patch in patches])
    return charted(uvs, face_sizes, sum(patch.area() for patch in patches), textures, smooth)


def _packing(title: str, layout: list[Charted], size: int, limit: int) -> Packing:
    charts = [chart for found in layout for chart in found.charts]
    while not (packing := pack(charts, size)):
        if (size := size * 2) > limit:
            cause = f"its {len(layout)} materials do not fit an atlas of {limit} by {limit}"
            raise TanneryError(cause, place=title, fix="Raise atlas_size in tannery.toml.")
    return packing


def _atlas_uvs(
    layout: dict[Surface, Charted], patches: dict[Surface, list[Patch]], packing: Packing, count: int
) -> Array:
    result, first = np.empty((count, 2), np.float32), 0
    size = np.array([packing.width, packing.height])
    scales = np.array([cell.scale for cell in packing.cells]) / size
    shifts = np.array([cell.shift for cell in packing.cells]) / size
    for surface, found in layout.items():
        cells = first if found.corner_charts is None else first + found.corner_charts
        uvs = found.uvs * scales[cells] + shifts[cells]
        for patch in patches[surface]:
            rows = patch.rows
            length = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
            result[rows], uvs = uvs[:length], uvs[length:]
        first += len(found.charts)
    return result


def _materials(common: Material, surfaces: list[Surface]) -> tuple[tuple[Material, ...], dict[Surface, int]]:
    """One for each way of drawing that no image can stand in for. Blended ones come last."""
    states = sorted({(surface.blended, surface.double_sided) for surface in surfaces})
    slots = {surface: states.index((surface.blended, surface.double_sided)) for surface in surfaces}
    materials = []
    for slot, (blended, double_sided) in enumerate(states):
        is_cut = any(surface.cutoff for surface in surfaces if slots[surface] == slot)
        mode = "BLEND" if blended else "MASK" if is_cut else "OPAQUE"
        name = (
            common.name + "_Blend" * blended + "_DoubleSided" * (double_sided and (blended, False) in states)
        )
        textures = {
            key: texture
            for key, texture in common.textures.items()
            if key != "OpacityTexture" or mode != "OPAQUE"
        }
        values = common.values | {"AlphaMode": mode, "DoubleSided": double_sided}
        materials.append(Material(name, values, textures))
    return tuple(materials), slots
