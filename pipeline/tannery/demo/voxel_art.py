"""The triles, art objects and decals of the demo's level."""

from __future__ import annotations

import numpy as np

from tannery.model import Array
from tannery.tiles.voxels import TRILE_SIDE, Voxels

# Dark, middling and light.
_SHADES = {
    "grass": ("3f9b47", "5cbb4f", "8edb5e"),
    "earth": ("6d4533", "87593d", "a2724c"),
    "stone": ("8f8196", "c9bcb4", "e4d9c8"),
    "wood": ("6b4226", "a26c3a", "c8904f"),
    "leaf": ("1f7a55", "2f9c5c", "5cc267"),
    "petal": ("e8537a", "ffffff", "ffd23f"),
    "gold": ("d98a1c", "ffc533", "fff1a1"),
    "pane": ("232a4d", "35467a", "6f93cf"),
}
GRASS, EARTH, STONE, WOOD, LEAF, PETAL, GOLD, PANE = range(1, 3 * len(_SHADES), 3)
_PALETTE = np.zeros((256, 4), np.uint8)
_PALETTE[1 : 1 + 3 * len(_SHADES)] = [
    list(bytes.fromhex(f"{shade}ff")) for shades in _SHADES.values() for shade in shades
]
_X, _Y, _Z = np.indices((TRILE_SIDE,) * 3)
_FROM_MIDDLE = np.maximum(abs(_X - 7.5), abs(_Z - 7.5))
_ALONG = np.where(abs(_X - 7.5) > abs(_Z - 7.5), _Z, _X)  # the nearest wall


def triles() -> dict[str, Voxels]:
    makers = (_grass, _earth, _crag, _wall, _window, _roof, _ledge, _crate, _flowers, _fence)
    return {make.__name__[1:].title(): Voxels.trile(make().astype(np.uint8), _PALETTE) for make in makers}


def art_objects() -> dict[str, Voxels]:
    made = {"Tree": _tree(), "Crown": _crown()}
    return {
        name: Voxels(cells.astype(np.uint8), _PALETTE, 1 / TRILE_SIDE, (len(cells) / 2, 0, len(cells) / 2))
        for name, cells in made.items()
    }


def decals() -> dict[str, Array]:
    """(H, W, 4) bytes."""
    return {"Banner": _PALETTE[_banner()], "Ivy": _PALETTE[_ivy()]}


def _speckled(color: int, shape: tuple[int, ...] = _X.shape) -> Array:
    x, y, z = np.indices(shape) // 2
    # A hash, so that every numpy makes the same files.
    noise = (x * 73856093 ^ y * 19349663 ^ z * 83492791 ^ color) % 1009 % 9
    return np.select([noise == 0, noise == 1], [color + 2, color], color + 1)


def _earth() -> Array:
    return _speckled(EARTH)


