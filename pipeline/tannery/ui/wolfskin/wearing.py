"""How a mesh follows the body's shape, and which skin it hides."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qtpy.QtWidgets import QCheckBox, QGridLayout, QWidget

from tannery.character.discovery import Discovered
from tannery.ui import widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.fields import Choice, ValueField
from tannery.ui.wolfskin.plain_words import FITS
from tannery.ui.wolfskin.version_forms import Section
from tannery.wolfskin import Config
from tannery.wolfskin.item import Wearing as Usual


class Wearing(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        self._is_skin = config.slots[self.document.item.slot].skin
        self.fill(self._is_skin, self._build)

    def _build(self, grid: QGridLayout) -> None:
        document = self.document
        fit = Choice([(words, how) for how, words in FITS.items()], "How it follows a reshaped body", "Fit")
        fit.on_choice(lambda how: self._set("fit", how, document.set_fit))
        hiding = QCheckBox("Clothes may hide it" if self._is_skin else "Hides the skin that it covers")
        hiding.setAccessibleName("Hiding")
        hiding.setToolTip("Covered skin is left out of builds. Turn it off for lace, a net or glass")
        hiding.clicked.connect(guarded(lambda: self._set("hiding", hiding.isChecked(), document.set_hiding)))
        mask = ValueField(
            document.library.project,
            "texture",
            "Painted mask",
            lambda path: self._set("skin_mask", path, document.set_skin_mask),
        )
        mask.text.setPlaceholderText("None: found from the meshes")
        mask.text.setToolTip("A picture in the skin's UVs, white where this garment hides it")
        self._for_all = QCheckBox("Change all versions at once")
        self._for_all.setAccessibleName("All versions")
        self._for_all.setToolTip("If not, these fields change only the version that is selected")
        self._for_all.setChecked(len({each.wearing for each in document.item.versions}) < 2)
        rows: dict[str, QWidget] = {"Fit": fit, "Hiding": hiding, "Painted mask": mask}
        for line, (title, field) in enumerate(rows.items()):
            grid.addWidget(label := widgets.label(title), line, 0)
            grid.addWidget(field, line, 1)
            if field is mask and self._is_skin:
                label.hide()
                mask.hide()
        grid.addWidget(self._for_all, len(rows), 1)
        grid.setColumnStretch(1, 1)

        def update() -> None:
            wearing = self.version.wearing
            fit.show_value(wearing.fit)
            hiding.setChecked(wearing.hiding)
            mask.show_value(wearing.skin_mask)
            mask.setEnabled(wearing.hiding)
            self._for_all.setVisible(len(document.item.versions) > 1)

        self.updaters.append(update)

    def _set(self, name: str, value: object, write: Callable[[Any, int | None], None]) -> None:
        """A value that would hold anyway is not written."""
        item = self.document.item

        def change() -> None:
            if self._for_all.isChecked():
                write(None if value == getattr(Usual(), name) else value, None)
                for version in range(len(item.versions)):
                    write(None, version)
            elif value == getattr(item.wearing, name):
                write(None, self.index)
            else:
                write("" if value is None else value, self.index)

        self.page.edit(f"Set {name.replace('_', ' ').title()}", change)
