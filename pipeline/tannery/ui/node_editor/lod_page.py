"""The page that edits one mesh's levels of detail."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace

from qtpy.QtCore import Qt
from qtpy.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from tannery.lods.reducers import available_reducers
from tannery.lods.wishes import Wishes
from tannery.model.lod import MAX_LEVELS
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded, reporting
from tannery.ui.node_editor.level_table import LevelTable
from tannery.ui.node_editor.rows import MeshLevels, sentence

_CHECKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked, None: Qt.CheckState.PartiallyChecked}


class LodPage(QWidget):
    """Edits wait here, for each mesh, until they are generated or the mesh's own levels change."""

    def __init__(
        self,
        generate: Callable[[MeshLevels, Wishes], object],
        show_level: Callable[[MeshLevels, int], object] | None,
    ) -> None:
        super().__init__()
        self._generate, self._show_level = generate, show_level
        self._asset: Hashable = None
        self._meshes: tuple[MeshLevels, ...] = ()
        self._drafts: dict[tuple[Hashable, str, Wishes], Wishes] = {}
        self._is_generating = False
        self._make_widgets()
        self._lay_out()
        with reporting():
            for name in available_reducers():
                self.reducer.addItem(name, name)

    def _make_widgets(self) -> None:
        self.mesh_picker, self.reducer = QComboBox(), QComboBox()
        self.mesh_picker.setToolTip(widgets.tip("Each mesh of the asset has levels of its own"))
        self.mesh_picker.activated.connect(guarded(self._fill))
        self.reducer.addItem("As in Project Settings", "")
        self.reducer.setToolTip(widgets.tip("The method that takes triangles away"))
        self.reducer.activated.connect(guarded(self._reducer_chosen))
        self.keep_borders = QCheckBox("Keep open borders")
        advice = "Parts that meet at a border then meet at every level. Turn it off for hair cards."
        self.keep_borders.setToolTip(widgets.tip(advice))
        self.keep_borders.clicked.connect(guarded(self._borders_clicked))
        self.table = LevelTable(can_show=self._show_level is not None)
        self.table.edited.connect(guarded(self._levels_edited))
        self.table.remove_asked.connect(self._remove)
        self.table.show_asked.connect(self._show)
        self.add_button = widgets.button(
            "Add Level", self._add, "plus", "Add a level with half the triangles"
        )
        self.reset_button = widgets.button("Reset", self._reset, "undo", "Drop your changes on this page")
        self.generate_button = widgets.button(
            "Generate LODs", self._start, "auto_fix", "Apply this page, and make the new and stale levels"
        )
        self.hint = widgets.label("", "muted", wrap=True)
        self.note = widgets.label("", "muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def _lay_out(self) -> None:
        form, buttons, editor = QFormLayout(), QHBoxLayout(), QWidget()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Mesh", self.mesh_picker)
        form.addRow("Reducer", self.reducer)
        form.addRow("", self.keep_borders)
        buttons.addWidget(self.add_button)
        buttons.addStretch()
        buttons.addWidget(self.reset_button)
        buttons.addWidget(self.generate_button)
        column = QVBoxLayout(editor)
        column.addLayout(form)
        column.addWidget(self.table)
        column.addWidget(self.hint)
        column.addLayout(buttons)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.note)
        self._stack.addWidget(editor)

    def show_meshes(self, asset: Hashable, meshes: tuple[MeshLevels, ...], when_empty: str) -> None:
        self.note.setText(when_empty)
        self._stack.setCurrentIndex(bool(meshes))
        if (asset, meshes) == (self._asset, self._meshes):
            return
        name = self.mesh_picker.currentText()
        self._asset, self._meshes = asset, meshes
        self.mesh_picker.clear()
        self.mesh_picker.addItems([mesh.name for mesh in meshes])
        self.mesh_picker.setCurrentIndex(max(self.mesh_picker.findText(name), 0))
        if meshes:
            current = {(mesh.name, mesh.wishes) for mesh in meshes}
            self._drafts = {k: v for k, v in self._drafts.items() if k[0] != asset or k[1:] in current}
            self._fill()

    def set_generating(self, is_generating: bool) -> None:
        self._is_generating = is_generating
        if self._meshes:
            self._show_state()

    @property
    def _mesh(self) -> MeshLevels:
        return self._meshes[self.mesh_picker.currentIndex()]

    @property
    def _draft(self) -> Wishes:
        mesh = self._mesh
        usual = mesh.wishes if mesh.wishes.levels else mesh.wishes.with_usual_levels()
        return self._drafts.get((self._asset, mesh.name, mesh.wishes), usual)

    def _edit(self, draft: Wishes) -> None:
        self._drafts[self._asset, self._mesh.name, self._mesh.wishes] = draft
        self._show_state()

    def _fill(self) -> None:
        draft = self._draft
        self.table.fill(self._mesh.statuses, draft.levels)
        if draft.reducer and self.reducer.findData(draft.reducer) < 0:
            self.reducer.addItem(f"{draft.reducer} (not installed)", draft.reducer)
        self.reducer.setCurrentIndex(-1 if draft.reducer is None else self.reducer.findData(draft.reducer))
        self.keep_borders.setCheckState(_CHECKS[draft.keep_borders])
        self.keep_borders.setTristate(draft.keep_borders is None)
        self._show_state()

    def _show_state(self) -> None:
        mesh, draft = self._mesh, self._draft
        problem, is_changed = draft.problem(), draft != mesh.wishes
        is_stale = any(status.generated and status.stale for status in mesh.statuses)
        tone: theme.Tone = "error" if problem else "warning" if is_changed and mesh.wishes.levels else "muted"
        self.hint.setText(sentence(problem) if problem else self._advice(is_changed, is_stale))
        widgets.set_tone(self.hint, tone)
        self.generate_button.setEnabled(not problem and not self._is_generating)
        self.reset_button.setEnabled((self._asset, mesh.name, mesh.wishes) in self._drafts)
        self.add_button.setEnabled(len(draft.levels) < MAX_LEVELS)

    def _advice(self, is_changed: bool, is_stale: bool) -> str:
        where = "the scene" if self._show_level else "the asset's file"
        if not self._mesh.wishes.levels:
            return f"This mesh has no levels yet. Generate LODs puts these in {where}."
        if is_changed:
            return f"Your changes are not in {where} until you press Generate LODs."
        return (
            "LOD 0 has changed since the stale levels were made." if is_stale else "Nothing needs generating."
        )

    def _levels_edited(self) -> None:
        self._edit(replace(self._draft, levels=tuple(self.table.levels)))

    def _reducer_chosen(self) -> None:
        self._edit(replace(self._draft, reducer=self.reducer.currentData()))

    def _borders_clicked(self) -> None:
        self.keep_borders.setTristate(False)
        self._edit(replace(self._draft, keep_borders=self.keep_borders.isChecked()))

    def _add(self) -> None:
        self._edit(self._draft.with_another_level())
        self._fill()

    def _remove(self, place: int) -> None:
        levels = self._draft.levels
        self._edit(replace(self._draft, levels=levels[:place] + levels[place + 1 :]))
        self._fill()

    def _reset(self) -> None:
        del self._drafts[self._asset, self._mesh.name, self._mesh.wishes]
        self._fill()

    def _show(self, level: int) -> None:
        with reporting():
            if self._show_level:
                self._show_level(self._mesh, level)

    def _start(self) -> None:
        self._generate(self._mesh, self._draft)
