"""The skin that a character's garments hide."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery.character.covering.cloth import Garment
from tannery.character.covering.cover import Cover, cover
from tannery.character.covering.levels import level_count
from tannery.character.covering.masks import painted_faces
from tannery.character.covering.outfit import dressed
from tannery.character.covering.probes import Probes
from tannery.character.covering.sheets import cage_faces, vertex_tucks
from tannery.character.part import Part
from tannery.character.store import Store
from tannery.errors import TanneryError
from tannery.model import Array, Asset, Mesh
from tannery.project.files import file_digest

BySlot = dict[str, dict[Mesh, Array]]
_Skins = tuple[Asset, ...]


@dataclass(frozen=True)
class _Mask:
    path: Path
    digest: str | None


@dataclass(frozen=True)
class _Result:
    hidden: dict[Mesh, Array]
    tucks: dict[Mesh, Array]


class Coverage:
    """Remembers its work for as long as it is given the same `Asset` objects.

    Parts come whole and neutral. The arrays that it gives are not to be changed.
    """

    def __init__(self, store: Store | None = None) -> None:
        self._store = store or Store()
        self._probes = functools.lru_cache(16)(Probes)
        self._cover = functools.lru_cache(512)(self._new_cover)
        self._painted = functools.lru_cache(128)(self._new_painted)
        self._outfit = functools.lru_cache(16)(self._new_outfit)

    def hidden_skin(self, parts: Sequence[Part]) -> BySlot:
        """(F,) flags for each mesh, cage and LOD, by skin slot."""
        return {slot: result.hidden for slot, result in self._results(parts).items()}

    def tucks(self, parts: Sequence[Part]) -> BySlot:
        """(V, 3) offsets, in each final mesh's own space, that put the skin which stays under the cloth."""
        return {slot: result.tucks for slot, result in self._results(parts).items()}

    def _results(self, parts: Sequence[Part]) -> dict[str, _Result]:
        skins = [part for part in parts if part.solved.skin and part.solved.hiding]
        worn = [part for part in parts if not part.solved.skin and part.solved.hiding]
        if not skins or not worn:
            return {}
        garments = frozenset(Garment.of(part) for part in worn if not part.solved.skin_mask)
        masks = frozenset(_mask(part.solved.skin_mask) for part in worn if part.solved.skin_mask)
        results = self._outfit(tuple(part.asset for part in skins), garments, masks)
        return {part.solved.slot: result for part, result in zip(skins, results, strict=True)}

    def _new_cover(self, skins: _Skins, lod: int, garment: Garment) -> Cover:
        key = ("cover", skins, lod, garment)
        return Cover(**self._store.get(key, lambda: vars(cover(self._probes(skins, lod), garment, lod))))

    def _new_painted(self, skins: _Skins, lod: int, mask: _Mask) -> list[Array]:
        return painted_faces(self._probes(skins, lod), mask.path)

    def _new_outfit(
        self, skins: _Skins, garments: frozenset[Garment], masks: frozenset[_Mask]
    ) -> list[_Result]:
        results = [_Result({}, {}) for _ in skins]
        for lod in range(max(map(level_count, skins))):
            probes = self._probes(skins, lod)
            painted = [np.zeros(len(sheet.level.placed.mesh.face_sizes), bool) for sheet in probes.sheets]
            for mask in masks:
                painted = [a | b for a, b in zip(painted, self._painted(skins, lod, mask), strict=True)]
            masked = np.zeros(len(probes), bool)
            for sheet, faces in zip(probes.sheets, painted, strict=True):
                masked[sheet.probes[faces[sheet.level.faces[sheet.triangles]]]] = True
            covers = [self._cover(skins, lod, garment) for garment in garments]
            gone, depths, slack = dressed(probes, covers, masked)
            by_sheet = vertex_tucks(probes, depths, slack)
            for sheet, faces, tucks in zip(probes.sheets, painted, by_sheet, strict=True):
                result, piece, mesh = results[sheet.owner], sheet.level.piece, sheet.level.placed.mesh
                if mesh not in result.hidden:
                    result.hidden[mesh] = faces | sheet.faces_with_all(gone[sheet.probes])
                    result.tucks[mesh] = tucks
                    if piece.mesh and piece.evaluated:
                        result.hidden[piece.mesh] = cage_faces(piece.mesh, mesh, result.hidden[mesh])
        return results


def _mask(path: Path) -> _Mask:
    if not path.is_file():
        raise TanneryError("this skin mask does not exist", path, fix="Restore it, or take it off its item.")
    return _Mask(path, file_digest(path))
