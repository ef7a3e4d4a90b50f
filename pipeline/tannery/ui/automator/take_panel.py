"""Where a job's take, rig and poses come from."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from qtpy.QtCore import Signal
from qtpy.QtWidgets import QVBoxLayout, QWidget

from tannery.automator.job_reader import SOURCES
from tannery.automator.settings import Setting
from tannery.ui import widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.fields import ChoiceField, Field, FlagField, NumberField, PathField
from tannery.ui.automator.state import JobState
from tannery.ui.guarding import guarded

# Label, tooltip, and what an empty field means.
_ROWS = {
    "take": ("Take", "The mocap file. With a delivery folder, the name to look for there.", ""),
    "delivery": ("Delivery", "A folder that is searched for the take's newest version.", "This very file"),
    "animation": ("Animation", "Which one, if the take's file has several.", ""),
    "unit": ("Unit", "Metres in one unit of a BVH file. It is guessed if not set.", ""),
    "rig": ("Rig", "The skeleton that the clips are moved onto.", "The take's own skeleton"),
    "keep_distance": ("Keep distance", "Travel as far as the actor did, whatever the rig's size.", ""),
    "mapping": ("Joint names", "A joint mapping, for unusual joint names.", "The project's"),
    "poses": ("Pose bank", "The folder that holds this job's poses.", "poses"),
}


class _TakeField(PathField):
    picked = Signal(object)

    def _chose(self, path: Path) -> None:
        self.picked.emit(path)


class TakePanel(QWidget):
    def __init__(self, state: JobState) -> None:
        super().__init__()
        self._state, self._fields = state, dict[str, Field]()
        column, form = QVBoxLayout(self), parts.form()
        for key, (label, tooltip, empty) in _ROWS.items():
            known = SOURCES[key]
            self._fields[key] = field = self._field(
                Setting(key, known.kind, False, None, tooltip, (), known.limits)
            )
            if isinstance(field, PathField):
                field.line.setPlaceholderText(empty)
            field.edited.connect(partial(self._set, key))
            form.addRow(label, field)
        self._about = widgets.label(tone="muted", wrap=True)
        again = widgets.button(
            "Read Again", state.read_take, "refresh", "Look for the take again, as after a delivery"
        )
        column.addLayout(form)
        column.addWidget(self._about)
        column.addLayout(parts.row(again, None))
        column.addStretch()
        state.changed.connect(guarded(self._refresh))
        state.take_changed.connect(guarded(self._describe))

    def _field(self, setting: Setting) -> Field:
        def folder() -> Path:
            return self._state.folder

        if setting.name == "take":
            field = _TakeField(setting, folder, parts.MOTION_FILES)
            field.picked.connect(self._choose_take)
            return field
        if setting.kind == "file":
            kinds = {"rig": parts.MOTION_FILES, "mapping": "Joint mappings (*.toml)"}
            return PathField(setting, folder, kinds.get(setting.name))
        if setting.name == "animation":
            return ChoiceField(setting, lambda: [*self._state.reading.animations])
        return FlagField(setting) if setting.kind == "flag" else NumberField(setting)

    def _choose_take(self, file: Path) -> None:
        self._state.edit("Choose Take", partial(self._state.document.choose_take, file))

    def _set(self, key: str, value: str | float | None) -> None:
        document, survey = self._state.document, self._state.survey
        if key == "delivery":
            change = partial(
                document.set_delivery, str(value) if value else None, survey.found.path if survey else None
            )
        else:
            change = partial(document.set_source, key, value or None)
        self._state.edit(f"Change {_ROWS[key][0]}", change)

    def _refresh(self) -> None:
        for key, field in self._fields.items() if self._state.is_open else ():
            field.show_value(self._state.document.source(key))

    def _describe(self) -> None:
        reading, animation = self._state.reading, self._fields["animation"]
        animation.show_value(animation.value)
        animation.setEnabled(bool(reading.animations) or animation.value is not None)
        lines = [reading.problem]
        if survey := reading.survey:
            motion, found = survey.motion, survey.found
            newest = f", the newest of {len(found.older) + 1}" if found.older else ""
            lines = [
                f"{found.path.name}{newest}",
                f"{motion.frame_count:,} frames at {motion.fps:.4g} a second",
                f"{len(motion.skeleton.joints)} joints",
                *map(wording.sentence, reading.remarks),
            ]
        self._about.setText("\n".join(lines))
