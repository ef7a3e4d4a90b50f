"""Shape mode's menu entries, keys and bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QAction, QKeySequence
from qtpy.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from tannery.character.hotspots import Level
from tannery.stage.shaping import painting, saving
from tannery.stage.shaping.session import Session
from tannery.stage.world import Prepared
from tannery.ui import widgets
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.shaping.tool import ShapeMode

_LEVELS: dict[Level, tuple[str, str, str]] = {
    "top": ("Broad", "circle", "Drag large regions, such as the whole head or torso"),
    "macro": ("Features", "circle_medium", "Drag features, such as the nose or the shoulders"),
    "micro": ("Details", "circle_small", "Drag the smallest regions"),
}
_HINT = (
    "Drag on {} to shape, and beside to turn the view. Shift is finer, double-click goes closer, "
    "right-click resets."
)


class Commands:
    def __init__(self, mode: ShapeMode) -> None:
        self._mode, self._window = mode, mode.window
        window, add = self._window, self._add
        self._hint = ""
        self._needing_kit: list[QAction] = []
        self.shape = window.add_action(
            "Shape",
            self._toggle,
            "gesture_tap_hold",
            "Shape a character by dragging on it",
            "S",
            toolbar=True,
        )
        self.shape.setCheckable(True)
        self.bar = QToolBar("Shape")
        self.bar.setMovable(False)
        self.bar.setIconSize(window.toolbar.iconSize())
        self.bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.bar.toggleViewAction().setVisible(False)
        window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self.bar)
        self._title = widgets.label(tone="accent")
        self._title.setMargin(self.bar.iconSize().width() // 3)
        self.bar.addWidget(self._title)

        self._separate()
        add("Body", mode.frame_body, "human", "Frame the whole body", "B", entry="Frame the Body")
        add("Face", mode.frame_face, "face_man_outline", "Frame the face", "H", entry="Frame the Face")
        self._separate()
        self.levels = {
            level: add(text, partial(mode.set_level, level), icon, tooltip, str(number))
            for number, (level, (text, icon, tooltip)) in enumerate(_LEVELS.items(), 1)
        }
        for action in self.levels.values():
            action.setCheckable(True)
        self._separate()
        face, body = (partial(self._randomise, is_face) for is_face in (True, False))
        self.random_face = add("Random Face", face, "dice_5_outline", "Roll a new face", "R")
        self.random_body = add("Random Body", body, "dice_3_outline", "Roll a new build", "Shift+R")
        add("Reset", self._reset, "restore", "Put every slider at its default", entry="Reset the Shape")
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.bar.addWidget(spring)
        tooltip = "Write the regions out as pictures, to paint your own"
        paint = add("Write Hotspots for Painting", partial(painting.write_out, mode), "brush", tooltip)

        def always(menu: str, text: str, run: Callable[[], object], icon: str, tip: str, key: str) -> QAction:
            return window.add_action(text, run, icon, tip, key, menu=menu)

        self.undo = always("Edit", "Undo", partial(mode.edit, Session.undo), "undo", "", "Ctrl+Z")
        self.redo = always("Edit", "Redo", partial(mode.edit, Session.redo), "redo", "", "Ctrl+Y")
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        revert = partial(mode.edit, Session.revert)
        self.revert = always("Edit", "Revert to Saved", revert, "file_undo", "Go back to the DNA's shape", "")
        self.save = always("File", "Save", self._save, "content_save", "Save the shape to the DNA", "Ctrl+S")
        tooltip = "Save this character as a new DNA"
        self.save_as = always(
            "File", "Save As...", self._save_as, "content_save_edit", tooltip, "Ctrl+Shift+S"
        )
        self.bar.addActions([self.undo, self.redo, self.save, self.save_as])
        for action in (paint, self.undo, self.redo):
            if isinstance(button := self.bar.widgetForAction(action), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        mode.changed.connect(guarded(self._update))
        self._update()

    def _add(
        self, text: str, run: Callable[[], object], icon: str, tooltip: str, key: str = "", entry: str = ""
    ) -> QAction:
        action = self._window.add_action(entry or text, run, icon, tooltip, key)
        action.setIconText(text)
        self.bar.addAction(action)
        self._needing_kit.append(action)
        return action

    def _separate(self) -> None:
        self.bar.addSeparator()
        self._window.menus["Character"].addSeparator()

    def _update(self) -> None:
        mode, session = self._mode, self._mode.session
        self.shape.setChecked(bool(mode.actor))
        self.bar.setVisible(bool(mode.actor))
        for action in self._needing_kit:
            action.setEnabled(bool(mode.kit))
        for level, action in self.levels.items():
            action.setChecked(level == mode.level)
        for action, is_face in ((self.random_face, True), (self.random_body, False)):
            action.setEnabled(bool(self._sliders(is_face)))
        for action, verb, steps in (
            (self.undo, "Undo", session.done if session else []),
            (self.redo, "Redo", session.undone if session else []),
        ):
            action.setEnabled(bool(steps))
            action.setText(widgets.literal(f"{verb} {steps[-1].label}") if steps else verb)
        is_modified = bool(session and session.modified)
        for action in (self.save, self.revert):
            action.setEnabled(is_modified)
        self.save_as.setEnabled(bool(session))
        self._title.setText(f"{session.name}{' *' if is_modified else ''}" if session else "")
        unsaved = {each.path for each in mode.drafts.unsaved}
        self._window.mark_unsaved(mode, bool(unsaved))
        self._window.cast.mark_unsaved(unsaved)
        if (hint := _HINT.format(mode.actor.name) if mode.actor and mode.kit else "") != self._hint:
            self._hint = hint
            self._window.show_hint(hint)

    def _toggle(self) -> None:
        if self._mode.actor:
            self._mode.leave()
        else:
            self._mode.enter()

    def _sliders(self, is_face: bool) -> list[str]:
        """Those that may be rolled."""
        kit, session = self._mode.kit, self._mode.session
        if not (kit and session):
            return []
        free = session.values.keys() - session.presets.keys()
        return [name for name in free if (name in kit.face.sliders) == is_face]

    def _randomise(self, is_face: bool) -> None:
        label = "Random Face" if is_face else "Random Body"
        self._mode.edit(lambda session: session.randomise(label, self._sliders(is_face)))

    def _reset(self) -> None:
        self._mode.edit(lambda session: session.reset("Reset", session.values))

    def _save(self) -> None:
        self._write(partial(saving.save, self._window))

    def _save_as(self) -> None:
        self._write(lambda session: saving.save_as(self._window, session, self._mode.drafts.unsaved))

    def _write(self, save: Callable[[Session], Path | None]) -> None:
        def change(session: Session) -> None:
            if (path := save(session)) and path != session.path and not is_shared(session):
                session.revert()
                self._go_on_with(path)

        is_shared = self._mode.company.is_shared
        self._mode.save(change)

    def _go_on_with(self, copy: Path) -> None:
        """It takes the original's place, unless that is one of a list."""
        mode, world, old = self._mode, self._window.world, self._mode.subject

        def show(prepared: Prepared) -> None:
            was_shaping = mode.actor is old
            new = world.add(prepared)[0]
            if old and not old.list_path:
                new.position, new.heading = old.position, old.heading
                world.remove(old)
            if was_shaping:
                mode.enter(new)
            world.selection = [new]

        self._window.run(f"Opening {copy.name}", lambda task: world.prepare(copy, task.track), show)
