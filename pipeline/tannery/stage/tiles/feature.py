"""Levels in the Stage. Until one is opened, this is two menu entries and imports next to nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tannery.tiles.level import SUFFIX
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.tiles.bench import Bench, Mode
    from tannery.stage.tiles.editing.editor import Editor
    from tannery.stage.window import StageWindow

LEVELS = f"Levels (*{SUFFIX})"


def attach(window: StageWindow) -> Levels:
    return Levels(window)


class Levels:
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self._editor: Editor | None = None
        tip = "Start an empty level"
        window.add_action("New Level...", lambda: self.editor.files.new(), "cube_outline", tip, menu="Level")
        tip = "Edit and play a level of triles"
        window.add_action("Open Level...", self._ask, "folder_open_outline", tip, menu="Level")
        window.opener.add_kind("Levels", SUFFIX, lambda path: self.editor.files.open(path))
        window.opener.add_kind("MagicaVoxel files", ".vox", lambda path: self.editor.files.open_vox(path))
        window.close_checks.append(lambda: not self.bench or self.editor.files.may_discard())
        window.closed.connect(guarded(self.close))

    @property
    def editor(self) -> Editor:
        if not self._editor:
            from tannery.stage.tiles.editing.editor import Editor

            self._editor = Editor(self._window)
        return self._editor

    @property
    def bench(self) -> Bench | None:
        """While a level is open."""
        return self._editor.bench if self._editor else None

    @property
    def modes(self) -> Mapping[str, Mode]:
        """By title."""
        return self._editor.modes if self._editor else {}

    def switch(self, title: str) -> Mode:
        return self.editor.switch(title)

    def close(self) -> None:
        """With no question asked."""
        if self.bench:
            self.editor.close()

    def _ask(self) -> None:
        self._window.open(*self._window.opener.ask("Open Level", LEVELS))
