"""Opening and saving levels, and the questions that come before anyone's work is lost."""

from __future__ import annotations

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.tiles.editing.adding import Adding
from tannery.stage.tiles.editing.generating import generate
from tannery.stage.tiles.editing.vox_dialog import VoxDialog
from tannery.stage.tiles.feature import LEVELS
from tannery.tiles.draft import Draft
from tannery.tiles.level import SUFFIX, level_name
from tannery.tiles.level.model import Level, Start
from tannery.ui import application, dialogs, wording
from tannery.ui.automator.parts import finish_typing
from tannery.ui.tasks import Task
from tannery.ui.waiting import wait_for

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.editor import Editor

_ELSEWHERE = "Save As..."


class Files:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._window = editor, editor.window

    @property
    def _draft(self) -> Draft | None:
        return bench.draft if (bench := self._editor.bench) else None

    def new(self) -> None:
        near = self._draft.path.parent if self._draft else self._window.project.root
        if self.may_discard() and (
            path := self._ask_where("New Level", near / f"Level{SUFFIX}", LEVELS, SUFFIX)
        ):
            # Above the first floor that is placed.
            draft = Draft(path, Level(start=Start((0.0, 1.0, 0.0))), {})
            wait_for(f"Saving {path.name}", lambda: draft.save(self._window.project, overwrite=True))
            self._editor.show(draft)
            application.events().files_changed.emit()

    def open(self, path: Path) -> Task | None:
        if self._draft and self._draft.path == path:
            self._window.frame([])
            return None
        since = time.time()

        def show(draft: Draft) -> None:
            # Only now: it might not have opened, and the other could be edited meanwhile.
            if self.may_discard():
                self._editor.show(draft, since)

        return self._window.run(f"Opening {path.name}", lambda task: Draft.open(path, task.track), show)

    def open_vox(self, path: Path) -> Task | None:
        window = self._window
        if bench := self._editor.bench:
            return Adding(bench).vox(path, as_triles=True)
        dialog = VoxDialog(window, path, None, is_sliced=False)
        if not (conversion := dialog.ask(dialog.conversion)):
            return None
        return generate(window, f"Converting {path.name}", partial(conversion.run, window), window.open)

    def save(self) -> bool:
        """False if the artist thought better of it."""
        finish_typing(self._window)
        if not (draft := self._draft):
            return False
        project = self._window.project
        try:
            wait_for(f"Saving {draft.path.name}", lambda: draft.save(project))
        except TanneryError as error:
            if error.refusal not in ("changed_on_disk", "file_taken") or not error.file:
                raise
            text = (
                f"{wording.short(error.file)} was changed elsewhere while you were editing. "
                "Overwriting it, and any other such file of this level, keeps a backup."
            )
            # Another name for the level would not help an asset.
            answers = [_ELSEWHERE] * (error.file == draft.path) + ["Overwrite"]
            if (answer := dialogs.ask(self._window, "Changed Elsewhere", text, answers)) != "Overwrite":
                return answer == _ELSEWHERE and self.save_as()
            wait_for(f"Saving {draft.path.name}", lambda: draft.save(project, overwrite=True))
        return self._saved(draft)

    def save_as(self) -> bool:
        finish_typing(self._window)
        if not (draft := self._draft) or not (
            path := self._ask_where("Save Level As", draft.path, LEVELS, SUFFIX)
        ):
            return False
        wait_for(f"Saving {path.name}", lambda: draft.save_as(self._window.project, path, overwrite=True))
        return self._saved(draft)

    def revert(self) -> None:
        if not (draft := self._draft):
            return
        text = f"Discard your changes to {level_name(draft.path)}, and open it as it is saved?"
        if dialogs.ask(self._window, "Revert Level", text, ["Discard"]):
            self._editor.show(wait_for(f"Opening {draft.path.name}", lambda: Draft.open(draft.path)))

    def export(self) -> None:
        from tannery.tiles.level.exporting import export_level

        window, title = self._window, "Export Level"
        finish_typing(window)
        if not (draft := self._draft):
            return
        if draft.is_modified or not draft.path.exists():
            text = "What is exported is the saved level."
            if not (dialogs.ask(window, title, text, ["Save and Export"]) and self.save()):
                return
        text = "Instanced is smaller, but needs EXT_mesh_gpu_instancing. Every engine reads plain nodes."
        if not (form := dialogs.ask(window, title, text, ["Instanced", "Plain Nodes"])):
            return
        path, build = draft.path, window.project.root / "build"
        start = (build if build.is_dir() else window.project.root) / f"{level_name(path)}.glb"
        if not (output := self._ask_where(title, start, "glTF (*.glb)", ".glb")):
            return

        def work(task: Task, overwrite: bool) -> object:
            plain = form != "Instanced"
            return export_level(
                window.project, path, output, plain=plain, overwrite=overwrite, track=task.track
            )

        generate(window, title, work, lambda report: notify("info", f"{wording.short(output)}: {report}."))

    def close(self) -> None:
        if self.may_discard():
            self._editor.close()

    def may_discard(self) -> bool:
        """Saves the open level, or has leave to drop its edits."""
        finish_typing(self._window)
        if not (self._draft and self._draft.is_modified):
            return True
        text = f"Save the changes to {level_name(self._draft.path)}?"
        answer = dialogs.ask(self._window, "Unsaved Level", text, ["Save", "Discard"])
        return self.save() if answer == "Save" else answer == "Discard"

    def _ask_where(self, title: str, start: Path, kinds: str, ending: str) -> Path | None:
        """A file that may be replaced."""
        if not (path := dialogs.save_file(self._window, title, start, kinds)):
            return None
        if path.name.lower().endswith(ending):
            return path
        # A file dialog may add only the last part of an ending, and has asked only about that name.
        stem = path.stem if path.suffix.lower() in (".level", ".toml") else path.name
        path = self._window.project.resolve(path.with_name(stem + ending))
        may_replace = not path.exists() or dialogs.ask(
            self._window, title, f"{path.name} exists.", ["Replace It"]
        )
        return path if may_replace else None

    def _saved(self, draft: Draft) -> bool:
        application.events().files_changed.emit()
        notify("info", f"Saved {level_name(draft.path)}.")
        self._editor.show_state()
        return True
