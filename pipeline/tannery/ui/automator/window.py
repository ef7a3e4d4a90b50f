"""The Automator: a take on a timeline, its clips and their steps, and the Animate button."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import QByteArray, QEvent, QSize, Qt
from qtpy.QtGui import QHideEvent, QKeySequence
from qtpy.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QTabWidget, QToolBar, QWidget

from tannery.automator.job import job_name
from tannery.console.session import current_project
from tannery.ui import application, preferences, registry, theme, widgets
from tannery.ui.automator import parts
from tannery.ui.automator.animate_button import AnimateButton
from tannery.ui.automator.animating import JobRun
from tannery.ui.automator.clips_panel import ClipsPanel
from tannery.ui.automator.job_files import JobFiles
from tannery.ui.automator.player import Player
from tannery.ui.automator.poses_panel import PosesPanel
from tannery.ui.automator.results_panel import ResultsPanel
from tannery.ui.automator.skeleton_view import SkeletonView
from tannery.ui.automator.start_page import StartPage
from tannery.ui.automator.state import JobState
from tannery.ui.automator.steps_panel import StepsPanel
from tannery.ui.automator.take_panel import TakePanel
from tannery.ui.guarding import guarded
from tannery.ui.tool_window import ToolWindow


class AutomatorWindow(ToolWindow):
    name = "automator"
    title = "Automator"
    icon = "run_fast"
    size_in_lines = (80, 55)

    def __init__(self) -> None:
        super().__init__()
        self.state = JobState(self, self.task_bar)
        self.files = JobFiles(self, self.state)
        self._running: JobRun | None = None
        self.start_page, self._pages = StartPage(self.files, self.task_bar), QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self._work_page())
        self.setCentralWidget(self._pages)
        self.addToolBar(self._tool_bar())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.state.changed.connect(guarded(self._refresh))
        self.state.opened.connect(guarded(lambda: self.tabs.setCurrentIndex(0)))
        application.events().files_changed.connect(self._follow_files)
        self._refresh()

    def _work_page(self) -> QWidget:
        state = self.state
        self.clips, self.preview = ClipsPanel(state), SkeletonView(state)
        self.player, self.take = Player(state, self.preview), TakePanel(state)
        self.poses = PosesPanel(state, self.files)
        self.steps = StepsPanel(state, self.poses.names)
        self.results = ResultsPanel(state, lambda: self.animate(overwrite=True))
        self.player.timeline.name_wanted.connect(self.clips.ask_for_name)
        self.player.timeline.addAction(self.clips.delete)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        pages = {
            "Steps": self.steps,
            "Take": parts.scrolling(self.take),
            "Poses": self.poses,
            "Results": self.results,
        }
        for label, page in pages.items():
            self.tabs.addTab(page, label)
        across = _splitter(
            "across", Qt.Orientation.Horizontal, {self.clips: 18, self.preview: 36, self.tabs: 23}
        )
        across.setStretchFactor(1, 1)
        down = _splitter("down", Qt.Orientation.Vertical, {across: 31, self.player: 18})
        margin = theme.lines(0.4)
        down.setContentsMargins(margin, margin, margin, 0)
        self._splitters = across, down
        for splitter in self._splitters:
            saved = preferences.text(f"{self.name}.{splitter.objectName()}")
            splitter.restoreState(QByteArray.fromBase64(saved.encode()))
        return down

    def _tool_bar(self) -> QToolBar:
        files, state, action = self.files, self.state, widgets.action
        new = action(self, "New", files.new, "file_plus_outline", "Start a job from a take", "Ctrl+N")
        browse = action(self, "Open", files.browse, "folder_open_outline", "Open a job", "Ctrl+O")
        self._save = action(self, "Save", files.save, "content_save_outline", "Save the job", "Ctrl+S")
        self._save_as = action(
            self, "Save As", files.save_as, "content_save_edit_outline", "Save a copy", "Ctrl+Shift+S"
        )
        self._undo = action(self, "Undo", lambda: self._after_typing(state.undo), "undo", shortcut="Ctrl+Z")
        self._redo = action(self, "Redo", lambda: self._after_typing(state.redo), "redo")
        self._redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._pin = action(
            self, "On Shelf", self._toggle_pin, "pin_outline", "Give this job a button in every host"
        )
        self._pin.setCheckable(True)
        self._animate = AnimateButton()
        self._animate.clicked.connect(guarded(self.animate))
        self.addAction(action(self, "Animate", self._animate.click, shortcut="Ctrl+Return"))
        self._job = parts.heading()
        self._job.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._job.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        middle = QWidget()
        middle.setLayout(parts.row(self._job))
        middle.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar = QToolBar("Job")
        bar.setMovable(False)
        bar.setIconSize(QSize(theme.lines(1.2), theme.lines(1.2)))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in ([new, browse, self._save, self._save_as], [self._undo, self._redo]):
            bar.addActions(group)
            bar.addSeparator()
        bar.addAction(self._pin)
        bar.addWidget(middle)
        bar.addWidget(self._animate)
        return bar

    def animate(self, overwrite: bool = False) -> None:
        """Saves the job first, so that what is on disk is what made the files."""
        if self._running or not self.files.save():
            return
        run, text = JobRun(self.state.document.path, overwrite=overwrite), self.state.document.text

        def ended() -> None:
            self._running = None
            if run.result and self.state.is_open and self.state.document.path == run.job:
                self.state.show(None)
                self.results.show_run(run.result, text)
                self.tabs.setCurrentWidget(self.results)
            self._refresh()

        run.finished.connect(guarded(ended))
        self._running = run
        self.task_bar.start(run)
        self._refresh()

    def _after_typing(self, act: Callable[[], object]) -> None:
        parts.finish_typing(self)
        act()

    def _toggle_pin(self) -> None:
        try:
            is_wanted = self._pin.isChecked()
            if not is_wanted or self.files.save():
                registry.pin_job(self.state.document.path, is_wanted)
        finally:
            self._refresh()

    def _refresh(self) -> None:
        state = self.state
        is_modified = state.is_open and state.document.modified
        self._pages.setCurrentIndex(state.is_open)
        self.setWindowModified(is_modified)
        self._job.setText(job_name(state.document.path) + " *" * is_modified if state.is_open else "")
        self._job.setToolTip(widgets.tip(str(state.document.path)) if state.is_open else "")
        for action in (self._save, self._save_as, self._pin):
            action.setEnabled(state.is_open)
        self._pin.setChecked(state.is_open and state.document.path in registry.pinned_jobs())
        self._animate.setEnabled(state.is_open and not self._running)
        for action, moments in ((self._undo, state.undoable), (self._redo, state.redoable)):
            action.setEnabled(state.is_open and bool(moments))
            what = f" {moments[-1].label}" if moments else ""
            action.setToolTip(widgets.tip(f"{action.text()}{what} ({action.shortcut().toString()})"))

    def _follow_files(self) -> None:
        self.files.follow_disk()
        self.start_page.list_jobs()

    def project_changed(self) -> None:
        """Unsaved work stays, since the console can open a project without asking."""
        project, state = current_project(), self.state
        if (
            state.is_open
            and project
            and not project.contains(state.document.path)
            and not state.document.modified
        ):
            state.close()
        self.start_page.list_jobs()

    def may_close(self) -> bool:
        if not self.files.may_leave():
            return False
        if self.state.is_open and self.state.document.modified:
            self.state.close()
        return True

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.files.follow_disk()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for splitter in self._splitters if self.state.is_open else ():
            saved = bytes(splitter.saveState().toBase64().data()).decode()
            preferences.put(f"{self.name}.{splitter.objectName()}", saved)


def _splitter(name: str, orientation: Qt.Orientation, lines: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setObjectName(name)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(theme.lines(0.4))
    for widget in lines:
        splitter.addWidget(widget)
    splitter.setSizes([theme.lines(count) for count in lines.values()])
    return splitter
