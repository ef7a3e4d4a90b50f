"""The Node editor: assets on the left, and the chosen ones' levels of detail and problems on the right."""

from __future__ import annotations

import functools

from qtpy.QtCore import QEvent, QSize, Qt
from qtpy.QtGui import QAction, QHideEvent, QShowEvent
from qtpy.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from tannery.console.session import current_project
from tannery.dcc_helpers import host_is_running
from tannery.lods.wishes import Wishes
from tannery.project.plurals import counted
from tannery.project.source_control import operations
from tannery.ui import application, progress, registry, theme, widgets
from tannery.ui.actions.source_control import get_latest_of
from tannery.ui.guarding import reporting
from tannery.ui.node_editor import file_source, marks
from tannery.ui.node_editor.asset_list import COLUMNS, AssetList
from tannery.ui.node_editor.holders import Holders
from tannery.ui.node_editor.lod_page import LodPage
from tannery.ui.node_editor.problem_page import ProblemPage
from tannery.ui.node_editor.rows import MeshLevels, Row
from tannery.ui.node_editor.scene_source import SceneSource
from tannery.ui.node_editor.survey import Survey
from tannery.ui.tasks import Task
from tannery.ui.tool_window import ToolWindow

_TOOLBAR = (
    ("import_assets", "export_selected", "restore"),
    ("get_latest", "lock", "submit", "revert"),
    ("open_project",),
)
_ON_A_ROW = ("export_selected", "restore", "get_latest", "lock", "submit", "revert")
_NEED_A_SELECTION = ("export_selected", "lock")


