"""One step's help and settings. The form comes from the step's own parameters."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from qtpy.QtWidgets import QToolButton, QVBoxLayout, QWidget

from tannery.automator.job import EXPORT
from tannery.automator.registry import Step, step_key
from tannery.automator.step_list import StepUse
from tannery.ui import widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.fields import Field, PathField, Surroundings, field_for


class StepForm(QWidget):
    def __init__(
        self, step: Step | None, surroundings: Surroundings, put: Callable[[str, object], None]
    ) -> None:
        """`step` is None for one that is not installed."""
        super().__init__()
        self.step = step
        self._rows: dict[str, tuple[Field, QToolButton]] = {}
        column, form = QVBoxLayout(self), parts.form()
        column.setContentsMargins(0, 0, 0, 0)
        missing = "This step is not installed here. Remove it, or ask a technical artist for it."
        column.addWidget(parts.heading(wording.title(step.name) if step else "Unknown step"))
        column.addWidget(widgets.label(" ".join(step.help.split()) if step else missing, "muted", wrap=True))
        column.addLayout(form)
        column.addStretch()
        for name, setting in step.settings.items() if step else ():
            if step and (step.name, name) == (EXPORT, "folder"):
                field: Field = PathField(setting, surroundings.folder, None)
            else:
                field = field_for(setting, surroundings)
            field.edited.connect(partial(put, name))
            reset = parts.tool(f"Reset {name}", "restore", "Go back to the default", partial(put, name, None))
            policy = reset.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            reset.setSizePolicy(policy)
            label = widgets.label(wording.title(name))
            label.setToolTip(field.toolTip())
            form.addRow(label, row := parts.row(field, reset))
            row.setStretch(0, 1)
            self._rows[step_key(name)] = field, reset

    def silence(self) -> None:
        """Before it is replaced, or a field that loses the focus would give its text to another step."""
        for field, _ in self._rows.values():
            field.blockSignals(True)

    def show_use(self, use: StepUse) -> None:
        for key, (field, reset) in self._rows.items():
            field.show_value(use.settings.get(key))
            reset.setVisible(key in use.own)
