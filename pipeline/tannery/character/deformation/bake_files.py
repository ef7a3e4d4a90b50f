"""Bakes a body's file into map files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery.assets.binding import listed
from tannery.character.deformation import map_file
from tannery.character.deformation.baking import Baker, baked_by_place
from tannery.character.deformation.bitmap import Bitmap, point_uvs
from tannery.character.deformation.layout import UNWRAP_FIX, landmarks, located, matches, overlaps_any
from tannery.character.deformation.nearest import WELD
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.sources import blaming, read_meshes
from tannery.character.deformation.surface import Placed
from tannery.errors import TanneryError, suggest
from tannery.geometry.topology import same_faces
from tannery.model import Array
from tannery.project import history, paths
from tannery.project.notifications import notify
from tannery.project.project import project_for
from tannery.project.source_control import one_command
from tannery.project.tracking import Track, untracked

_NOTICEABLE = 0.0035  # metres
_AMPLE_SIZE = 1024  # a miss at this size is the fault of the UVs
_SAME_LAYOUT = 2e-3  # in UV


@dataclass(frozen=True)
class Baked:
    shape: str
    path: Path
    bytes: int
    box: tuple[int, int]  # columns and rows
    halved: bool
    by_place: bool
    error: float  # metres from the shape, at the 99th percentile of the vertices
    worst_error: float


class Bakery:
    def __init__(self, body: Path, size: int, robe: bool = False, may_halve: bool = True) -> None:
        self._body, self._size, self._robe, self._may_halve = body, size, robe, may_halve
        self._skin = SkinSurface([read_meshes(body)])
        self._bakers: dict[tuple[Placed, ...], Baker] = {}
        self._reasons: set[str] = set()
        if robe and len(self._skin.surface.triangles) > map_file.MAX_CAGE_TRIANGLES:
            cause = f"a cage may have up to {map_file.MAX_CAGE_TRIANGLES:,} triangles"
            raise TanneryError(cause, body, fix="Model a coarser one.")

    def shapes(self, names: Sequence[str] | None = None) -> dict[str, Array]:
        """The offsets of those blend shapes, in any letter case, or of all."""
        known = list(dict.fromkeys(name for placed in self._skin.meshes for name in placed.mesh.shapes))
        if not known:
            fix = "Add one and export, or name a reshaped copy with --target."
            raise TanneryError("it has no blend shapes", self._body, fix=fix)
        folded = {name.casefold(): name for name in known}
        chosen = [name if name in known else folded.get(name.casefold(), name) for name in names or known]
        if unknown := [name for name in chosen if name not in known]:
            raise TanneryError(f"it has no shape '{unknown[0]}'", self._body, fix=suggest(unknown[0], known))
        return {name: self._skin.shape_offsets(name) for name in chosen}

    def target(self, path: Path) -> Array:
        """The offsets to a reshaped copy, which has the body's faces or else its UVs."""
        target, offsets = SkinSurface([read_meshes(path)]), np.zeros_like(self._skin.surface.points)
        missing = []
        for placed in self._skin.meshes:
            twins = [other for other in target.meshes if same_faces(placed.mesh, other.mesh)]
            twins = [other for other in twins if other.name == placed.name] or twins
            if twins:
                # Of two eyes, the one that is on the same side.
                moves = min((twin.points - placed.points for twin in twins), key=lambda own: abs(own).sum())
                offsets[self._skin.points[placed]] = moves
            elif not self._by_uvs(placed, target, path, offsets):
                missing.append(placed.name)
        if len(missing) == len(self._skin.meshes):
            fix = "Reshape a copy of the body, and keep its UVs."
            raise TanneryError(f"it has neither the faces nor the UVs of {self._body.name}", path, fix=fix)
        if missing:
            notify("warning", f"{path}: it has nothing like {listed(missing)}, which the map will not move.")
        offsets[np.abs(offsets).max(axis=1) < WELD] = 0
        return offsets

    def write(
        self, shapes: Mapping[str, Array], output: Path, track: Track = untracked, several: bool = False
    ) -> list[Baked]:
        """`output` is a folder for `several` shapes, and may be for one. None is written if one fails."""
        is_folder = output.is_dir() or (several and output.suffix.lower() != map_file.SUFFIX)
        if len(shapes) > 1 and not is_folder:
            raise TanneryError("one map holds one shape", output, fix="Name a folder for several.")
        files: dict[Path, bytes] = {}
        reports = []
        for name in track(list(shapes), "Baking"):
            path = paths.resolve(paths.file_name(name) + map_file.SUFFIX, output) if is_folder else output
            if paths.fold(str(path)) in map(paths.fold, map(str, files)):
                raise TanneryError("two shapes would have this file", path, fix="Bake them one at a time.")
            if path.exists() and path.suffix.lower() != map_file.SUFFIX and not map_file.is_map(path):
                raise TanneryError("this file is not a map, and stays", path, fix="Name a .dmap file.")
            map_file.require_not_newer(path)
            with blaming(self._body):
                files[path], report = self._baked(name, shapes[name], path)
            reports.append(report)
        with one_command():
            history.save_all(project_for(next(iter(files))), files)
        return reports

    def _baked(self, name: str, offsets: Array, path: Path) -> tuple[bytes, Baked]:
        bitmap = self._in_uvs(name, offsets)
        bitmap = self._by_place(offsets, bitmap) if isinstance(bitmap, str) else bitmap
        data, errors = map_file.encode(bitmap), self._errors(bitmap, offsets)
        if not offsets.any() and not self._robe:
            notify("warning", f"{self._body}: '{name}' moves nothing, so its map is empty.")
        box = bitmap.texels.shape[1], bitmap.texels.shape[0]
        error, worst = float(np.percentile(errors, 99)), float(errors.max())
        return data, Baked(name, path, len(data), box, bitmap.halved, bitmap.by_place, error, worst)

    def _in_uvs(self, name: str, offsets: Array) -> Bitmap | str:
        """The map, or why the body's UVs cannot hold it."""
        skin = self._skin
        moves = skin.surface.areas * offsets.any(axis=1)
        ranked = sorted(skin.meshes, key=lambda placed: -moves[skin.points[placed]].sum())
        if fault := skin.layout_fault(ranked[0]):
            return f"the mesh '{ranked[0].name}' {fault}"
        baker = self._baker(ranked)
        bitmap = baker.bake(offsets, self._robe, self._may_halve)
        errors = self._errors(bitmap, offsets)
        if errors.max() > _NOTICEABLE:
            worst = next(placed for placed, own in skin.points.items() if errors.argmax() in own)
            if errors.argmax() not in baker.points or self._size >= _AMPLE_SIZE:
                return f"the mesh '{worst.name}' has no room of its own in the UVs"
            cause = f"the map of '{name}' misses the shape by up to {errors.max() * 1000:.1f} mm"
            notify("warning", TanneryError(cause, self._body, f"mesh '{worst.name}'", "Try a larger --size."))
        return bitmap

    def _by_place(self, offsets: Array, reason: str) -> Bitmap:
        if len(self._skin.surface.triangles) > map_file.MAX_CAGE_TRIANGLES:
            cause = f"{reason}, and a map by place holds up to {map_file.MAX_CAGE_TRIANGLES:,} triangles"
            raise TanneryError(cause, fix=UNWRAP_FIX)
        if not self._robe and reason not in self._reasons:
            self._reasons.add(reason)
            notify("info", f"{self._body}: {reason}, so the map goes by place, and fits only this body.")
        return baked_by_place(self._skin.surface, offsets)

    def _errors(self, bitmap: Bitmap, offsets: Array) -> Array:
        errors: Array = np.linalg.norm(self._skin.bitmap_offsets(bitmap) - offsets, axis=1)
        return errors

    def _baker(self, ranked: list[Placed]) -> Baker:
        """For the meshes that fit in one layout, of which the earlier have the first claim."""
        skin, layouts = self._skin, self._skin.layouts()
        chosen = ranked[:1]
        for placed in (placed for placed in ranked[1:] if placed in layouts):
            if not overlaps_any(layouts[placed], [layouts[own] for own in chosen]):
                chosen.append(placed)
        key = tuple(placed for placed in skin.meshes if placed in chosen)
        if key not in self._bakers:
            most = map_file.MAX_LANDMARKS // len(key)
            marks = [landmarks(skin.corners(placed), layouts[placed], most) for placed in key]
            uvs = np.concatenate([layouts[placed] for placed in key])
            self._bakers[key] = Baker(skin.part(key), uvs, self._size, np.concatenate(marks))
        return self._bakers[key]

    def _by_uvs(self, placed: Placed, target: SkinSurface, path: Path, offsets: Array) -> bool:
        """Fills in `offsets` for the mesh, if one of the target has its UVs."""
        if self._skin.layout_fault(placed):
            return False
        uvs = self._skin.layouts()[placed]
        with blaming(path):
            layouts = target.layouts()
        part = self._skin.part([placed])
        own = np.unique(part.triangles)
        for other in sorted(layouts, key=lambda other: other.name != placed.name):
            if not matches(
                landmarks(part.points[part.triangles], uvs), target.corners(other), layouts[other]
            ):
                continue
            places = located(point_uvs(part, uvs)[own], layouts[other])
            if np.quantile(places.distances, 0.95) < _SAME_LAYOUT:
                offsets[own] = target.part([other]).carrier(places) @ target.surface.points - part.points[own]
                return True
        return False
