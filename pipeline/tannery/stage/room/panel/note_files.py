"""Saving and opening notes, and asking before unsaved ones are lost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.rooms.review.note_file import DEFAULT_NAME, ENDING
from tannery.stage.room.panel.notebook import Notebook
from tannery.ui import application, dialogs, widgets, wording
from tannery.ui.guarding import guarded, reporting

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_KINDS = f"Notes (*{ENDING})"
_TITLE = "Save Notes"


class NoteFiles:
    def __init__(self, feature: RoomFeature, notebook: Notebook) -> None:
        self._window, self._book = feature.window, notebook
        tip = "Write the notes into your project"
        self.save = self._window.add_action(
            "Save Notes...", self.ask_to_save, "content_save", tip, menu="Room"
        )
        self.close = widgets.action(self._window, "Close Notes", self._close, "close", "Put the notes away")
        self.actions = [feature.commands.open_notes, self.save, self.close]
        feature.leave_checks.append(self.may_discard)
        notebook.changed.connect(guarded(self._show_state))
        self._show_state()

    def ask_to_open(self) -> None:
        if not (self._book.is_shared or self.may_discard()):
            return
        for path in dialogs.open_files(self._window, "Open Notes", self._window.project.root, _KINDS):
            count = self._book.load(path)
            if self._book.is_shared:
                notify("info", f"The room has {counted(count, 'new note')} from {wording.short(path)}.")

    def ask_to_save(self) -> bool:
        with self._book.notes() as notes:
            last = notes.path
        start = last or self._window.project.root / DEFAULT_NAME
        if not (chosen := dialogs.save_file(self._window, _TITLE, start, _KINDS)):
            return False
        path = chosen
        if not chosen.name.lower().endswith(ENDING):
            path = chosen.with_name(chosen.name.removesuffix(".toml").removesuffix(".notes") + ENDING)
        try:
            self._book.save(path)
        except TanneryError as error:
            if error.refusal not in ("file_taken", "changed_on_disk"):
                raise
            text = f"{path.name} holds notes that you have not opened, or that have changed since."
            if not (answer := dialogs.ask(self._window, _TITLE, text, ["Keep Both", "Replace Them"])):
                return False
            if answer == "Keep Both":
                self._book.take_in(path)
            self._book.save(path, overwrite=True)
        application.events().files_changed.emit()
        notify("info", f"The notes are saved as {wording.short(path)}.")
        return True

    def may_discard(self) -> bool:
        if not self._book.is_unsaved:
            return True
        text = "The notes are not saved in your project."
        if self._book.is_shared:
            text += " They end with the room, unless someone saves them."
        answer = dialogs.ask(self._window, "Unsaved Notes", text, ["Save Notes", "Don't Save"])
        if answer == "Save Notes":
            with reporting():
                return self.ask_to_save()
        return answer == "Don't Save"

    def _close(self) -> None:
        if self.may_discard():
            self._book.close()

    def _show_state(self) -> None:
        self.save.setEnabled(bool(self._book.entries) or self._book.is_unsaved)
        self.close.setVisible(self._book.is_open and not self._book.is_shared)
