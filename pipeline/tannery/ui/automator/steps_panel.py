"""The steps of the chosen clip or of the job's defaults, and the form of the chosen step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QComboBox, QMenu, QToolButton, QVBoxLayout, QWidget

from tannery.automator.job import EXPORT
from tannery.automator.registry import BUILT_IN, Step
from tannery.automator.step_list import StepList, StepUse
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.fields import Surroundings
from tannery.ui.automator.state import JobState
from tannery.ui.automator.step_form import StepForm
from tannery.ui.guarding import guarded


class StepsPanel(QWidget):
    def __init__(self, state: JobState, poses: Callable[[], list[str]]) -> None:
        super().__init__()
        self._state, self._uses = state, list[StepUse]()
        self._surroundings = Surroundings(lambda: state.folder, poses)
        self._last_clip: int | None = None
        self.scope = QComboBox()
        self.scope.setToolTip("The defaults serve every clip that has no steps or settings of its own")
        self.scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scope.activated.connect(guarded(self._refresh))
        self.steps = parts.Rows("Steps", ["Step", "Settings"], "", wide=1)
        self.steps.setHeaderHidden(True)
        self.steps.currentItemChanged.connect(guarded(self._show_step))
        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(guarded(lambda: parts.finish_typing(self.window())))
        add = parts.tool("Add Step", "plus", "Add a step before the export", lambda: None, True)
        add.setMenu(self.menu)
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._up = parts.tool("Move Up", "arrow_up", "Run this step earlier", partial(self._move, -1))
        self._down = parts.tool("Move Down", "arrow_down", "Run this step later", partial(self._move, 1))
        self._remove = parts.tool("Remove Step", "trash_can_outline", "Remove this step", self._remove_step)
        tooltip = "Drop this clip's own list of steps, and follow the defaults"
        self._inherit = parts.tool("Use Defaults", "backup_restore", tooltip, self._use_defaults, True)
        self._problem = widgets.label(tone="error", wrap=True)
        tooltip = "Mend the part of the job that cannot be understood"
        self._mend = widgets.button("", self._repair, "wrench_outline", tooltip)
        self._form: StepForm | None = None
        self._area = parts.scrolling(QWidget())
        column = QVBoxLayout(self)
        column.addWidget(self.scope)
        column.addWidget(self._problem)
        column.addWidget(self._mend)
        column.addWidget(self.steps, 2)
        column.addLayout(parts.row(add, self._inherit, None, self._up, self._down, self._remove))
        column.addWidget(self._area, 3)
        state.opened.connect(guarded(self._list_steps))
        state.changed.connect(guarded(self._refresh))
        state.poses_changed.connect(guarded(self._refresh))

    @property
    def _clip(self) -> int | None:
        return self._state.clip if self.scope.currentIndex() == 1 else None

    def _list_steps(self) -> None:
        self.menu.clear()
        steps = self._state.document.steps.values()
        for is_ours in (True, False):
            for step in sorted((s for s in steps if (s.module == BUILT_IN) == is_ours), key=lambda s: s.name):
                add = partial(self._add_step, step)
                self.menu.addAction(
                    widgets.action(self.menu, wording.title(step.name), add, tooltip=step.help)
                )
            self.menu.addSeparator()

    def _refresh(self, position: int | None = None) -> None:
        state = self._state
        if not state.is_open:
            return
        document, clip = state.document, state.annotation
        stays_on_defaults = self.scope.currentIndex() == 0 and state.clip == self._last_clip
        self._last_clip = state.clip
        self.scope.clear()
        self.scope.addItem(theme.icon("playlist_play"), "Defaults for all clips")
        if clip:
            follows = " (default steps)" if document.inherits(state.clip) else ""
            self.scope.addItem(theme.icon("filmstrip", "accent"), clip.name + follows)
        self.scope.setCurrentIndex(1 if clip and not stays_on_defaults else 0)
        self._uses = document.uses(self._clip)
        rows = [[wording.title(use.name), _summary(use)] for use in self._uses]
        position = min(max(self.steps.row if position is None else position, 0), len(rows) - 1)
        for use, item in zip(self._uses, self.steps.fill(rows, position), strict=True):
            step = document.steps.get(use.name)
            glyph = "tray_arrow_up" if use.name == EXPORT else "cog_outline"
            item.setIcon(0, theme.icon(glyph) if step else theme.icon("alert_circle", "error"))
            item.setToolTip(0, widgets.tip(step.help if step else "This step is not installed here"))
            item.setToolTip(1, widgets.tip(_summary(use)))
            item.setForeground(1, theme.color("muted"))
        error = document.problem or (clip.error if clip else None)
        parts.say(self._problem, wording.problem(error, document.path) if error else "")
        repair = document.next_repair(state.clip) if error else None
        self._mend.setVisible(repair is not None)
        if repair:
            key = self.fontMetrics().elidedText(repair.key, Qt.TextElideMode.ElideRight, theme.lines(8))
            text = f"Change '{key}' to '{repair.meant}'" if repair.meant else f"Remove '{key}'"
            self._mend.setText(widgets.literal(text))
        self._inherit.setVisible(self._clip is not None and not document.inherits(self._clip))
        self._show_step()

    def _show_step(self) -> None:
        at = max(self.steps.row, 0)
        use = self._uses[at]
        step = self._state.document.steps.get(use.name)
        self._up.setEnabled(at > 0)
        self._down.setEnabled(at < len(self._uses) - 1)
        self._remove.setEnabled(use.name != EXPORT or [each.name for each in self._uses].count(EXPORT) > 1)
        if not self._form or self._form.step is not step:
            if self._form:
                self._form.silence()
            # The old form may be in the middle of its own signal.
            self._area.takeWidget().deleteLater()
            self._form = StepForm(step, self._surroundings, self._set)
            self._area.setWidget(self._form)
            self._form.setAutoFillBackground(False)
        self._form.show_use(use)

    def _set(self, name: str, value: object) -> None:
        change = partial(self._state.document.set_setting, self._clip, max(self.steps.row, 0), name, value)
        self._state.edit(f"Change {wording.title(name)}", change)

    def _edit(self, label: str, change: Callable[[StepList], int | None]) -> None:
        """`change` may return the step to choose."""
        positions = []

        def apply() -> None:
            with self._state.document.step_list(self._clip) as steps:
                positions.append(change(steps))

        self._state.edit(label, apply)
        self._refresh(*positions)

    def _add_step(self, step: Step) -> None:
        survey, clip = self._state.survey, self._state.annotation
        guesses = survey.first_guesses(step.name, clip.frames if clip else None) if survey else {}

        def add(steps: StepList) -> int:
            position = steps.add(step.name)
            for name in guesses.keys() - steps.uses()[position].settings:
                steps.put(position, name, guesses[name])
            return position

        self._edit("Add Step", add)

    def _move(self, by: int) -> None:
        def move(steps: StepList) -> int:
            steps.move(self.steps.row, self.steps.row + by)
            return self.steps.row + by

        self._edit("Move Step", move)

    def _remove_step(self) -> None:
        self._edit("Remove Step", lambda steps: steps.remove(self.steps.row))

    def _repair(self) -> None:
        document = self._state.document
        if repair := document.next_repair(self._state.clip):
            self._state.edit("Repair", partial(document.repair, repair))

    def _use_defaults(self) -> None:
        self._edit("Use Defaults", StepList.inherit)


def _summary(use: StepUse) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {wording.value(value)}" for name, value in use.settings.items()
    )
