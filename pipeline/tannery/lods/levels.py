"""Plans an asset's levels of detail, and brings them up to date."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from tannery.errors import TanneryError
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.lods.distances import surface_error, with_suggested_distances
from tannery.lods.naming import level_name, places
from tannery.lods.provenance import is_outdated, source_print
from tannery.lods.reducers import chosen_reducer, run_reducer
from tannery.lods.surface import source_of
from tannery.lods.transfer import reduced_mesh
from tannery.model import Array, Asset, Lod, Mesh, Piece, Reduction
from tannery.model.asset import UniqueNames
from tannery.model.lod import MAX_LEVELS, Origin
from tannery.project.settings import Settings

DEFAULT_RATIOS = (0.5, 0.25)
_SHAPELESS = 0.25  # an error of this share of the mesh's size
_GROWTH = 1.3
_FREE_THE_BORDERS = " If no other part meets it, free its borders: keep_borders=False, or --free-borders."


@dataclass(frozen=True)
class Plan:
    """The levels to generate. What is None stays as each mesh has it."""

    ratios: Sequence[float] | None = None
    reducer: str | None = None
    keep_borders: bool | None = None

    def checked(self) -> Plan:
        given = [] if self.ratios is None else _listed(self.ratios)
        ratios = [float(ratio) for ratio in given if isinstance(ratio, Real) and 0 < float(ratio) < 1]
        if len(ratios) < len(given) or ratios != sorted(set(ratios), reverse=True):
            cause = "each ratio has to be a number between 0 and 1, and smaller than the one before it"
            raise TanneryError(
                cause, fix="For example, 0.5 and 0.25 keep a half and a quarter of the triangles."
            )
        if len(ratios) > MAX_LEVELS:
            raise TanneryError(f"there are more than {MAX_LEVELS} ratios", fix="Ask for fewer levels.")
        if self.keep_borders not in (None, True, False):
            raise TanneryError(f"keep_borders is {self.keep_borders!r}", fix="Give True or False.")
        return Plan(
            None if self.ratios is None else ratios,
            self.reducer and chosen_reducer(str(self.reducer)),
            None if self.keep_borders is None else bool(self.keep_borders),
        )

    def applied(self, piece: Piece, names: UniqueNames) -> Piece:
        """With its levels planned, and still to be generated. A hand-made one keeps its place."""
        own = [lod.info.reduction for lod in piece.lods]
        present = dict(zip(places(piece.lods), piece.lods, strict=True))
        ratios = dict(enumerate(DEFAULT_RATIOS if self.ratios is None else self.ratios, 1))
        if self.ratios is None and own:
            ratios = {number: made.ratio for number, made in zip(present, own, strict=True) if made}
        lods = []
        for number in sorted({*present, *ratios}):
            old, ratio = present.get(number), ratios.get(number)
            if old and not old.info.generated:
                lods.append(old)
            elif ratio:
                lod = old or Lod(Piece(names.take(level_name(piece.name, number))))
                last = lod.info.reduction or next(filter(None, reversed(own)), Reduction(ratio))
                reduction = Reduction(
                    float(ratio),
                    last.reducer if self.reducer is None else self.reducer,
                    last.keep_borders if self.keep_borders is None else self.keep_borders,
                )
                lods.append(replace(lod, info=replace(lod.info, reduction=reduction)))
        return replace(piece, lods=tuple(lods))


def _listed(values: object) -> list[Any]:
    """One value stands for a list of one."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def has_faces(piece: Piece) -> bool:
    return bool(piece.final_mesh and len(piece.final_mesh.face_sizes))


def checked_distances(distances: Sequence[float | None]) -> list[float | None]:
    given = [] if distances is None else _listed(distances)
    chosen = [distance for distance in given if distance is not None]
    are_lengths = all(isinstance(distance, Real) and 0 < float(distance) < math.inf for distance in chosen)
    if not are_lengths or chosen != sorted(set(chosen)):
        cause = "each distance has to be a number above 0, and larger than the one before it"
        raise TanneryError(cause, fix="Give them in metres, for LOD 1 first.")
    return given


def with_distances(piece: Piece, distances: Sequence[float | None]) -> Piece:
    """The artist's distance for each level from LOD 1 on. None, or no entry, asks for a suggestion."""
    distances = checked_distances(distances)
    if len(distances) > len(piece.lods):
        cause = f"there are {len(distances)} distances, and '{piece.name}' has {len(piece.lods)} LODs"
        raise TanneryError(cause, fix="Give one for each level from LOD 1 on.")
    padded = [*distances, *[None] * (len(piece.lods) - len(distances))]
    lods = (
        replace(
            lod, info=replace(lod.info, distance=distance and float(distance), own_distance=bool(distance))
        )
        for lod, distance in zip(piece.lods, padded, strict=True)
    )
    return replace(piece, lods=tuple(lods))


