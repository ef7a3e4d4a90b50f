"""Makes characters' parts, and remembers each step, so that a change redoes only its share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tannery.character.covering.cloth import Garment
from tannery.character.covering.skin import BySlot, Coverage
from tannery.character.deformation.fitting import Body
from tannery.character.figure import Figure, Setting
from tannery.character.following import Deformation, Follower, from_version
from tannery.character.live import Live, LivePart
from tannery.character.memo import Memo
from tannery.character.part import Part
from tannery.character.shaping import shaped, targets_of
from tannery.character.shelf import Shelf, with_materials
from tannery.character.stance import Stance
from tannery.character.store import Store
from tannery.character.subparts import lost_faces
from tannery.character.trimming import either, trimmed
from tannery.model import Array, Asset, Mesh, Skeleton
from tannery.project.files import digest
from tannery.wolfskin import Solution, SolvedMesh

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
    """For one thread at a time. Each step keeps its last `capacity` results; a changed file is read again."""

    def __init__(self, capacity: int = 64, store: Store | None = None, outfits: int | None = None) -> None:
        """`outfits` is the capacity for hidden skin, which a crowd of few parts has much of."""
        self._store = store or Store()
        self.shelf = Shelf(capacity)
        # Their own, or a folder of clips would push the parts out for every character of a list.
        self._clips = Shelf(16 * capacity)
        self._coverage = Coverage(self._store)
        self._covered: Memo[tuple[BySlot, BySlot]] = Memo(outfits or capacity)
        self._followers: Memo[Follower] = Memo(capacity)
        self._shaped: Memo[Asset] = Memo(capacity)
        self._trimmed: Memo[Asset] = Memo(capacity)
        self._finished: Memo[Asset] = Memo(capacity)
        self._skeletons: Memo[Skeleton | None] = Memo(capacity)
        self._bodies: Memo[Body] = Memo(_BODIES)
        self._stances: Memo[Stance | None] = Memo(_BODIES)
        self._joint_offsets: Memo[Array] = Memo(_JOINT_OFFSETS)

    @property
    def work(self) -> dict[str, int]:
        """How often each step has run, rather than been remembered."""
        return {
            "read": self.shelf.files.made + self._clips.files.made,
            "cover": self._covered.made,
            "fit": self._followers.made,
            "shape": self._shaped.made,
            "trim": self._trimmed.made,
            "colour": self.shelf.colourings.made,
        }

    def parts(self, solution: Solution, morphs: Sequence[str] = (), hiding: bool = True) -> list[Part]:
        """Hidden, paired, shaped and coloured, on one skeleton. The sliders `morphs` stay morph targets.

        A part that has not changed is the same `Asset` object as before.
        """
        whole = self.shelf.parts(solution)
        figure = self._figure(solution, whole)
        setting, targets = figure.setting(figure.weights({})), targets_of(figure, morphs)
        figure.warn_of_missing_shapes([part.asset for part in whole], morphs)
        skeleton, (covered, tucks) = self._skeleton(figure, setting), self._cover(whole, hiding)
        parts = []
        for part in whole:
            solved, follower = part.solved, self._follower(part, whole)
            shares = [figure.share(follower, at) for one in targets for at in (one.start, one.end)]
            key = (figure.share(follower, setting), *shares, *((one.name, one.weight) for one in targets))
            asset = self._shaped.get(key, partial(shaped, figure, follower, setting, targets))
            under = covered.get(solved.slot, {}), tucks.get(solved.slot, {})
            key = (asset, solved.hidden, solved.marking_colors, *map(_as_key, under))
            asset = self._trimmed.get(key, partial(trimmed, part.asset, asset, solved, *under))
            coloured = self.shelf.coloured(part)
            key = (asset, coloured, skeleton, figure.stance() if asset.clips else None)
            asset = self._finished.get(key, partial(figure.on, skeleton, with_materials(asset, coloured)))
            parts.append(Part(solved, asset))
        return parts

    def clips(self, solution: Solution, paths: Sequence[Path]) -> list[Asset]:
        """Files of clips, as they have to be for the shaped skeleton."""
        figure = self._figure(solution, self.shelf.parts(solution))
        assets = [self._clips.clips(path) for path in paths]
        neutral = figure.skeleton or next((asset.skeleton for asset in assets), None)
        skeleton = self._skeleton(figure, figure.setting(figure.weights({}))) or neutral
        return [
            figure.on(skeleton, self._clips.on(neutral, asset, path))
            for asset, path in zip(assets, paths, strict=True)
        ]

    def preview(self, solution: Solution, hiding: bool = True) -> Preview:
        """For a host, which has the whole meshes and may only change how they are shown."""
        whole = self.shelf.parts(solution)
        figure = self._figure(solution, whole)
        setting, (covered, tucks) = figure.setting(figure.weights({})), self._cover(whole, hiding)
        figure.warn_of_missing_shapes([part.asset for part in whole])
        parts = {}
        for part in whole:
            slot, offsets = part.solved.slot, figure.offsets(self._follower(part, whole), setting)
            for mesh, tuck in tucks.get(slot, {}).items():
                offsets[mesh] += tuck
            parts[slot] = PartPreview(part.solved, part.asset, _used(offsets), _hidden(part, covered))
        return Preview(parts, self._skeleton(figure, setting), figure.skeleton)

    def live(self, solution: Solution, level: int = 0, hiding: bool = True) -> Live:
        """For dragging sliders. Ask anew after any other change, also to a file."""
        return Live(*self.fitted(solution, hiding), level)

    def fitted(self, solution: Solution, hiding: bool = True) -> tuple[Figure, list[LivePart]]:
        """For an engine that shapes and hides as it draws: whole parts, which characters share."""
        whole = self.shelf.parts(solution)
        covered, tucks = self._cover(whole, hiding)
        parts = [
            LivePart(slot, self._follower(part, whole), _hidden(part, covered), tucks.get(slot, {}))
            for slot, part in zip(solution.meshes, whole, strict=True)
        ]
        return self._figure(solution, whole), parts

    def skin_offsets(self, solution: Solution) -> Callable[[Mapping[str, float]], dict[Mesh, Array]]:
        """Gives (V, 3) for each whole mesh of the skin at any slider values, without fitting the clothes."""
        whole = self.shelf.parts(solution)
        figure = self._figure(solution, whole)
        followers = [self._follower(part, whole) for part in whole if part.solved.skin]

        def at(values: Mapping[str, float]) -> dict[Mesh, Array]:
            setting = figure.setting(figure.weights(values))
            each = (figure.offsets(follower, setting, joints_move=False) for follower in followers)
            return {mesh: own for offsets in each for mesh, own in offsets.items()}

        return at

    def tidy(self) -> None:
        """Keeps the results, and frees the working data of hiding and fitting, which is far larger."""
        self._coverage = Coverage(self._store)
        for follower in self._followers.results():
            follower.tidy()

    def _figure(self, solution: Solution, whole: Sequence[Part]) -> Figure:
        assets, skins = tuple(part.asset for part in whole), _skins(whole)
        skeleton = next((asset.skeleton for asset in assets if asset.skeleton), None)

        def joint_offsets(effect: Deformation, version: Hashable) -> Array:
            assert skeleton
            make = partial(self._body(skins).joint_offsets, skeleton, effect)
            key = (skins, skeleton, effect, version)
            return self._joint_offsets.get(key, partial(from_version, effect, version, make))

        def stance() -> Stance | None:
            return self._stances.get(assets, lambda: Stance.of(assets, skeleton) if skeleton else None)

        return Figure(solution, skeleton, joint_offsets, stance, self.shelf.digests)

    def _skeleton(self, figure: Figure, setting: Setting) -> Skeleton | None:
        key = (figure.skeleton, setting.joint_offsets.tobytes())
        return self._skeletons.get(key, lambda: figure.shaped_skeleton(setting))

    def _cover(self, whole: Sequence[Part], hiding: bool) -> tuple[BySlot, BySlot]:
        """The skin's hidden faces, and the offsets that tuck the rest under the cloth."""
        if not hiding:
            return {}, {}
        worn = tuple((part.asset, replace(part.solved, overrides=(), layers=())) for part in whole)
        # Of the overrides, only those that make cloth sheer count.
        garments = tuple(Garment.of(part) for part in whole if not part.solved.skin)
        key = (worn, garments, self.shelf.digests.of(*(part.solved.skin_mask for part in whole)))
        return self._covered.get(
            key, lambda: (self._coverage.hidden_skin(whole), self._coverage.tucks(whole))
        )

    def _follower(self, part: Part, whole: Sequence[Part]) -> Follower:
        asset, how, skins = part.asset, part.solved.fit, _skins(whole)
        return self._followers.get(
            (asset, how, skins), lambda: Follower(self._body(skins), asset, how, self._store, skins)
        )

    def _body(self, skins: tuple[Asset, ...]) -> Body:
        return self._bodies.get(skins, lambda: Body(skins))


def _skins(parts: Sequence[Part]) -> tuple[Asset, ...]:
    return tuple(part.asset for part in parts if part.solved.skin)


def _hidden(part: Part, covered: BySlot) -> dict[Mesh, Array]:
    return _used(either(lost_faces(part.asset, part.solved), covered.get(part.solved.slot, {})))


def _used(arrays: Mapping[Mesh, Array]) -> dict[Mesh, Array]:
    return {mesh: values for mesh, values in arrays.items() if values.any()}


def _as_key(arrays: Mapping[Mesh, Array]) -> Hashable:
    return tuple((mesh, digest(values.tobytes())) for mesh, values in _used(arrays).items())
