"""The Level menu's entries for an open level."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtGui import QAction, QKeySequence

from tannery.stage.tiles.editing import fields
from tannery.stage.tiles.editing.adding import Adding
from tannery.tiles.converting import LARGEST_SIZE, SMALLEST_SIZE
from tannery.tiles.draft import Draft
from tannery.tiles.views import VIEW_NAMES
from tannery.ui import widgets
from tannery.ui.automator import parts
from tannery.ui.checked_dialog import CheckedDialog

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.editor import Editor


class Commands:
    """Undo and Save also stand in the Edit and File menus, in place of Shape mode's while that is off."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._window = editor, editor.window
        files, turning, add, menu = editor.files, editor.turning, self._add, editor.window.menus["Level"]
        self._all: list[QAction] = []
        tip = "Write the level and its sculpted triles"
        self.save = add("Save Level", files.save, "content_save", tip, "Ctrl+S")
        self.save_as = add("Save Level As...", files.save_as, "content_save_edit", "", "Ctrl+Shift+S")
        self.revert = add("Revert Level", files.revert, "file_undo", "Go back to the level as it is saved")
        add("Export Level...", files.export, "export", "Write one glTF file for an engine")
        self.close = add("Close Level", files.close, "close")
        menu.addSeparator()
        self.undo = add("Undo", partial(self._step, Draft.undo), "undo", "", "Ctrl+Z")
        self.redo = add("Redo", partial(self._step, Draft.redo), "redo", "", "Ctrl+Y")
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        menu.addSeparator()
        self._edits = [
            add("Add Triles...", partial(self._adding, Adding.triles), "tray_arrow_down"),
            add("New Trile...", partial(self._adding, Adding.new), "plus", "Make a trile to sculpt"),
            add("Add Invisible Trile", partial(self._adding, Adding.invisible), "cube_scan"),
            add("Cell Size...", self._ask_cell_size, "ruler"),
        ]
        menu.addSeparator()
        self.views: dict[int | None, QAction] = {}
        for number, view in enumerate([*range(4), None], 1):
            name = "Free" if view is None else VIEW_NAMES[view].title()
            self.views[view] = action = add(f"{name} View", partial(self._go, view), "", "", str(number))
            action.setIconText(name)
            action.setCheckable(True)
        self.turns = [
            add("Turn the View Left", partial(turning.turn, -1), "rotate_right", "", "Q"),
            add("Turn the View Right", partial(turning.turn, 1), "rotate_left", "", "E"),
        ]
        self._own = {"File": [self.save, self.save_as], "Edit": [self.undo, self.redo]}
        self._displaced: list[QAction] = []
        theirs: dict[str, list[QAction]] = {}
        if shape := editor.shape:
            theirs = {"File": [shape.commands.save, shape.commands.save_as]}
            theirs["Edit"] = [shape.commands.undo, shape.commands.redo, shape.commands.revert]
            self._displaced = theirs["File"] + theirs["Edit"]
        for title, actions in self._own.items():
            entries = self._window.menus[title]
            entries.insertActions((theirs.get(title) or entries.actions())[0], actions)

    def show_state(self) -> None:
        editor = self._editor
        draft = editor.bench.draft if editor.bench and not editor.is_suspended else None
        # A hidden action has no shortcut, so that none is ambiguous.
        for action in self._all:
            action.setVisible(bool(draft))
        for action in self._displaced:
            action.setVisible(not draft)
        if not draft:
            return
        edits = bool(editor.mode and editor.mode.edits)
        for action in (*self._edits, *self.views.values(), *self.turns):
            action.setEnabled(edits)
        for action, verb, steps in ((self.undo, "Undo", draft.done), (self.redo, "Redo", draft.undone)):
            action.setEnabled(edits and bool(steps))
            action.setText(widgets.literal(text := f"{verb} {steps[-1].label}" if steps else verb))
            action.setToolTip(widgets.tip(f"{text} ({action.shortcut().toString()})"))
        self.revert.setEnabled(draft.is_modified)

    def show_view(self) -> None:
        current = self._editor.turning.view
        for view, action in self.views.items():
            action.setChecked(view == current)

    def _add(
        self, text: str, run: Callable[[], object], icon: str, tooltip: str = "", key: str = ""
    ) -> QAction:
        self._all.append(action := self._window.add_action(text, run, icon, tooltip, key, menu="Level"))
        return action

    def _go(self, view: int | None) -> None:
        self._editor.turning.go(view)
        self.show_view()

    def _step(self, step: Callable[[Draft], None]) -> None:
        # Not in the middle of a drag, which would go on from what is no longer there.
        if (bench := self._editor.bench) and not self._window.viewport.is_pressed:
            step(bench.draft)

    def _adding(self, add: Callable[[Adding], None]) -> None:
        if bench := self._editor.bench:
            add(Adding(bench))

    def _ask_cell_size(self) -> None:
        if not (bench := self._editor.bench):
            return
        dialog = CheckedDialog(self._window, "Set", 22)
        dialog.setWindowTitle("Cell Size")
        size = fields.Number(float, SMALLEST_SIZE, LARGEST_SIZE, 0.25)
        size.put(bench.draft.level.cell_size)
        dialog.body.addLayout(form := parts.form())
        form.addRow("Metres a side", size)
        size.setFocus()
        size.selectAll()
        note = "Assets keep their sizes, so set this before you add or make triles."
        dialog.body.addWidget(widgets.label(note, "muted", wrap=True))
        if (metres := dialog.ask(size.typed)) and metres != bench.draft.level.cell_size:
            bench.edit("Set Cell Size", replace(bench.draft.level, cell_size=metres))
            self._window.frame([])
