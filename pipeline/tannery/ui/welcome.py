"""The first run: create a project, pick one, or open the demo."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtCore import QSize
from qtpy.QtWidgets import QLabel, QPushButton, QTreeWidget

from tannery.project.notifications import notify
from tannery.project.project import create_project, project_folder
from tannery.ui import dialogs, progress, projects, tables, theme, widgets
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

DEMO_FOLDER = "Tannery Demo"


class Welcome(FormDialog):
    def __init__(self, show_demo: bool = True) -> None:
        super().__init__(Path(__file__).with_suffix(".ui"), "Open", "folder_open_outline", width=32)
        self._recent, self._show_demo = projects.recent(), show_demo
        self._start = self._recent[0].parent if self._recent else Path.home()
        self._chosen: Callable[[], bool] | None = None
        heading = self.child(QLabel, "heading")
        font = heading.font()
        font.setPixelSize(theme.lines(1.4))
        heading.setFont(font)
        widgets.set_tone(self.child(QLabel, "about"), "muted")
        for name, icon, on_click in (
            ("create", "folder_plus_outline", self._create),
            ("pick", "folder_open_outline", self._pick),
            ("demo", "account_group_outline", self._demo),
        ):
            button = self.child(QPushButton, name)
            button.setIcon(theme.icon(icon, "accent"))
            button.setIconSize(QSize(theme.lines(1.6), theme.lines(1.6)))
            button.clicked.connect(guarded(on_click))
        self._table = self.child(QTreeWidget, "recent")
        for folder in self._recent:
            tables.add_row(self._table, [folder.name, str(folder.parent)])
        tables.fit_columns(self._table)
        tables.choose_first(self._table)
        self._table.setMaximumHeight(theme.lines(1.5 * len(self._recent) + 3))
        self._table.itemDoubleClicked.connect(guarded(self.accept))
        if not self._recent:
            for widget in (self._table, self.child(QLabel, "recent_label"), self.main_button):
                widget.hide()
            self.main_button.setEnabled(False)

    def choice(self) -> Callable[[], bool]:
        return self._chosen or partial(projects.switch_to, self._recent[tables.current(self._table)])

    def _choose(self, deed: Callable[[Path], bool], folder: Path) -> None:
        self._chosen = partial(deed, folder)
        self.accept()

    def _create(self) -> None:
        if not (folder := dialogs.choose_folder(self, "Choose the New Project's Folder", self._start)):
            return
        if (outer := project_folder(folder)) and outer != folder:
            text = f"{folder.name} is inside the project {outer}."
            answer = dialogs.ask(self, "Create a Project", text, ["Open That Project", "Create Anyway"])
            if not answer:
                return
            folder = outer if answer == "Open That Project" else folder
        self._choose(_create, folder)

    def _pick(self) -> None:
        if not (folder := dialogs.choose_folder(self, "Choose the Project's Folder", self._start)):
            return
        if project_folder(folder):
            self._choose(projects.switch_to, folder)
        elif dialogs.ask(self, "Open a Project", f"{folder} is not a project yet.", ["Make It One"]):
            self._choose(_create, folder)

    def _demo(self) -> None:
        if folder := dialogs.choose_folder(self, f"Choose Where '{DEMO_FOLDER}' Goes", self._start):
            make = partial(_make_demo, show_it=self._show_demo)
            self._choose(make, folder if folder.name == DEMO_FOLDER else folder / DEMO_FOLDER)


def choose_project(show_demo: bool = True) -> bool:
    """Whether the chosen project is open now. The demo opens once made; with `show_demo`, in the editor."""
    dialog = Welcome(show_demo)
    deed = dialog.ask(dialog.choice)
    return bool(deed and deed())


def _create(folder: Path) -> bool:
    return projects.switch_to(create_project(folder).root)


def _make_demo(folder: Path, show_it: bool = True) -> bool:
    def work(task: Task) -> None:
        from tannery.demo.run import run_demo

        run_demo(folder, render=False, say=partial(task.progress, 0, 0))

    def open_it(_result: None) -> None:
        from tannery.ui.tool_window import show

        if projects.switch_to(folder):
            notify("info", f"The demo is open. It is in {folder}.")
            if show_it:
                show("wolfskin")

    progress.run("Making the demo", work, open_it)
    return False
