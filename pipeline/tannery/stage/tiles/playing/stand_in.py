"""A small voxel figure, for playing a level in a project that has no character."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tannery.character.part import Part
from tannery.stage.scene.costume import Costume, nodes_of
from tannery.stage.scene.form import Form
from tannery.stage.scene.preparing import Member
from tannery.stage.scene.repertoire import Repertoire
from tannery.stage.scene.stock import Stock
from tannery.tiles.art import asset_of
from tannery.tiles.voxels import Voxels
from tannery.wolfskin import SolvedMesh

NAME = "Stand-in"
_SKIN, _SHIRT, _TROUSERS, _DARK = 1, 2, 3, 4
_COLOURS = [(240, 200, 160), (235, 120, 45), (55, 80, 140), (50, 35, 30)]


def stand_in(stock: Stock, folder: Path) -> Member:
    """It is in no file."""
    path, asset = folder / NAME, asset_of("StandIn", _figure())
    parts = [Part(SolvedMesh("", path), asset)]
    with stock.lock:
        costume = Costume(path, NAME, parts, nodes_of(stock, parts, None, [None]), None, None, None, {})
        return Member(costume, Form(costume, {}), Repertoire(stock, costume, None))


def _figure() -> Voxels:
    """1.6 m tall, and facing +Z."""
    half = np.zeros((4, 16, 5), np.uint8)  # from its middle outwards
    half[1:3, 0, 1:5] = _DARK
    half[1:3, 1:5, 1:4] = half[:3, 4:6, 1:4] = _TROUSERS
    half[:3, 6:11, 1:4] = half[3, 7:11, 1:3] = _SHIRT
    half[3, 5:7, 1:3] = half[:3, 11:15] = _SKIN
    half[:3, 15] = half[:3, 12:15, :2] = half[1, 13, 4] = half[2, 13, 3] = _DARK
    palette = np.full((256, 4), 255, np.uint8)
    palette[1 : len(_COLOURS) + 1, :3] = _COLOURS
    return Voxels(np.concatenate([half[::-1], half]), palette, 0.1, (4.0, 0.0, 2.5))
