"""Asks for a crowd, and finds ground for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtWidgets import QComboBox, QFormLayout, QSpinBox

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project import paths
from tannery.rooms.cast import MAX_MEMBERS, Crowd
from tannery.rooms.cast.layout import roomy_side
from tannery.stage.actor import Actor
from tannery.stage.scene.preparing import list_entries
from tannery.ui import theme, widgets
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.waiting import wait_for
from tannery.wolfskin.listing import LIST_ENDING

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_GAP, _HEIGHT = 1.5, 2.0  # metres


@dataclass(frozen=True)
class Wish:
    path: Path
    count: int
    seed: int


class CrowdDialog(CheckedDialog):
    def __init__(self, window: StageWindow) -> None:
        super().__init__(window, "Add the Crowd", 26)
        self._world, project = window.world, window.project
        self._lists = wait_for("Looking for lists", lambda: paths.files_in(project.root, (LIST_ENDING,)))
        self.setWindowTitle("Add a Crowd")
        self.lists, self.count, self.seed = QComboBox(), QSpinBox(), QSpinBox()
        self.lists.addItems([project.relative(path)[: -len(LIST_ENDING)] for path in self._lists])
        self.lists.setToolTip("The list whose DNAs the people are drawn from")
        self.count.setRange(1, MAX_MEMBERS)
        self.count.setValue(100)
        self.count.setToolTip("A DNA may be used many times")
        self.seed.setRange(0, 999_999)
        self.seed.setValue(1)
        self.seed.setToolTip("The same number gives the same people in the same groups")
        form = QFormLayout()
        form.setSpacing(theme.lines(0.6))
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for title, field in (("List", self.lists), ("People", self.count), ("Seed", self.seed)):
            form.addRow(title, field)
        about = "They talk, queue and stroll in groups. Give one an order, and it leaves its group."
        self.body.addWidget(widgets.label(about, "muted", wrap=True))
        self.body.addLayout(form)

    def choose(self) -> Wish | None:
        if not self._lists:
            raise TanneryError(
                "This project has no list of characters", fix="Make one in the Wolfskin Editor."
            )
        return self.ask(self._wish)

    def _wish(self) -> Wish:
        path = self._lists[self.lists.currentIndex()]
        with self._world.lock:
            list_entries(self._world.library, path)  # an empty or broken list is refused here
        return Wish(path, self.count.value(), self.seed.value())


def free_ground(count: int, actors: Iterable[Actor], crowds: Iterable[Crowd]) -> Array:
    """(2, 3) the box for a new crowd: behind everyone who is there."""
    side = roomy_side(count)
    backs = [float(actor.position[2]) for actor in actors]
    backs += [(crowd.plan.z - crowd.plan.depth / 2) / 1000 for crowd in crowds]
    front = min(backs) - _GAP if backs else side / 2
    return np.array([[-side / 2, 0, front - side], [side / 2, _HEIGHT, front]])
