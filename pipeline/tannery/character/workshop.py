"""Makes characters' parts, and remembers each step, so that a change redoes only its share."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tannery.character.figure import Figure
from tannery.character.following import Deformation, Follower
from tannery.character.memo import Memo
from tannery.character.part import Part
from tannery.character.shaping import shaped, targets_of
from tannery.character.shelf import Shelf, with_materials
from tannery.character.stance import Stance
from tannery.character.subparts import lost_faces
from tannery.character.trimming import either, paired
from tannery.model import Array, Asset, Mesh, Skeleton
from tannery.wolfskin import Solution, SolvedMesh

if TYPE_CHECKING:
    from tannery.character.deformation.fitting import Body

_BODIES = 8
_JOINT_OFFSETS = 4096


@dataclass(frozen=True, eq=False)
class PartPreview:
    solved: SolvedMesh
    asset: (
        Asset  # whole and neutral, as its file has it. The meshes below are its own: cages, finals and LODs.
    )
    offsets: dict[Mesh, Array]  # (V, 3) in the mesh's own space; a mesh that stays as it is has none
    hidden: dict[Mesh, Array]  # (F,) lost to pairing, or skin under clothes; a mesh that is whole has none


@dataclass(frozen=True, eq=False)
class Preview:
    """The offsets go with the shaped skeleton: an attachment's are on top of its joint's move."""

    parts: dict[str, PartPreview]  # by slot
    skeleton: Skeleton | None  # shaped; `neutral` itself if no joint moves. Joints never turn or scale.
    neutral: Skeleton | None


class Workshop:
    """For one thread at a time. Each step keeps its last `capacity` results, and files are watched."""

    def __init__(self, capacity: int = 64) -> None:
        self.shelf = Shelf(capacity)
        self._covered: Memo[dict[str, dict[Mesh, Array]]] = Memo(capacity)
        self._trimmed: Memo[Asset] = Memo(capacity)
        self._cages: Memo[Asset] = Memo(capacity)
        self._followers: Memo[Follower] = Memo(capacity)
        self._shaped: Memo[Asset] = Memo(capacity)
        self._bodies: Memo[Body] = Memo(_BODIES)
        self._stances: Memo[Stance | None] = Memo(_BODIES)
        self._joint_offsets: Memo[Array] = Memo(_JOINT_OFFSETS)

    @property
    def work(self) -> dict[str, int]:
        """How often each step has run, rather than been remembered."""
        steps = {
            "read": self.shelf.files,
            "cover": self._covered,
            "trim": self._trimmed,
            "fit": self._followers,
            "shape": self._shaped,
            "colour": self.shelf.colourings,
        }
        return {name: memo.made for name, memo in steps.items()}

    def parts(self, solution: Solution, morphs: Sequence[str] = (), hiding: bool = True) -> list[Part]:
        """Hidden, paired, shaped and coloured, on one skeleton. The sliders in `morphs` stay morph targets."""
        whole, figure = self.shelf.parts(solution), self.figure(solution)
        setting, targets = figure.setting(figure.weights({})), targets_of(figure, morphs)
        skeleton = figure.shaped_skeleton(setting)
        parts = []
        for part, follower in zip(whole, self._trimmed_followers(whole, hiding), strict=True):
            key = (
                figure.share(follower, setting),
                *(
                    (t.name, t.weight, figure.share(follower, t.start), figure.share(follower, t.end))
                    for t in targets
                ),
            )
            asset = self._shaped.get(key, functools.partial(shaped, figure, follower, setting, targets))
            asset = replace(
                asset, skeleton=asset.skeleton and skeleton, clips=figure.with_clips_refitted(asset, skeleton)
            )
            parts.append(Part(part.solved, with_materials(asset, self.shelf.materials(part))))
        return parts

    def clips(self, solution: Solution, paths: Sequence[Path]) -> list[Asset]:
        """Files of clips, as they have to be for the shaped skeleton."""
        figure, assets = self.figure(solution), [self.shelf.clips(path) for path in paths]
        neutral = figure.skeleton or next((asset.skeleton for asset in assets), None)
        skeleton = figure.shaped_skeleton(figure.setting(figure.weights({}))) or neutral
        assets = [self.shelf.on(neutral, asset, path) for asset, path in zip(assets, paths, strict=True)]
        return [
            replace(asset, skeleton=skeleton, clips=figure.with_clips_refitted(asset, skeleton))
            for asset in assets
        ]

    def preview(self, solution: Solution, hiding: bool = True) -> Preview:
        """For a host, which has the whole meshes and may only change how they are shown."""
        whole, figure = self.shelf.parts(solution), self.figure(solution)
        setting, covered = figure.setting(figure.weights({})), self._covered_skin(whole, hiding)
        parts = {}
        for part in whole:
            offsets: dict[Mesh, Array] = {}
            for asset in (self._as_cages(part.asset), part.asset):
                offsets |= figure.offsets(self._follower(asset, part.solved, whole), setting)
            hidden = either(lost_faces(part.asset, part.solved), covered.get(part.solved.slot, {}))
            parts[part.solved.slot] = PartPreview(part.solved, part.asset, _used(offsets), _used(hidden))
        return Preview(parts, figure.shaped_skeleton(setting), figure.skeleton)

    def figure(self, solution: Solution) -> Figure:
        whole = self.shelf.parts(solution)
        assets, skins = tuple(part.asset for part in whole), _skins(whole)
        skeleton = next((asset.skeleton for asset in assets if asset.skeleton), None)

        def joint_offsets(effect: Deformation, version: Hashable) -> Array:
            assert skeleton
            key = (skins, skeleton, effect, version)
            return self._joint_offsets.get(key, lambda: self._body(skins).joint_offsets(skeleton, effect))

        def stance() -> Stance | None:
            return self._stances.get(assets, lambda: skeleton and Stance.of(assets, skeleton))

        return Figure(solution, skeleton, joint_offsets, stance, self.shelf.digests)

    def _trimmed_followers(self, whole: Sequence[Part], hiding: bool) -> list[Follower]:
        covered, followers = self._covered_skin(whole, hiding), []
        for part in whole:
            solved, flags = part.solved, covered.get(part.solved.slot, {})
            packed = tuple((mesh, np.packbits(own).tobytes()) for mesh, own in flags.items())
            key = (part.asset, solved.hidden, solved.marking_colors, packed)
            trimmed = self._trimmed.get(key, functools.partial(paired, part.asset, solved, flags))
            followers.append(self._follower(trimmed, solved, whole))
        return followers

    def _covered_skin(self, whole: Sequence[Part], hiding: bool) -> dict[str, dict[Mesh, Array]]:
        return {}

    def _as_cages(self, asset: Asset) -> Asset:
        if not any(level.evaluated for level in asset.levels()):
            return asset
        pieces = (piece.with_levels(lambda level: replace(level, evaluated=None)) for piece in asset.pieces)
        return self._cages.get(asset, lambda: replace(asset, pieces=tuple(pieces)))

    def _follower(self, asset: Asset, solved: SolvedMesh, whole: Sequence[Part]) -> Follower:
        skins = _skins(whole)
        return self._followers.get(
            (asset, solved.fit, skins), lambda: Follower(asset, solved.fit, lambda: self._body(skins))
        )

    def _body(self, skins: tuple[Asset, ...]) -> Body:
        from tannery.character.deformation.fitting import Body

        return self._bodies.get(skins, lambda: Body(skins))


def _skins(parts: Sequence[Part]) -> tuple[Asset, ...]:
    return tuple(part.asset for part in parts if part.solved.skin)


def _used(arrays: dict[Mesh, Array]) -> dict[Mesh, Array]:
    return {mesh: values for mesh, values in arrays.items() if values.any()}
