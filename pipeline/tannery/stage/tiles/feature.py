"""Levels in the Stage. Until one is opened, this is two menu entries and imports next to nothing."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.tiles.bench import Bench, Mode
    from tannery.stage.tiles.editing.editor import Editor
    from tannery.stage.window import StageWindow

SUFFIX = ".level.toml"
LEVELS = f"Levels (*{SUFFIX})"


def attach(window: StageWindow) -> Levels:
    return Levels(window)


class Levels:
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self.bench: Bench | None = None  # while a level is open
        self.modes: Mapping[str, Mode] = {}  # by title
        tip = "Start an empty level"
        window.add_action("New Level...", lambda: self.editor.files.new(), "cube_outline", tip, menu="Level")
        tip = "Edit and play a level of triles"
        window.add_action("Open Level...", self._ask, "folder_open_outline", tip, menu="Level")
        window.opener.add_kind("Levels", SUFFIX, self._open_level)
        window.close_checks.append(lambda: not self.bench or self.editor.files.may_discard())
        window.closed.connect(guarded(self.close))

    @cached_property
    def editor(self) -> Editor:
        from tannery.stage.tiles.editing.editor import Editor

        return Editor(self._window, self)

    def switch(self, title: str) -> Mode:
        return self.editor.switch(title)

    def close(self) -> None:
        """With no question asked."""
        if self.bench:
            self.editor.close()

    def _ask(self) -> None:
        self._window.open(*self._window.opener.ask("Open Level", LEVELS))

    def _open_level(self, path: Path) -> Task | None:
        return self.editor.files.open(path)
