"""Runs the prover on a config or a generator as it is on the page, and leads to what it finds."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import QTreeWidgetItem

from tannery.errors import TanneryError
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded, reporting
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.draft_editor import DraftEditor
from tannery.ui.wolfskin.plain_words import genes_words, plain, sentence
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import Library
from tannery.wolfskin.config import Config
from tannery.wolfskin.index import name_of
from tannery.wolfskin.proving.entry import prove
from tannery.wolfskin.proving.proof import Finding, Kind, Proof

_TITLES: dict[Kind, str] = {
    "tie": "Versions tie",
    "broken": "Broken item",
    "shows_nothing": "Shows nothing",
    "never_shows": "Never shows",
    "never_fires": "Rule does nothing",
    "unprovided": "Parameter has no value",
}
_EXAMPLE, _FILE = 1, 2
_INTRO = "Checks every character that is possible, with your unsaved changes too."


class ProofPanel(RowPanel):
    own_line_chosen = Signal(int)  # of a finding in the page's own file

    def __init__(self, page: DraftEditor) -> None:
        super().__init__(["Finding", "Example", "File", "Details"], _INTRO, "Press Prove to start.")
        self._page = page
        self._task: Task | None = None
        self._proof: Proof | None = None
        self._proved_text = ""
        self.button("Prove", self._prove, "shield_check_outline", _INTRO, lambda: not self._task)
        self.button("Stop", self._stop, "stop", "Cancel the proof", lambda: self._task)
        example = "Open a smallest DNA in which this happens"
        self._offer("Open Example", self._open_example, "dna", example, lambda found: found.dna is not None)
        self._offer(
            "Open File", self._open_file, "file_outline", "Go to the cause", lambda found: found.error.file
        )
        self.details = widgets.label(wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.details.setMinimumHeight(theme.lines(3))
        self.column.addWidget(self.details)
        self.selected.connect(self._show_details)
        self.activated.connect(guarded(self._open))
        self.tree.itemClicked.connect(self._follow_link)

    def refresh(self) -> None:
        tone: theme.Tone = "muted"
        if self._task or not self._proof:
            text = "Proving..." if self._task else _INTRO
        elif self._proved_text != self._page.document.text:
            text, tone = "You have made changes since this proof. Press Prove again.", "warning"
        else:
            text, tone = self._proof.summary, "good" if self._proof.holds else "error"
        self.intro.setText(text)
        widgets.set_tone(self.intro, tone)
        self.fill(self.rows)

    @property
    def _finding(self) -> Finding | None:
        return self._proof.problems[self.current] if self._proof and self.chosen else None

    def _offer(
        self,
        text: str,
        on_click: Callable[[], object],
        icon: str,
        tip: str,
        when: Callable[[Finding], object],
    ) -> None:
        self.button(text, on_click, icon, tip, lambda: (found := self._finding) and when(found))

    def _prove(self) -> None:
        library, path, text = self._page.desk.library, self._page.document.path, self._page.document.text

        def work(task: Task) -> tuple[Proof, list[Row]] | TanneryError:
            try:
                proof = prove(library, path, text, task.track)
            except TanneryError as error:
                return error
            config = library.config(proof.config, text if proof.config == path else None)
            return proof, [_row(at, found, config, library) for at, found in enumerate(proof.problems)]

        def done(result: tuple[Proof, list[Row]] | TanneryError) -> None:
            self.fill([])
            if isinstance(result, TanneryError):
                self._proof = None
                self.empty.setText(f"Nothing can be proved yet. {plain(result)}")
                return
            (self._proof, rows), self._proved_text = result, text
            self.empty.setText("Nothing is wrong.")
            self.fill(rows)
            self.select(0)

        self._task = self._page.background("Proving", work, done)
        self._task.finished.connect(self._finished)
        self.refresh()

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _finished(self) -> None:
        self._task = None
        self.refresh()

    def _show_details(self) -> None:
        row = self.rows[self.current] if self.chosen else None
        lines = [row.cells[-1], row.tip] if row else []
        document = self._page.document
        if row and row.tip and self._proof and self._proof.config == document.path and document.modified:
            lines.append("The example opens with the saved config. Save first to see it with your changes.")
        self.details.setText("\n".join(filter(None, lines)))

    def _follow_link(self, _item: QTreeWidgetItem, column: int) -> None:
        with reporting():
            if column == _EXAMPLE:
                self._open_example()
            elif column == _FILE:
                self._open_file()

    def _open(self) -> None:
        if found := self._finding:
            (self._open_file if found.dna is None else self._open_example)()

    def _open_example(self) -> None:
        if self._proof and (found := self._finding) and found.dna is not None:
            self._page.desk.open_genes(self._proof.config, found.dna, f"{found.slot} Example")

    def _open_file(self) -> None:
        if not (found := self._finding) or not found.error.file:
            return
        if found.error.file != self._page.document.path:
            self._page.desk.open_file(found.error.file)
        elif isinstance(found.error.place, int):
            if self._proved_text != self._page.document.text:
                raise TanneryError("the file has changed since this proof", fix="Press Prove again.")
            self.own_line_chosen.emit(found.error.place)


def _row(at: int, finding: Finding, config: Config, library: Library) -> Row:
    error, has_example = finding.error, finding.dna is not None
    cause = _cause(finding, config, library)
    words = plain(TanneryError(cause, fix=error.fix))
    cells = _TITLES[finding.kind], "Open" * has_example, name_of(error.file) if error.file else "", words
    example = f"It happens with {genes_words(finding.dna)}." if finding.dna else ""
    icon = "alert_circle_outline" if finding.severity == "error" else "alert_outline"
    return Row(at, cells, icon, finding.severity, example, links=(_EXAMPLE, _FILE))


def _cause(finding: Finding, config: Config, library: Library) -> str:
    """With versions and rules by name, where the prover gives their lines."""
    cause, file, line = finding.error.cause, finding.error.file, finding.error.place
    if finding.kind == "never_fires":
        for number, rule in enumerate(config.rules, 1):
            if rule.line == line and str(rule) in cause:
                return cause.replace(f"the rule {rule}", f"rule {number} ({sentence(rule).rstrip('.')})")
    elif file and finding.kind == "tie":
        names = _version_names(library, file)
        return re.sub(
            r"\d+", lambda found: names.get(int(found[0]), found[0]), cause.replace("on lines ", "")
        )
    elif file and isinstance(line, int) and finding.kind == "never_shows":
        return cause.replace("this version", f"the version {_version_names(library, file).get(line, '')}")
    return cause


def _version_names(library: Library, item: Path) -> dict[int, str]:
    return {
        version.line: f"'{version.mesh.name.partition('.gamex')[0]}'" if version.mesh else f"number {number}"
        for number, version in enumerate(library.item(item).versions, 1)
    }
