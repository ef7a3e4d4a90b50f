"""Everything that dragging needs of a character, worked out beforehand so that no drag has to wait."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery.character import hotspots
from tannery.character.hotspots import Hotspots, file_format
from tannery.character.hotspots.writing import FOLDER
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.paths import files_in
from tannery.project.project import project_for
from tannery.project.tracking import Track, untracked
from tannery.stage.actor import Actor
from tannery.stage.scene.costume import Costume
from tannery.stage.scene.form import Form
from tannery.stage.shaping.face import Face, face_of
from tannery.stage.world import World
from tannery.wolfskin import DeformationMap, Solution
from tannery.wolfskin.reader import HOTSPOTS_SUFFIX

_AROUND_FACE = 0.22  # of its size


@dataclass(frozen=True, eq=False)
class Kit:
    key: Hashable
    hotspots: Hotspots
    face: Face
    files: frozenset[Path]  # a change to any of them calls for a new kit

    def is_on_face(self, actor: Actor, point: Array) -> bool:
        low, high = self.face_box(actor)
        return bool(((low <= point) & (point <= high)).all())

    def face_box(self, actor: Actor) -> Array:
        """(2, 3) in the world, with room for hair. Without a face, it is the whole character's."""
        flags = self.face.vertices
        own = [
            actor.points(level)[flags[level.mesh][level.surface.vertices]]
            for level in actor.levels(0)
            if level.mesh in flags
        ]
        if not any(map(len, own)):
            return actor.box
        points = np.concatenate(own)
        margin = _AROUND_FACE * np.ptp(points, axis=0).max()
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def key_of(costume: Costume) -> Hashable:
    """Equal for costumes that one kit serves: the sliders' values and the colours make no difference."""
    assert costume.solution and costume.figure
    sliders = costume.solution.sliders
    effects = [modifier.effect for slider in sliders.values() for modifier in slider.modifiers]
    return (
        tuple((part.asset, part.solved.skin, part.solved.fit) for part in costume.parts),
        tuple((name, one.low, one.high, one.modifiers) for name, one in sliders.items()),
        tuple(costume.figure.version(one) for one in effects if isinstance(one, DeformationMap)),
    )


def prepare(world: World, costume: Costume, track: Track = untracked) -> Kit:
    """For any thread. It lets go of the lock between steps, so that the window is never held up for long."""
    solution = costume.solution
    assert solution
    with world.lock:
        spots = hotspots.for_character(world.workshop, solution)
    with world.lock:
        face = face_of(world.workshop, solution)
    for name, slider in track(list(solution.sliders.items()), f"Preparing {costume.name}"):
        for end in (slider.low, slider.high):
            # A form fits the clothes to the effects that it uses, and they stay fitted.
            with world.lock:
                Form(costume, {name: end})
    spots.preload()
    return Kit(key_of(costume), spots, face, _hotspot_files(solution))


def _hotspot_files(solution: Solution) -> frozenset[Path]:
    """Also those that are broken, and the folder where a new one would be."""
    project = project_for(solution.trace.root)
    found = {solution.trace.config.path.parent / FOLDER}
    for path in files_in(project.root, (HOTSPOTS_SUFFIX,)):
        found.add(path)
        with suppress(TanneryError):
            file = file_format.read(project, path)
            found.update(skin.map for skin in file.skins)
            found.update(one.highlight for region in file.regions for one in region.wedges if one.highlight)
    return frozenset(found)
