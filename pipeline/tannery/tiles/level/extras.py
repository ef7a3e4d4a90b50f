"""What a game needs of a level besides its picture, as the extras of the exported root node."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from tannery.model import Json
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level, Script
from tannery.tiles.level.placing import rows_by_trile, trile_boxes
from tannery.tiles.level.sections import clauses_of
from tannery.tiles.views import VIEW_NAMES

KEY = "tannery_level"
VERSION = 1
_DECIMALS = 5  # of a cell; meshes hold single floats, and neighbours' edges have to meet exactly


def level_extras(level: Level, kit: Kit, meshes: Mapping[str, list[int]]) -> Json:
    """`meshes` has the glTF meshes of those triles that the file holds."""
    grid, start = level.grid, level.start

    def metres(cells: Any) -> Any:
        return (np.multiply(cells, level.cell_size, dtype=np.float64).round(9) + 0.0).tolist()

    shapes = trile_boxes(level, kit).round(_DECIMALS)
    boxes = (shapes[grid.kinds, grid.turns] + (grid.cells + grid.offsets)[:, None]).reshape(-1, 6)
    triles = [
        {
            "name": name,
            "collision": trile.collision,
            "invisible": not trile.asset,
            "meshes": meshes.get(name, []),
            "box": metres(shape[0].ravel()),
            "cells": grid.cells[rows].tolist(),
            "boxes": metres(boxes[rows]),
        }
        for (name, trile), shape, rows in zip(level.kit.items(), shapes, rows_by_trile(level), strict=True)
    ]
    return {
        "version": VERSION,
        "cellSize": level.cell_size,
        "start": {"position": metres(start.position), "view": VIEW_NAMES[start.view], "hour": start.hour},
        "triles": triles,
        "volumes": [
            {"name": volume.name, "box": metres([*volume.low, *volume.high]), "enabled": volume.enabled}
            for volume in level.volumes
        ],
        "scripts": [_script(script) for script in level.scripts],
    }


def _script(script: Script) -> Json:
    lists = {
        key: [
            {"name": clause.name, "arguments": dict(sorted(clause.arguments.items()))} for clause in clauses
        ]
        for key, clauses in clauses_of(script).items()
    }
    return {"name": script.name, "once": script.once, "enabled": script.enabled, **lists}