class NodeEditorWindow(ToolWindow):
    name = "node_editor"
    title = "Node Editor"
    icon = "file_tree"
    size_in_lines = (92, 36)

    def __init__(self) -> None:
        super().__init__()
        self._scene = SceneSource() if host_is_running() else None
        self._source = self._scene or file_source.FileSource()
        self._listing: Task | None = None
        self._is_all_in_doubt = True
        self._survey, self._holders = Survey(self, self._source), Holders(self)
        self._survey.learned.connect(self._show_findings_so_far)
        self._holders.learned.connect(self._show_findings_so_far)
        self.assets = AssetList(self._marks)
        self.assets.view.setColumnHidden(COLUMNS.index("State"), not self._scene)
        self.assets.picked.connect(self._picked)
        self.lod_page = LodPage(self._generate, self._show_level if self._scene else None)
        self.problem_page = ProblemPage(has_scene=self._scene is not None)
        self._lay_out()
        self._add_toolbar()
        application.events().files_changed.connect(self.refresh)

    def _lay_out(self) -> None:
        self.heading, self.summary = widgets.label(), widgets.label("", "muted")
        font = self.heading.font()
        font.setBold(True)
        self.heading.setFont(font)
        # A long name or message is cut off, and does not widen the window.
        for label in (self.heading, self.summary):
            label.setMinimumWidth(1)
        self.heading.setMinimumHeight(self.assets.search.sizeHint().height())
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.lod_page, theme.icon("triangle_outline"), "Levels of Detail")
        self.tabs.addTab(self.problem_page, theme.icon("check_decagram_outline"), "Problems")
        self.tabs.currentChanged.connect(self._read_chosen)
        column = QVBoxLayout(right := QWidget())
        column.addWidget(self.heading)
        column.addWidget(self.tabs)
        splitter = QSplitter()
        splitter.setChildrenCollapsible(False)
        splitter.addWidget(self.assets)
        splitter.addWidget(right)
        splitter.setSizes([theme.lines(45), theme.lines(47)])
        self.setCentralWidget(splitter)
        self.statusBar().addWidget(self.summary, 1)

    def _add_toolbar(self) -> None:
        bar = self.addToolBar("Commands")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(QSize(theme.lines(1.25), theme.lines(1.25)))
        self._commands: dict[str, QAction] = {}
        for group in _TOOLBAR:
            for command in filter(None, map(registry.find, group)):
                if self._scene or not command.needs_host:
                    run = functools.partial(self._run_command, command.id)
                    action = widgets.action(self, command.label, run, command.icon, command.tooltip)
                    bar.addAction(self._commands.setdefault(command.id, action))
            bar.addSeparator()
        tooltip = "Look at all assets again, and ask source control"
        bar.addAction(widgets.action(self, "Refresh", self.refresh, "refresh", tooltip, "F5"))
        self.addAction(widgets.action(self, "Search", self.assets.search.setFocus, shortcut="Ctrl+F"))
        self.assets.view.addActions([self._commands[each] for each in _ON_A_ROW if each in self._commands])

    @property
    def is_busy(self) -> bool:
        """Whether what it shows is about to change."""
        is_waiting = self._scene_timer.isActive() or self._listing or self.task_bar.tasks
        return bool(is_waiting or self._survey.is_busy or self._holders.is_busy)

    def show_findings(self) -> None:
        """Validates the selection."""
        self.tabs.setCurrentWidget(self.problem_page)
        self.scene_changed()

    def refresh(self) -> None:
        self._is_all_in_doubt = True
        self._look_at_scene_soon()

    def project_changed(self) -> None:
        self._show_rows([], [], "Looking for assets...")
        self.refresh()

    def scene_changed(self) -> None:
        """Reading a mesh takes a moment, so as a rule it only looks at what was or is selected."""
        everything, self._is_all_in_doubt = self._is_all_in_doubt, False
        if self._scene:
            empty = "The scene has no meshes or skeletons.\nModel something, or use Import Assets."
            self._show_rows(*self._scene.rows(), empty, everything)
        elif not (project := current_project()):
            self._show_rows([], [], "No project is open.\nUse Open Project.")
        elif everything:
            if self._listing:
                self._listing.cancel()
            self._listing = Task("Listing assets", lambda _: file_source.rows_of(project), self._show_files)
            self._listing.finished.connect(self._listing_ended)
            self._listing.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._is_all_in_doubt = True
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._survey.stop()
        super().hideEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self._scene:
            self._survey.compare(self.assets.rows)
            self._look_at_scene_soon()

    def _listing_ended(self) -> None:
        if self.sender() is self._listing:
            self._listing = None

    def _show_files(self, rows: list[Row]) -> None:
        empty = "The project has no assets yet.\nExport some, or use Ingest Scenes."
        self._show_rows(rows, None, empty, everything=True)

    def _show_rows(
        self, rows: list[Row], chosen: list[Row] | None, when_empty: str, everything: bool = False
    ) -> None:
        before, files = self.assets.chosen(), {(row.path, row.digest) for row in self.assets.rows}
        self.assets.show_rows(rows, chosen, when_empty)
        self._survey.follow(rows)
        self._survey.compare([*self.assets.chosen(), *before, *(rows if everything else ())])
        if everything or files != {(row.path, row.digest) for row in rows}:
            self._holders.ask(rows)
        self._read_chosen()

    def _picked(self) -> None:
        with reporting():
            if self._scene:
                self._scene.select(self.assets.chosen())
            self._read_chosen()

    def _detailed(self) -> list[Row]:
        """The chosen assets that the open page is about."""
        chosen = self.assets.chosen()
        return chosen if self.tabs.currentWidget() is self.problem_page else chosen[:1]

    def _read_chosen(self, *_arguments: object) -> None:
        self._survey.read(self._detailed())
        for command in _NEED_A_SELECTION & self._commands.keys():
            self._commands[command].setEnabled(bool(self.assets.chosen()))
        self._show_findings_so_far()

    def _show_findings_so_far(self) -> None:
        rows = self._detailed()
        known = [self._survey.details[row.key] for row in rows if row.key in self._survey.details]
        problems = [problem for details in known for problem in details.problems]
        note = "Select an asset." if not rows else "Checking..." if len(known) < len(rows) else ""
        several = f"{len(rows):,} assets" + f", {len(known):,} checked so far" * (len(known) < len(rows))
        self.heading.setText(rows[0].name if len(rows) == 1 else several if rows else "")
        self.tabs.setTabText(1, f"Problems ({len(problems):,})" if problems else "Problems")
        self.problem_page.show_problems(problems, note or "No problems found.")
        first = self._survey.details.get(rows[0].key) if rows else None
        meshes = first.meshes if first else ()
        self.lod_page.show_meshes(rows[0].key if rows else None, meshes, note or "It has no mesh to reduce.")
        self.assets.show_marks()
        self._show_summary()

    def _show_summary(self) -> None:
        count, trouble = len(self.assets.rows), self._holders.facts.trouble
        parts = [f"{counted(count, 'asset')} in the {'scene' if self._scene else 'project'}"]
        if edited := sum(self._survey.edited.values()):
            parts.append(f"{edited:,} to export")
        text = ", ".join(parts) + (f". It is not known who holds them: {trouble}" if trouble else "")
        self.summary.setText(f" {text}")
        self.summary.setToolTip(widgets.tip(trouble))
        widgets.set_tone(self.summary, "warning" if trouble else "muted")

    def _marks(self, row: Row) -> tuple[marks.Mark, marks.Mark]:
        facts = self._holders.facts
        state = marks.of_state(row, self._survey.edited.get(row.key), facts) if row.asset else marks.Mark("")
        return state, marks.of_holder(row, facts)

    def _run_command(self, command_id: str) -> None:
        # Commands take the host's selection. With no host, the list's stands in for it.
        files = [] if self._scene else [row.path for row in self.assets.chosen() if row.path]
        if files and command_id == "lock":
            progress.run("Locking", lambda _: operations.lock(files), can_stop=False)
        elif files and command_id == "get_latest":
            get_latest_of(files)
        else:
            registry.run(command_id)
        self.refresh()

    def _generate(self, mesh: MeshLevels, wishes: Wishes) -> None:
        task = self._source.generate(self.assets.chosen()[0], mesh, wishes)
        task.finished.connect(self._generated)
        self.lod_page.set_generating(True)
        self.task_bar.start(task)

    def _generated(self) -> None:
        self.lod_page.set_generating(False)
        self.refresh()

    def _show_level(self, mesh: MeshLevels, level: int) -> None:
        assert self._scene
        self._scene.show_level(self.assets.chosen()[0], mesh, level)
