"""A small kit of triles, and levels drawn as rows of text."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from tannery.assets.storing import store
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.project.project import project_for
from tannery.tiles.art import asset_of
from tannery.tiles.kit import Art
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.writing import level_text
from tannery.tiles.voxels import Voxels

NOWHERE = Path("/kit").absolute()  # the folder of a kit that is only in memory
GLASS = 5  # the palette's one see-through colour
PALETTE = np.full((256, 4), 255, np.uint8)
PALETTE[:, :3] = np.random.default_rng(0).integers(40, 256, (256, 3))
PALETTE[:6] = [
    (0, 0, 0, 0),
    (200, 80, 60, 255),
    (220, 190, 90, 255),
    (90, 110, 200, 255),
    (70, 170, 70, 255),
    (150, 220, 240, 110),
]
LETTERS = {"#": "cube", "X": "wall", "_": "slab", "|": "post", "o": "glass", "*": "plant", "?": "invisible"}
_COLLISIONS = {"wall": "all", "post": "none", "plant": "immaterial"}


def trile_art(cells=None, color=1, name="Trile", cell_size=1.0):
    """`cells` are cubic: flags, which get `color`, or rows of PALETTE. By default a full 16-cube."""
    cells = np.ones((16, 16, 16), bool) if cells is None else np.asarray(cells)
    cells = (cells * color if cells.dtype == bool else cells).astype(np.uint8)
    return Art(asset_of(name, Voxels.trile(cells, PALETTE, cell_size)))


@cache
def _arts(cell_size):
    cells = {name: np.zeros((16, 16, 16), np.uint8) for name in ("cube", "slab", "post", "glass", "plant")}
    cells["cube"][:] = 1
    cells["cube"][:4, 12:, 12:] = 2  # a mark that shows its turn
    cells["slab"][:, :8] = 2
    cells["post"][6:10, :, 6:10] = 3
    cells["glass"][:] = GLASS
    cells["plant"][3:5, :6, 7:9] = cells["plant"][9:11, :10, 4:6] = 4
    return {name: trile_art(own, name=name, cell_size=cell_size) for name, own in cells.items()}


def small_kit(folder=NOWHERE, cell_size=1.0):
    """A Kit in memory: cube, slab (the lower half), post, glass and plant."""
    return {folder / f"{name}.gamex.glb": art for name, art in _arts(cell_size).items()}


def kit_triles(folder=NOWHERE):
    """For `Level.kit`. All are "top", but wall (a cube; "all"), post ("none") and plant ("immaterial")."""
    files = {"wall": "cube", "invisible": None}
    return {
        name: Trile(file and folder / f"{file}.gamex.glb", _COLLISIONS.get(name, "top"))
        for name in LETTERS.values()
        for file in [files.get(name, name)]
    }


def level_of(*layers, folder=NOWHERE, **fields):
    """Each layer is rows of LETTERS as seen from the front, with "." or " " for nothing.

    The first layer is at z = 0 and each next one is behind it, at z = -1, -2... A layer's last row is at
    y = 0, and its first column at x = 0. It is a list of rows, or text that is split at white space.
    """
    triles = {
        (x, y, -depth): Placed(LETTERS[letter])
        for depth, layer in enumerate(layers)
        for y, row in enumerate(reversed(layer.split() if isinstance(layer, str) else layer))
        for x, letter in enumerate(row)
        if letter not in ". "
    }
    return replace(Level(kit=kit_triles(folder), triles=triles), **fields)


def write_art(path, art):
    project = project_for(path)
    plan = TexturePlan(project, path.parent, convert_image)
    return Art(*store(project, path, art.asset, plan, None, overwrite=True)[:2])


def write_kit(folder, cell_size=1.0):
    """`small_kit` as files. Use it with `level_of(..., folder=folder)`."""
    return {path: write_art(path, art) for path, art in small_kit(folder, cell_size).items()}


def write_level(path, level):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(level_text(level, path).encode())
    return path


def write_picture(path):
    """For a decal: red above and blue below, with the top left quarter cut out."""
    pixels = np.zeros((8, 8, 4), np.uint8)
    pixels[:4, 4:], pixels[4:] = (255, 0, 0, 255), (0, 0, 255, 255)
    Image.fromarray(pixels).save(path)
    return path
