"""Which DNAs a config's unsaved changes alter. It opens at once, and fills in when they are solved."""

from __future__ import annotations

import re
from pathlib import Path

from qtpy.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from tannery.errors import TanneryError
from tannery.ui import dialogs, theme, widgets
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.draft_editor import DraftEditor
from tannery.ui.wolfskin.plain_words import plain
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin.impact import Change, Impact, impact
from tannery.wolfskin.index import name_of

_SUBJECTS = {"faces": "Hidden parts of ", "override": "Materials of ", "layers": "Layers of "}


class ImpactDialog(QDialog):
    def __init__(self, page: DraftEditor, saving: bool, note: str = "") -> None:
        super().__init__(page)
        self.setWindowTitle("Save Config" if saving else "Effect on DNAs")
        self.resize(theme.lines(46), theme.lines(26))
        self.panel = RowPanel(
            ["DNA", "Before", "After"], "Solving every DNA with and without your changes...", ""
        )
        self.panel.column.setContentsMargins(0, 0, 0, 0)
        self.panel.show_pictures(page.desk, 1.6)
        self._bar = QProgressBar()
        self._bar.setRange(0, 0)
        self.panel.add_to_strip(self._bar)
        self.panel.strip.setStretch(0, 1)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Save | standard.Cancel if saving else standard.Close)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.panel)
        if note:
            column.addWidget(widgets.label(note, "warning", wrap=True))
        column.addWidget(buttons)
        library, path, text = page.document.library, page.document.path, page.document.text

        def work(task: Task) -> Impact:
            return impact(library, path, after=text, track=task.track)

        self._task = Task("Solving", work, self._show, self._fail)
        self._task.progressed.connect(self._progress)

    def run(self) -> bool:
        self._task.start()
        try:
            return dialogs.run(self)
        finally:
            self._task.cancel()

    def _progress(self, _label: str, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _show(self, found: Impact) -> None:
        broken, rows = set(found.broken), []
        for dna in sorted(found.altered, key=lambda dna: dna not in broken):
            if dna in broken:
                rows.append(
                    Row(
                        dna, (name_of(dna), "Solves", _reason(found.altered[dna][0])), "alert_circle", "error"
                    )
                )
                continue
            rows.append(Row(dna, (name_of(dna),), "dna", picture=dna))
            rows += [
                Row((dna, at), _cells(change), parent=dna) for at, change in enumerate(found.altered[dna])
            ]
        self.panel.empty.setText("Every character stays as it is.")
        self.panel.fill(rows)
        summary = found.summary if found.dnas else "This config has no DNAs yet."
        self._conclude(summary, "error" if broken else "warning" if rows else "good")

    def _fail(self, error: BaseException) -> None:
        if self._task.is_cancelled:
            return
        if not isinstance(error, TanneryError):
            raise error
        self._conclude(f"The saved config and yours cannot be compared. {plain(error)}", "warning")

    def _conclude(self, text: str, tone: theme.Tone) -> None:
        self._bar.hide()
        self.panel.intro.setText(text)
        widgets.set_tone(self.panel.intro, tone)


def _reason(change: Change) -> str:
    """The text has the file and its line in front."""
    return plain(TanneryError(re.sub(r"^.*?([^/\\]*?)(\.item)?\.wsk(:\d+)?: ", r"\1: ", change.after or "")))


def _cells(change: Change) -> tuple[str, ...]:
    if change.kind == "error":
        return "", "Does not solve", "Solves"
    values = (
        Path(text).name.partition(".gamex")[0] if text and change.kind == "mesh" else text or "Nothing"
        for text in (change.before, change.after)
    )
    return _SUBJECTS.get(change.kind, "") + change.name, *values
