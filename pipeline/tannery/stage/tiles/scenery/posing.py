"""A level or a MagicaVoxel file, set up for a snapshot."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from tannery.project.tracking import Track, untracked
from tannery.stage.scene.camera import Camera
from tannery.stage.snapshot import Backdrop
from tannery.stage.tiles.scenery.scenery import Scenery, look
from tannery.stage.view import View
from tannery.tiles.kit import Art, Kit, read_kit
from tannery.tiles.level import is_level_name
from tannery.tiles.level.model import ArtObject, Level
from tannery.tiles.level.reading import read_level
from tannery.tiles.vox import read_vox
from tannery.tiles.vox.pieces import scene_asset

_MODEL_AZIMUTH, _MODEL_ELEVATION = 32.0, 26.0
_LEAST_WHOLE = 2  # pixels to a trixel, from which the picture can afford to round down


def backdrop_of(path: Path, side: int | None, hour: float | None, track: Track = untracked) -> Backdrop:
    """By default a level is seen as at its start, and a model from above one corner."""
    level, kit = _read(path, track)
    scenery = Scenery(level, kit)
    scenery.hour = level.start.hour if hour is None else hour

    def arrange(view: View) -> None:
        view.scenery, camera = scenery, view.camera
        for actor in view.world.actors:
            actor.position = actor.position + np.multiply(level.start.position, level.cell_size)
        if side is None and not is_level_name(path):
            camera.azimuth, camera.elevation = _MODEL_AZIMUTH, _MODEL_ELEVATION
            view.frame()
            return
        look(camera, level.start.view if side is None else side)
        view.frame()
        if sizes := [art.voxels.size for art in kit.values() if art.voxels]:
            _fit_to_pixels(camera, max(sorted(set(sizes)), key=sizes.count))

    return Backdrop(path, arrange)


def _read(path: Path, track: Track) -> tuple[Level, Kit]:
    if is_level_name(path):
        level = read_level(path)
        return level, read_kit(level, track=track)
    art = Art(scene_asset(read_vox(path), path.stem, pivot="floor", track=track))
    return Level(art=(ArtObject(path.stem, path),)), {path: art}


def _fit_to_pixels(camera: Camera, trixel: float) -> None:
    """Makes each trixel a whole number of pixels, with its edges on theirs."""
    pixels = math.floor(trixel * camera.focal_length / camera.distance)
    if pixels >= _LEAST_WHOLE:
        camera.distance = trixel * camera.focal_length / pixels
        camera.pan(*-(camera.project(np.zeros(3)) % 1))