def _grass() -> Array:
    over_fringe = _Y - 12 + np.array([0, 1, 2, 0, 1, 0, 2, 1])[_ALONG // 2]
    layers = [_Y == 15, over_fringe > 0, over_fringe == 0, over_fringe == -1]
    return np.select(layers, [np.maximum(_speckled(GRASS), GRASS + 1), GRASS + 1, GRASS, EARTH], _earth())


def _crag() -> Array:
    return np.where(_FROM_MIDDLE < 2 + _Y // 4 * 2, _earth(), 0)


def _wall() -> Array:
    along = _ALONG + _Y // 4 % 2 * 4
    return np.select([(_Y % 4 == 0) | (along % 8 == 0), _Y % 4 == 3], [STONE, STONE + 2], STONE + 1)


def _window() -> Array:
    arch = np.hypot(_ALONG - 7.5, np.maximum(_Y - 9, 0)) + 9 * (_Y < 3)
    pane = np.where((_ALONG - _Y) % 9 == 0, PANE + 2, PANE + (_Y > 7))
    return np.select([(arch < 4) & (_FROM_MIDDLE > 7), arch < 4, arch < 5], [0, pane, WOOD], _wall())


def _roof() -> Array:
    return np.select([_Y > 13, _Y == 13], [STONE + 2, STONE], _wall())


def _ledge() -> Array:
    """Against a wall at its back."""
    boards = np.where(_X % 4 == 0, WOOD + 1, WOOD + 2)
    braces = (abs(abs(_X - 7.5) - 5) < 1) & (_Z < _Y - 4)
    return np.select([_Y > 13, _Y == 13, braces], [boards, WOOD + 1, WOOD], 0)


def _crate() -> Array:
    near_sides = sum(abs(axis - 7.5) > 6 for axis in (_X, _Y, _Z))
    is_frame = (near_sides > 1) | ((abs(_ALONG - _Y) < 2) & (_FROM_MIDDLE > 6))
    is_skin = np.maximum(_FROM_MIDDLE, abs(_Y - 7.5)) > 7
    return np.select([is_frame, is_skin & (_Y < 15), _Y % 4 == 1], [WOOD + 2, 0, WOOD], WOOD + 1)


def _flowers() -> Array:
    cells: Array = np.zeros_like(_X)
    for x, z, height in ((1, 9, 2), (6, 13, 3), (7, 2, 2), (10, 6, 3), (14, 11, 2)):
        cells[x, :height, z] = GRASS + 2
    for x, z, height, petal in ((3, 4, 6, PETAL), (12, 12, 4, PETAL + 1)):
        cells[x, :height, z] = GRASS
        cells[x - 1 : x + 2, height, z] = cells[x, height, z - 1 : z + 2] = petal
        cells[x, height + 1, z] = PETAL + 2
    return cells


def _fence() -> Array:
    posts, rails = (abs(_X % 8 - 3.5) < 1) & (_Y < 11) & (_Z < 2), np.isin(_Y, (3, 4, 7, 8)) & (_Z == 1)
    return np.select([posts, rails], [WOOD + 2, WOOD + 1], 0)


def _tree() -> Array:
    shape = 48, 68, 48
    x, y, z = np.indices(shape)
    cells = np.where((np.maximum(abs(x - 23.5), abs(z - 23.5)) < 3 + (y < 3)) & (y < 40), WOOD, 0)
    cells += (cells > 0) & ((x + z + y // 7) % 3 == 0)
    for middle, radius in (((24, 50, 24), 17), ((13, 39, 27), 12), ((35, 41, 20), 12), ((26, 39, 36), 10)):
        away = (np.stack([x, y, z], -1) // 4 * 4 + 2) - middle
        leaves = np.clip(_speckled(LEAF, shape) + np.rint(away[..., 1] / radius * 1.2), LEAF, LEAF + 2)
        cells = np.where(np.linalg.norm(away, axis=-1) < radius, leaves, cells)
    return cells


def _crown() -> Array:
    is_band = (_FROM_MIDDLE > 4) & (_FROM_MIDDLE < 6)
    under_tip = np.array([0, 0, 10, 9, 7, 6, 8, 11])[np.minimum(_ALONG, 15 - _ALONG)] - _Y
    is_jewel = (abs(_ALONG - 7.5) < 1) & (abs(_Y - 3.5) < 1)
    colors = np.select([is_jewel, _Y < 2, under_tip == 1], [PETAL, GOLD, GOLD + 2], GOLD + 1)
    return np.where(is_band & (under_tip > 0), colors, 0)


def _banner() -> Array:
    y, x = np.indices((28, 12))
    across = abs(x - 5.5)
    cloth = np.select([y < 1, across + abs(y - 10.5) < 5, y == 3], [WOOD, GOLD + 1, GOLD + 1], PETAL)
    return np.where(y < 22 + across, cloth, 0)


def _ivy() -> Array:
    y, x = np.indices((40, 16))
    lengths = np.array([14, 26, 20, 38, 30, 10, 22, 16])[x // 2]
    is_leaf = (y < lengths) & ((x // 2 + y // 2 * 3) % 5 > 0)
    return np.where(is_leaf, _speckled(LEAF, (40, 16, 1))[..., 0], 0)
