"""A level's scripts, one a row, with what starts each."""

from __future__ import annotations

from collections.abc import Sequence

from qtpy.QtWidgets import QHeaderView

from tannery.stage.tiles.scripting.card import worded
from tannery.tiles.level.model import Clause, Script
from tannery.tiles.scripts.built_in import as_text
from tannery.tiles.scripts.checking import Problem
from tannery.tiles.scripts.registry import Registry, entry_of
from tannery.ui import theme, widgets
from tannery.ui.automator.parts import Rows

_FEWEST_ROWS, _MOST_ROWS = 3, 6


class ScriptList(Rows):
    def __init__(self) -> None:
        when_empty = "A script does something when something happens. Press New to make one."
        super().__init__("Scripts", ("Script", "When"), when_empty)
        self.setHeaderHidden(True)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_scripts(
        self, scripts: Sequence[Script], row: int, registry: Registry, problems: Sequence[Problem]
    ) -> None:
        first_problems = {problem.script: problem for problem in reversed(problems)}
        starts = [", ".join(_said(registry, each) for each in script.triggers) for script in scripts]
        items = self.fill([(script.name, when) for script, when in zip(scripts, starts, strict=True)], row)
        faulty = theme.icon("alert_circle", "error")
        on, off = theme.icon("script_text_outline"), theme.icon("pause_circle_outline", "muted")
        for item, script, when in zip(items, scripts, starts, strict=True):
            problem = first_problems.get(script.name)
            item.setIcon(0, faulty if problem else on if script.enabled else off)
            item.setToolTip(0, widgets.tip(worded(problem) if problem else script.name))
            item.setToolTip(1, widgets.tip(when))
            item.setForeground(1, theme.color("muted"))
        rows = min(max(len(scripts), _FEWEST_ROWS), _MOST_ROWS)
        self.setFixedHeight(theme.lines(1.45) * rows + 2 * self.frameWidth())


def _said(registry: Registry, trigger: Clause) -> str:
    entry = entry_of(registry, "trigger", trigger)
    values = " ".join(map(as_text, trigger.arguments.values()))
    label = entry.label if entry else trigger.name
    return f"{values}: {label}" if values else label
