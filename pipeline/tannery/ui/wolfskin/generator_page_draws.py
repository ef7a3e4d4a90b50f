"""Trial draws from a generator as it is on its page, and drawing them for good into a list."""

from __future__ import annotations

import random
from pathlib import Path

from qtpy.QtWidgets import QFileDialog, QHBoxLayout, QSpinBox

from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import application, dialogs, widgets
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.draft_editor import DraftEditor, Drafts
from tannery.ui.wolfskin.plain_words import genes_words, look_words, plain
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import GeneratorDocument
from tannery.wolfskin.dna import Genes
from tannery.wolfskin.index import name_of
from tannery.wolfskin.limits import MAX_ELEMENTS
from tannery.wolfskin.listing import LIST_ENDING, Extension, extend_list, list_beside, preview_draws

_INTRO = "Preview shows the very DNAs that Generate would add to the list. It writes nothing."
_EMPTY = "Press Preview to see some draws."
_MOST_SEED = 999_999_999


class DrawsPanel(RowPanel):
    def __init__(self, page: DraftEditor, drafts: Drafts[GeneratorDocument]) -> None:
        super().__init__(["Draw", "Has"], _INTRO, _EMPTY)
        self._page, self._drafts = page, drafts
        self._chosen_list: Path | None = None
        self._config, self._previewed_text = Path(), ""
        self._draws: list[Genes] = []
        self._preview_task: Task | None = None
        self._generating: Task | None = None
        self.count, self.seed = QSpinBox(), QSpinBox()
        self.count.setRange(1, MAX_ELEMENTS - 1)
        self.count.setValue(8)
        self.count.setToolTip("How many DNAs to draw")
        self.seed.setRange(0, _MOST_SEED)
        self.seed.setToolTip("The same seed draws the same DNAs")
        self._list = widgets.button("", self._choose_list, "format_list_checks", "Choose the list to add to")
        settings = QHBoxLayout()
        for text, field in (("Draw", self.count), ("DNAs with seed", self.seed), ("into", self._list)):
            settings.addWidget(widgets.label(text))
            settings.addWidget(field)
        settings.addStretch()
        self.column.insertLayout(1, settings)
        self.button("Preview", self._preview, "eye_outline", "See what this seed draws", lambda: True)
        self.button("New Seed", self._reseed, "dice_5_outline", "Preview with another seed", lambda: True)
        opening = self.button("Open", self._open, "dna", "Look at the selected draw")
        about = "Write the DNAs, and add them to the list"
        self.button("Generate", self._generate, "account_multiple_plus", about, lambda: not self._generating)
        self.activated.connect(opening.click)
        for box in (self.count, self.seed):
            box.valueChanged.connect(guarded(self._forget))

    def refresh(self) -> None:
        self._list.setText(widgets.literal(name_of(self._target)))
        if self._previewed_text != self._page.document.text:
            self._forget()

    @property
    def _target(self) -> Path:
        return self._chosen_list or list_beside(self._page.document.path)

    def _forget(self) -> None:
        if self._preview_task:
            self._preview_task.cancel()
        self.empty.setText(_EMPTY)
        self.fill([])

    def _choose_list(self) -> None:
        dialog = QFileDialog(self, "List to Add To", str(self._target.parent), f"Lists (*{LIST_ENDING})")
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Choose")
        # A new name starts a list, and an old one is added to, so there is nothing to confirm.
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        if dialogs.run(dialog):
            path = self._page.document.library.project.resolve(dialog.selectedFiles()[0])
            self._chosen_list = path if path.is_file() else path.with_name(name_of(path) + LIST_ENDING)
            self._forget()
            self.refresh()

    def _reseed(self) -> None:
        self.seed.setValue(random.randrange(100_000))
        self._preview()

    def _preview(self) -> None:
        draft, count, seed, target = self._drafts.copy(), self.count.value(), self.seed.value(), self._target

        def work(task: Task) -> tuple[Path, list[Genes]]:
            generator = draft.generator
            return generator.config.path, preview_draws(
                draft.library, generator, count, seed, target, task.track
            )

        def show(result: tuple[Path, list[Genes]]) -> None:
            self._config, self._draws = result
            self.empty.setText("Nothing new can be drawn. Give the generator more choices.")
            self.fill([_row(at, genes) for at, genes in enumerate(self._draws)])

        self._forget()
        self._previewed_text = draft.text
        self._preview_task = self._page.background("Drawing", work, show)

    def _open(self) -> None:
        name = f"{name_of(self._page.document.path)} Draw {self.current + 1}"
        self._page.desk.open_genes(self._config, self._draws[self.current], name)

    def _generate(self) -> None:
        draft, count, seed, target = self._drafts.copy(), self.count.value(), self.seed.value(), self._target
        desk = self._page.desk

        def work(task: Task) -> Extension:
            return extend_list(draft.library, draft.path, count, seed, target, task.track, draft.text)

        def done(made: Extension) -> None:
            for warning in filter(None, (*made.warnings, made.shortfall)):
                notify("warning", plain(warning))
            if made.added:
                notify("info", f"Added {counted(len(made.added), 'DNA')} to {name_of(made.path)}.")
                desk.open_file(made.path)

        self._generating = desk.run("Generating", work, done)
        self._generating.finished.connect(self._generated)
        self._generating.finished.connect(application.events().files_changed)
        self._forget()

    def _generated(self) -> None:
        self._generating = None
        self._forget()


def _row(at: int, genes: Genes) -> Row:
    return Row(at, (str(at + 1), look_words(genes)), "dna", tip=genes_words(genes))
