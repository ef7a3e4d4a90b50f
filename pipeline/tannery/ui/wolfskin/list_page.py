"""The page of a list: its DNAs, to look at, prune, approve and build."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtWidgets import QCheckBox

from tannery.errors import TanneryError
from tannery.project.paths import file_name
from tannery.project.plurals import counted
from tannery.ui import application, dialogs
from tannery.ui.actions import auditing, building
from tannery.ui.guarding import guarded
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.draft_editor import DraftEditor, Drafts
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.editor import Desk
from tannery.ui.wolfskin.plain_words import look_words, plain
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ListDocument
from tannery.wolfskin.dna_list import DnaList, Entry
from tannery.wolfskin.document import Document
from tannery.wolfskin.index import name_of
from tannery.wolfskin.listing import DNA_ENDING, pull_out
from tannery.wolfskin.snapshot import Snapshot

_EMPTY = "No DNAs yet. Add some, or draw them with a generator."
_MOST_OPENED = 12


class ListPage(DraftEditor):
    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__(desk, document)
        self._drafts: Drafts[ListDocument] = Drafts(self, names_files=True)
        self._content: DnaList | None = None
        self._rows: list[Row] = []
        self._approved: set[Path] = set()
        self.members = panel = RowPanel(["DNA", "State", "Has"], "", _EMPTY, many=True)
        panel.column.setContentsMargins(0, 0, 0, 0)
        panel.show_pictures(desk, 3.5)
        panel.button("Add DNAs...", self._add, "plus", "Approve DNAs of the project", lambda: self._content)
        opening = panel.button("Open", self._open, "dna", "Look at the selected DNAs")
        about = "Take them out of the crowd. Their files stay, and they are not drawn again"
        panel.button("Prune", self._prune, "content_cut", about, lambda: self._picked(True), key="Del")
        panel.button("Approve", self._approve, "check", "Bring pruned DNAs back", lambda: self._picked(False))
        about = "Copy it to a file of its own and prune it, so that it has no twin in the crowd"
        panel.button(
            "Make Unique...", self._pull, "account_star_outline", about, lambda: len(panel.chosen) == 1
        )
        about = "Write each approved DNA as a file for the game"
        panel.button("Build...", self._build, "hammer_wrench", about, lambda: self._approved)
        about = "Find where the approved DNAs' parts show through each other"
        panel.button("Audit...", self._audit, "magnify_scan", about, lambda: self._approved)
        panel.activated.connect(opening.click)
        self.show_pruned = QCheckBox("Show pruned")
        self.show_pruned.setToolTip("Also list the DNAs that were taken out")
        self.show_pruned.setChecked(True)
        self.show_pruned.toggled.connect(guarded(self._fill))
        panel.column.addWidget(self.show_pruned)
        self.column.addWidget(panel, 1)

    def refresh(self) -> None:
        self._drafts.read(_read, self._show)

    def _show(self, result: tuple[DnaList, list[Row]]) -> None:
        self._content, self._rows = result
        self._approved = {entry.path for entry in self._content.entries if entry.approved}
        self.show_problems(self._content.problems)
        approved, pruned = (
            counted(len(self._approved), "approved DNA"),
            len(self._rows) - len(self._approved),
        )
        self.members.intro.setText(f"{approved}, {pruned:,} pruned. The game spawns only the approved ones.")
        self._fill()

    def _fill(self) -> None:
        self.members.fill(
            [row for row in self._rows if self.show_pruned.isChecked() or row.key in self._approved]
        )

    def _picked(self, approved: bool) -> list[Path]:
        return [dna for dna in self.members.chosen if (dna in self._approved) == approved]

    def _add(self) -> None:
        if self._content:
            config = self._content.config
            dnas = self.desk.pick_items(config.path, [config.top], many=True)
            self._drafts.change("Add DNAs", lambda draft: draft.add(*dnas), entries=len(dnas))

    def _open(self) -> None:
        for dna in self.members.chosen[:_MOST_OPENED]:
            self.desk.open_file(dna)

    def _prune(self) -> None:
        dnas = self._picked(True)
        self._drafts.change("Prune", lambda draft: draft.prune(*dnas))

    def _approve(self) -> None:
        dnas = self._picked(False)
        self._drafts.change("Approve", lambda draft: draft.add(*dnas))

    def _pull(self) -> None:
        dna, library = self.members.current, self.document.library
        if not self._is_saved("Make Unique"):
            return
        dialog = EditDialog(
            self, "Make Unique", f"{name_of(dna)} is copied, and pruned from this list.", "Create"
        )
        name = dialog.text("Name", "", "Of the new character", "Mayor")
        folder = dialog.folder("Folder", self.document.path.parent, "Where its file goes", library.project)
        made: list[Path] = []

        def apply() -> None:
            target = library.project.resolve(folder.text()) / (file_name(required(name)) + DNA_ENDING)
            made.append(wait_for("Saving", lambda: pull_out(library, self.document.path, dna, target)))

        if dialog.run(apply):
            application.events().files_changed.emit()
            self.desk.open_file(made[0])

    def _build(self) -> None:
        if self._is_saved("Build"):
            building.build(self.document.path)

    def _audit(self) -> None:
        if self._is_saved("Audit"):
            auditing.audit(self.document.path)

    def _is_saved(self, title: str) -> bool:
        if self.document.modified:
            if not dialogs.ask(self, title, "The list has to be saved first.", ["Save"]):
                return False
            wait_for("Saving the list", self.document.save)
            self.changed.emit()
            application.events().files_changed.emit()
        return True


def _read(draft: ListDocument) -> tuple[DnaList, list[Row]]:
    content, files = draft.content, draft.library.snapshot()
    return content, [_row(entry, files) for entry in content.entries]


def _row(entry: Entry, files: Snapshot) -> Row:
    if entry.defect:
        return Row(entry.path, (entry.name, "Broken", plain(entry.defect)), "alert_circle_outline", "error")
    try:
        has = look_words({each.slot: each.value for each in files.item(entry.path).settings if each.value})
    except TanneryError as error:
        has = plain(error)
    cells = entry.name, "Approved" if entry.approved else "Pruned", has
    return Row(entry.path, cells, "dna", "text" if entry.approved else "muted", picture=entry.path)
