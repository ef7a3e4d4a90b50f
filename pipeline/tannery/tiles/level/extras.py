"""What a game needs of a level besides its picture, as the extras of the exported root node."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from tannery.model import Array, Json
from tannery.tiles.kit import Kit
from tannery.tiles.level.colliding import DECIMALS, Colliders, shape_of
from tannery.tiles.level.model import Level, Script
from tannery.tiles.level.placing import rows_by_trile
from tannery.tiles.level.sections import clauses_of
from tannery.tiles.views import VIEW_NAMES

VERSION = 1


def level_extras(level: Level, kit: Kit, meshes: Mapping[str, list[int]], drawn: Array) -> Json:
    """`meshes` has the glTF meshes of those triles that the file holds. `drawn` are flags for the grid."""
    grid, start = level.grid, level.start

    def metres(cells: Any) -> Any:
        return (np.multiply(cells, level.cell_size, dtype=np.float64).round(9) + 0.0).tolist()

    colliders = Colliders.of(level, kit)
    triles = [
        {
            "name": name,
            "collision": trile.collision,
            "invisible": not trile.asset,
            "seeThrough": trile.see_through,
            "meshes": meshes.get(name, []),
            "shape": metres(shape_of(trile, kit, level.cell_size).round(DECIMALS).reshape(-1, 6)),
            "cells": grid.cells[rows].tolist(),
            "positions": metres(colliders.pivots[rows]),
            "turns": grid.turns[rows].tolist(),
            "boxes": metres(colliders.bounds[rows].reshape(-1, 6)),
            "enclosed": np.flatnonzero(~drawn[rows]).tolist(),
        }
        for (name, trile), rows in zip(level.kit.items(), rows_by_trile(level), strict=True)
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
