"""A mesh item or a material item: its versions on the left, and the chosen one's form on the right."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtWidgets import (
    QFrame,
    QGroupBox,
    QListWidget,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from tannery import gamex
from tannery.character.discovery import Discovered, discover
from tannery.character.thumbnails import Subject, version_subject
from tannery.console.assets import import_assets
from tannery.dcc_helpers import host_is_running
from tannery.ui import application, dialogs, theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import Note, icon_button, row
from tannery.ui.wolfskin.latest import Latest
from tannery.ui.wolfskin.layers import Layers
from tannery.ui.wolfskin.preview import Preview
from tannery.ui.wolfskin.subparts import Subparts
from tannery.ui.wolfskin.version_forms import Overrides, Section, Tags, Values
from tannery.ui.wolfskin.wearing import Wearing
from tannery.wolfskin import Config, ItemDocument
from tannery.wolfskin.guessing.homes import mesh_folder
from tannery.wolfskin.guessing.proposals import VersionProposal
from tannery.wolfskin.guessing.versions import tagged
from tannery.wolfskin.index import name_of
from tannery.wolfskin.item import Version


class VersionsView(QWidget):
    def __init__(self, page: Editor, document: ItemDocument, of_meshes: bool) -> None:
        super().__init__()
        self._page, self._document, self._of_meshes = page, document, of_meshes
        self._found: dict[Path, Discovered] = {}
        self._stamps: dict[Path, object] = {}
        self._reading = Latest(self)
        self.list, self.preview = QListWidget(), Preview()
        self.list.setToolTip("The rules choose one of these, by their tags")
        self.list.setSpacing(theme.lines(0.15))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(guarded(self._show_version))
        tip = "Add meshes, with the tags that their names suggest" if of_meshes else "Add a set of values"
        self._add = widgets.button(
            "Add Meshes..." if of_meshes else "Add Version", self._add_versions, "plus", tip
        )
        self._copy = icon_button("content_copy", "Duplicate this version", self._duplicate)
        self._remove = icon_button("trash_can_outline", "Remove this version", self._remove_version)
        self._mesh = Note()
        self._sections: list[Section] = []
        self._form = QWidget()
        self._empty = widgets.label(
            f"This item has no version yet. Press {self._add.text().rstrip('.')}.", "muted"
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out_form()
        self._lay_out()

    def refresh(self, config: Config) -> None:
        self._config, versions = config, self._document.item.versions
        chosen = min(max(self.list.currentRow(), 0), len(versions) - 1)
        self.list.blockSignals(True)
        self.list.clear()
        for number, version in enumerate(versions, 1):
            name = name_of(version.mesh) if version.mesh else f"Version {number}"
            self.list.addItem(f"{name}\n{' '.join(version.tags) or 'No tags'}")
        self.list.setCurrentRow(chosen)
        self.list.blockSignals(False)
        stamps = {
            each.mesh: each.mesh.is_file() and each.mesh.stat().st_mtime_ns for each in versions if each.mesh
        }
        if stamps != self._stamps:
            self._stamps = dict(stamps)
            self._reading.run(lambda: {mesh: discover(mesh) for mesh in stamps}, self._take_found)
        self._show_version()

    @property
    def _version(self) -> Version | None:
        versions, index = self._document.item.versions, self.list.currentRow()
        return versions[index] if 0 <= index < len(versions) else None

    def _take_found(self, found: dict[Path, Discovered]) -> None:
        self._found = found
        self._show_version()

    def _show_version(self) -> None:
        version = self._version
        self._form.setVisible(version is not None)
        self._empty.setVisible(version is None)
        self._copy.setEnabled(version is not None)
        self._remove.setEnabled(version is not None)
        self.preview.draw(version_subject(version) if version else Subject())
        if version:
            mesh = version.mesh
            self._mesh.setText(self._document.library.project.relative(mesh) if mesh else "None")
            self._mesh.setToolTip(widgets.tip(self._mesh.text()))
            for section in self._sections:
                found = self._found.get(mesh) if mesh else Discovered()
                section.show_version(self._config, self.list.currentRow(), version, found)

    def _choose_meshes(self, many: bool) -> list[Path]:
        project, version = self._document.library.project, self._version
        usual = mesh_folder(project, self._config, self._document.item.slot)
        start = version.mesh.parent if version and version.mesh else usual
        start = start if start.is_dir() else project.root
        return dialogs.open_files(self.window(), "Choose a Mesh", start, f"Assets (*{gamex.SUFFIX})", many)

    def _add_versions(self) -> None:
        item, document = self._document.item, self._document
        if not self._of_meshes:
            self._page.edit("Add Version", document.add_version)
        elif meshes := self._choose_meshes(many=True):
            present = [VersionProposal(each.mesh, each.tags) for each in item.versions if each.mesh]
            new = tagged(meshes, present, self._config, item.slot)
            self._page.edit(
                "Add Meshes", lambda: [document.add_version(each.mesh, each.tags) for each in new]
            )
        else:
            return
        self.list.setCurrentRow(self.list.count() - 1)

    def _duplicate(self) -> None:
        self._page.edit("Duplicate Version", lambda: self._document.duplicate_version(self.list.currentRow()))
        self.list.setCurrentRow(self.list.count() - 1)

    def _remove_version(self) -> None:
        self._page.edit("Remove Version", lambda: self._document.remove_version(self.list.currentRow()))

    def _replace_mesh(self) -> None:
        if meshes := self._choose_meshes(many=False):
            self._page.edit(
                "Replace Mesh", lambda: self._document.set_mesh(self.list.currentRow(), meshes[0])
            )

    def _import_mesh(self) -> None:
        if (version := self._version) and version.mesh:
            import_assets(version.mesh)
            application.events().scene_changed.emit()

    def _share_overrides(self) -> None:
        def share() -> None:
            for index, other in enumerate(self._document.item.versions):
                materials = self._found.get(other.mesh, Discovered()).materials if other.mesh else {}
                for each in (
                    each for each in overrides if each.parameter in materials.get(each.material, ())
                ):
                    self._document.set_override(
                        index, each.material, each.parameter, each.value, source=each.source
                    )

        overrides = self._version.overrides if self._version else ()
        self._page.edit("Copy Overrides", share)

    def _lay_out_form(self) -> None:
        column = QVBoxLayout(self._form)
        column.setContentsMargins(theme.lines(0.4), 0, 0, 0)

        def group(title: str, section: type[Section] | None = None) -> QVBoxLayout:
            column.addWidget(box := QGroupBox(title))
            inside = QVBoxLayout(box)
            if section:
                self._sections.append(section(self._page, self._document))
                inside.addWidget(self._sections[-1])
            return inside

        if self._of_meshes:
            buttons = [
                widgets.button("Replace...", self._replace_mesh, "folder_outline", "Use another mesh file")
            ]
            if host_is_running():
                buttons.append(
                    widgets.button("Import", self._import_mesh, "tray_arrow_down", "Open it in the scene")
                )
            group("Mesh").addLayout(line := row(self._mesh, *buttons))
            line.setStretch(0, 1)
        group("Tags", Tags)
        if self._of_meshes:
            tip = "Give these overrides to the other versions that have the same materials"
            share = widgets.button("Copy to All Versions", self._share_overrides, "content_duplicate", tip)
            group("Materials", Overrides).addLayout(row(share, None))
            group("Texture Layers", Layers)
            group("Fit and Hiding", Wearing)
            group("Subparts", Subparts)
        else:
            group("Parameters", Values)
        column.addStretch()

    def _lay_out(self) -> None:
        left, right, scroll, splitter = QWidget(), QWidget(), QScrollArea(), QSplitter()
        side, form, whole = QVBoxLayout(left), QVBoxLayout(right), QVBoxLayout(self)
        for column in (side, form, whole):
            column.setContentsMargins(0, 0, 0, 0)
        side.addLayout(row(self._add, None, self._copy, self._remove))
        side.addWidget(self.list, 1)
        side.addWidget(self.preview, 1)
        form.addWidget(self._form)
        form.addWidget(self._empty)
        scroll.setWidget(right)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        splitter.addWidget(left)
        splitter.addWidget(scroll)
        splitter.setHandleWidth(theme.lines(0.4))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([theme.lines(17), theme.lines(45)])
        whole.addWidget(splitter)
