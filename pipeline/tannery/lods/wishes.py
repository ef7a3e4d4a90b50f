"""One mesh's levels of detail as a table that an artist edits, row by row."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tannery.errors import TanneryError
from tannery.lods.levels import DEFAULT_RATIOS, with_distances
from tannery.lods.naming import level_name, places
from tannery.model import Lod, Piece, Reduction
from tannery.model.asset import UniqueNames
from tannery.model.lod import MAX_LEVELS

LEAST_RATIO = 0.001


@dataclass(frozen=True)
class LevelWish:
    name: str | None  # None for a level that is still to be made
    ratio: float | None  # None for a hand-made one
    distance: float | None = None  # None asks for a suggestion


@dataclass(frozen=True)
class Wishes:
    """From LOD 1 on. A setting that is None differs between the levels, and stays so."""

    levels: tuple[LevelWish, ...] = ()
    reducer: str | None = ""
    keep_borders: bool | None = True

    @staticmethod
    def of(piece: Piece) -> Wishes:
        made = [lod.info.reduction for lod in piece.lods if lod.info.reduction] or [Reduction(1)]
        levels = (
            LevelWish(
                lod.piece.name,
                lod.info.reduction.ratio if lod.info.reduction else None,
                lod.info.distance if lod.info.own_distance else None,
            )
            for lod in piece.lods
        )
        reducers, borders = {each.reducer for each in made}, {each.keep_borders for each in made}
        return Wishes(
            tuple(levels),
            reducers.pop() if len(reducers) == 1 else None,
            borders.pop() if len(borders) == 1 else None,
        )

    def with_usual_levels(self) -> Wishes:
        return replace(self, levels=tuple(LevelWish(None, ratio) for ratio in DEFAULT_RATIOS))

    def with_another_level(self) -> Wishes:
        """It has half of what the one before it has."""
        ratio = 1.0
        for level in self.levels:
            ratio = level.ratio or ratio / 2
        return replace(self, levels=(*self.levels, LevelWish(None, max(round(ratio / 2, 3), LEAST_RATIO))))

    def problem(self) -> str | None:
        ratios = [level.ratio for level in self.levels if level.ratio is not None]
        distances = [level.distance for level in self.levels if level.distance is not None]
        if len(self.levels) > MAX_LEVELS:
            return f"a mesh can have up to {MAX_LEVELS} levels"
        if ratios != sorted(set(ratios), reverse=True) or not all(0 < ratio < 1 for ratio in ratios):
            return "each level has to keep less than the one before it"
        if distances != sorted(set(distances)):
            return "each level has to start further away than the one before it"
        return None

    def applied(self, piece: Piece, names: UniqueNames) -> Piece:
        """With its levels planned, and still to be generated."""
        if problem := self.problem():
            raise TanneryError(problem, fix="Correct the levels.")
        present = {lod.piece.name: lod for lod in piece.lods}
        numbers = dict(zip(present, places(piece.lods), strict=True))
        wished = {level.name: level.ratio is not None for level in self.levels if level.name}
        hand_made = {name for name, lod in present.items() if not lod.info.generated}
        if wished.keys() - present.keys() or hand_made != {name for name in wished if not wished[name]}:
            cause = f"the levels of '{piece.name}' have changed in the meantime"
            raise TanneryError(cause, fix="Look at them again.")
        lods, number = [], 0
        for level in self.levels:
            number = numbers[level.name] if level.name else number + 1
            # A level that was removed and added again keeps its node.
            name = level.name or level_name(piece.name, number)
            is_free = name in present and name not in wished
            lod = present[name] if level.name or is_free else Lod(Piece(names.take(name)))
            lods.append(lod if level.ratio is None else self._planned(lod, level.ratio))
        return with_distances(replace(piece, lods=tuple(lods)), [level.distance for level in self.levels])

    def _planned(self, lod: Lod, ratio: float) -> Lod:
        last = lod.info.reduction or Reduction(ratio)
        reduction = Reduction(
            ratio,
            last.reducer if self.reducer is None else self.reducer,
            last.keep_borders if self.keep_borders is None else self.keep_borders,
        )
        return replace(lod, info=replace(lod.info, reduction=reduction))
