"""What shows while no job is open: how to start one, and the project's jobs."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QShowEvent
from qtpy.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from tannery.automator.job import SUFFIX, job_name
from tannery.console.session import current_project
from tannery.project import paths
from tannery.ui import theme, widgets
from tannery.ui.automator import parts
from tannery.ui.automator.job_files import JobFiles
from tannery.ui.guarding import guarded
from tannery.ui.task_bar import TaskBar
from tannery.ui.tasks import Task


class StartPage(QWidget):
    def __init__(self, files: JobFiles, task_bar: TaskBar) -> None:
        super().__init__()
        self._task_bar, self._paths = task_bar, list[Path]()
        mark = QLabel()
        mark.setPixmap(theme.icon("run_fast", "accent").pixmap(theme.lines(3.5)))
        about = "A job says which frames of a take make each clip, and what is done to them."
        self.jobs = parts.Rows("Jobs", ["This project's jobs", "Folder"], "There are no jobs yet.")
        self.jobs.setToolTip("Double-click a job to open it")
        self.jobs.setFixedSize(theme.lines(30), theme.lines(13))
        self.jobs.itemActivated.connect(guarded(lambda: files.open(self._paths[self.jobs.row])))
        new = widgets.button(
            "New Job from a Take...", files.new, "plus", "Choose a mocap file, and start a job for it"
        )
        browse = widgets.button(
            "Open Job...", files.browse, "folder_open_outline", "Open a job from any folder"
        )
        column, outer = QVBoxLayout(), QHBoxLayout(self)
        column.setSpacing(theme.lines(0.7))
        column.addStretch(2)
        for widget in (mark, parts.heading("Turn a take into finished clips"), widgets.label(about, "muted")):
            column.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addLayout(parts.row(None, new, browse, None))
        column.addWidget(self.jobs, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(3)
        outer.addLayout(column)

    def showEvent(self, event: QShowEvent) -> None:
        self.list_jobs()

    def list_jobs(self) -> None:
        self.jobs.setVisible(bool(project := current_project()))
        if project and self.isVisible():
            root = project.root
            self._task_bar.start(
                Task(
                    "Looking for jobs",
                    lambda _: paths.files_in(root, (SUFFIX,)),
                    lambda jobs: self._show(root, jobs),
                )
            )

    def _show(self, root: Path, jobs: list[Path]) -> None:
        if (project := current_project()) and project.root == root:
            self._paths, icon = jobs, theme.icon("play_box_outline", "accent")
            folders = [project.relative(job.parent) if job.parent != root else "" for job in jobs]
            for item in self.jobs.fill([*zip(map(job_name, jobs), folders, strict=True)]):
                item.setIcon(0, icon)
