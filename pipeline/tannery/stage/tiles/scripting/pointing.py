"""What scripts name, in the picture: outlining it, and finding it under the cursor."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np
from qtpy.QtGui import QColor, QPainter

from tannery.stage.tiles.bench import Bench
from tannery.stage.tiles.editing import aiming, markers
from tannery.stage.tiles.editing.sketching import Sketch, corners_of
from tannery.stage.tool import Pointer
from tannery.tiles.editing import cell_of
from tannery.tiles.level.model import ArtObject, Cell, Value, Volume
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.scripts.parameters import Subject

_CELL_COLOR = QColor("#7fd4ff")


def things_at(bench: Bench, at: Pointer) -> dict[Subject | None, tuple[Value, ...]]:
    """The smallest volume and art object there, and under None a cell: with Shift, the one beside a trile."""
    draft, ray = bench.draft, aiming.Ray.through(bench, at)
    found: dict[Subject | None, tuple[Value, ...]] = {}
    for subject, things in _things(bench).items():
        boxes = {thing.name: markers.box_of(thing, draft) for thing in things}
        if sizes := {name: np.ptp(box, axis=0).sum() for name, box in boxes.items() if ray.meets(box)}:
            found[subject] = (min(sizes, key=sizes.__getitem__),)
    if aim := aiming.on_surface(bench, at) or aiming.on_layer(bench, at, cell_of(draft.level.start.position)):
        found[None] = aim.free if at.shift or aim.trile is None else aim.trile
    return found


def paint(
    painter: QPainter, bench: Bench, mentioned: Collection[tuple[Subject, Value]], cells: Iterable[Cell]
) -> None:
    sketch = Sketch(painter, bench.window.view.camera, bench.draft.level.cell_size)
    for subject, things in _things(bench).items():
        for thing in things:
            if (subject, thing.name) in mentioned:
                markers.mark(sketch, thing, bench.draft, bold=True)
    for cell in cells:
        sketch.box(corners_of(WHOLE_CELL + cell), _CELL_COLOR, bold=True)


def _things(bench: Bench) -> dict[Subject, tuple[Volume | ArtObject, ...]]:
    return {Subject.VOLUME: bench.draft.level.volumes, Subject.ART: bench.draft.level.art}