@dataclass
class Refresh:
    """Rebuilds stale generated levels, and measures new hand-made ones."""

    settings: Settings
    forgiving: bool = False  # a level that cannot be rebuilt stays as it is, with a warning
    rebuilt: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def asset(self, asset: Asset) -> Asset:
        if not any(piece.lods for piece in asset.pieces):
            return asset
        world = world_matrices(asset)
        pieces = (self._piece(piece, world[piece.name]) if piece.lods else piece for piece in asset.pieces)
        return replace(asset, pieces=tuple(pieces))

    def _piece(self, piece: Piece, world: Array) -> Piece:
        source, lods = source_print(piece), []
        for lod in piece.lods:
            if lod.info.reduction and is_outdated(lod, source):
                lod = self._attempt(piece, world, lod, lod.info.reduction, source)
            if lod.info.generated:
                lod = replace(lod, piece=_following(piece, lod.piece))
            if lod.info.error is None:
                origin = lod.info.origin or Origin(source)
                origin = origin if lod.info.generated else replace(origin, source=source)
                error = _error(piece, lod.piece, world)
                lod = replace(lod, info=replace(lod.info, error=error, origin=origin))
            lods.append(lod)
        return replace(piece, lods=with_suggested_distances(lods, self.settings.error_pixels))

    def _attempt(self, piece: Piece, world: Array, lod: Lod, reduction: Reduction, source: str) -> Lod:
        try:
            reducer = chosen_reducer(reduction.reducer or self.settings.reducer)
            mesh, off = self._in_shape(piece, world, lod.piece.name, reduction, reducer)
        except TanneryError as error:
            problem = TanneryError(f"'{lod.piece.name}' cannot be generated: {error.cause}", fix=error.fix)
            if not self.forgiving:
                raise problem from error
            self.warnings.append(f"{problem} Until then, it stays stale.")
            return lod
        self.rebuilt.append(lod.piece.name)
        info = replace(lod.info, origin=Origin(source, reduction, reducer), error=off)
        # The host's data may have a modifier that the artist has added and switched off.
        level = Piece(lod.piece.name, mesh, properties=lod.piece.properties, host_data=lod.piece.host_data)
        return Lod(level, info)

    def _in_shape(
        self, piece: Piece, world: Array, name: str, reduction: Reduction, reducer: str
    ) -> tuple[Mesh, float]:
        """The level and its error. Seams can use up a small budget, so it grows until the shape is kept."""
        assert piece.final_mesh
        ratio, said = reduction.ratio, len(self.warnings)
        while True:
            mesh = self._reduced(piece.final_mesh, name, replace(reduction, ratio=ratio), reducer)
            error = _error(piece, Piece(name, mesh), world)
            if error <= _SHAPELESS * _size(piece, world) or ratio >= 1:
                break
            ratio = min(max(ratio, mesh.triangle_count / piece.final_mesh.triangle_count) * _GROWTH, 1)
        if ratio != reduction.ratio:
            self.warnings[said:] = [
                f"'{name}' has {mesh.triangle_count:,} triangles, since at a ratio of {reduction.ratio:g} "
                "it would lose its shape."
            ]
        return mesh, error

    def _reduced(self, mesh: Mesh, name: str, reduction: Reduction, reducer: str) -> Mesh:
        with np.errstate(all="ignore"):
            channels = [mesh.positions, *mesh.uv_sets.values(), *(s.deltas for s in mesh.shapes.values())]
            channels += [c.values for c in mesh.color_sets.values()] + (
                [mesh.skin.values] if mesh.skin else []
            )
            if not len(mesh.face_sizes) or not all(np.isfinite(values).all() for values in channels):
                cause = "LOD 0 has no faces, or has values that are not numbers"
                raise TanneryError(cause, fix="Validate it, and repair it.")
            source = source_of(mesh, reduction.keep_borders)
            target = max(round(reduction.ratio * mesh.triangle_count), 4)
            triangles, positions = run_reducer(reducer, source.surface, target)
            stalled = len(triangles) > 1.1 * target + 4
            if stalled:
                # All that could go has gone, and the shape with it. Keep a little of that part.
                spare = round(reduction.ratio * max(mesh.triangle_count - len(triangles), 0) / 4)
                triangles, positions = run_reducer(reducer, source.surface, len(triangles) + spare)
            result = reduced_mesh(source, triangles, positions)
        if stalled:
            kept = "seams and open borders" if source.surface.locked.any() else "seams"
            counts = f"{result.triangle_count:,} triangles instead of {target:,}"
            advice = _FREE_THE_BORDERS if source.surface.locked.any() else ""
            self.warnings.append(f"'{name}' has {counts}, since its {kept} are kept.{advice}")
        return result


def _error(piece: Piece, level: Piece, world: Array) -> float:
    return float(f"{surface_error(piece, level, world):.4g}")


def _size(piece: Piece, world: Array) -> float:
    assert piece.final_mesh
    return float(np.ptp(transform_points(world, piece.final_mesh.positions), axis=0).max())


def _following(base: Piece, level: Piece) -> Piece:
    """A generated level has no place, materials or shape values of its own."""
    assert base.final_mesh and level.mesh
    dialled = base.final_mesh.shapes
    shapes = {
        name: replace(dialled[name], deltas=shape.deltas) if name in dialled else shape
        for name, shape in level.mesh.shapes.items()
    }
    mesh = replace(level.mesh, shapes=shapes)
    return replace(level, mesh=mesh, materials=base.materials, transform=np.eye(4))
