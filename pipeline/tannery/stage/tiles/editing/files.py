"""Opening and saving levels, and the questions that come before anyone's work is lost."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tannery.tiles.draft import Draft
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.editor import Editor


class Files:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._window = editor, editor.window

    def open(self, path: Path) -> Task | None:
        return self._window.run(
            f"Opening {path.name}", lambda task: Draft.open(path, task.track), self._editor.show
        )

    def may_discard(self) -> bool:
        return True
