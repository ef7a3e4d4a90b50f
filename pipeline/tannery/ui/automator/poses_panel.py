"""The job's pose bank."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QShowEvent
from qtpy.QtWidgets import QInputDialog, QVBoxLayout, QWidget

from tannery import gamex
from tannery.automator import pose_bank
from tannery.automator.survey import figure_in, rig_of
from tannery.project import notifications, paths
from tannery.project.notifications import notify
from tannery.project.project import project_for
from tannery.references.moving import MovePlan, move
from tannery.ui import application, dialogs, theme, widgets
from tannery.ui.automator import parts
from tannery.ui.automator.job_files import JobFiles
from tannery.ui.automator.state import JobState, Shown
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task


class PosesPanel(QWidget):
    def __init__(self, state: JobState, files: JobFiles) -> None:
        super().__init__()
        self._state, self._files = state, files
        self._poses: list[tuple[str, Path]] = []
        self._bank: Path | None = None
        hint = "Poses let clips start and end alike. Move the playhead to a good frame, and add it."
        self.poses = parts.Rows("Poses", ["Pose"], hint)
        self.poses.setHeaderHidden(True)
        self.poses.itemSelectionChanged.connect(guarded(self._preview))
        self.poses.itemClicked.connect(guarded(self._preview_again))
        self._add = widgets.button(
            "Add This Frame...", self._add_pose, "plus", "Save the frame at the playhead as a pose"
        )
        self._rename = parts.tool(
            "Rename Pose", "pencil_outline", "Rename the pose, in every job", self._rename_pose
        )
        self._remove = parts.tool("Remove Pose", "trash_can_outline", "Remove the pose", self._remove_pose)
        column = QVBoxLayout(self)
        column.addWidget(self.poses)
        column.addLayout(parts.row(self._add, None, self._rename, self._remove))
        state.changed.connect(guarded(self._follow_job))
        state.take_changed.connect(self._enable)
        application.events().files_changed.connect(self._list)

    def names(self) -> list[str]:
        return [name for name, _ in self._poses]

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _follow_job(self) -> None:
        if self._state.is_open and self._state.document.bank != self._bank:
            self._list()

    def _list(self) -> None:
        if self._state.is_open:
            self._bank = bank = self._state.document.bank
            listing = Task(
                "Listing poses", lambda _: pose_bank.list_poses(bank), lambda poses: self._listed(bank, poses)
            )
            self._state.task_bar.start(listing)

    def _listed(self, bank: Path, poses: list[tuple[str, Path]]) -> None:
        if bank == self._bank and poses != self._poses:
            self._poses, icon = poses, theme.icon("human_handsdown", "muted")
            for item, (_, path) in zip(self.poses.fill([[name] for name, _ in poses]), poses, strict=True):
                item.setIcon(0, icon)
                item.setToolTip(0, widgets.tip(str(path)))
            self._state.poses_changed.emit()
        self._enable()

    def _enable(self) -> None:
        self._add.setEnabled(self._state.survey is not None)
        for button in (self._rename, self._remove):
            button.setEnabled(self.poses.row >= 0)

    def _preview(self) -> None:
        self._enable()
        if self.poses.row >= 0:
            (name, path), survey = self._poses[self.poses.row], self._state.survey
            self._state.show_when_read(lambda: Shown(f"Pose: {name}", figure_in(path, survey)))

    def _preview_again(self) -> None:
        if not self._state.shown:
            self._preview()

    def _ask_name(self, title: str, name: str) -> str:
        dialog = QInputDialog(self)
        dialog.setWindowTitle(title)
        dialog.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        dialog.setLabelText("Name of the pose")
        dialog.setTextValue(name)
        return dialog.textValue().strip() if dialogs.run(dialog) else ""

    def _add_pose(self) -> None:
        state, frame = self._state, self._state.frame
        if not (survey := state.survey) or not (name := self._ask_name(f"Add Frame {frame}", "")):
            return
        exists = paths.fold(pose_bank.pose_file_name(name)) in map(paths.fold, self.names())
        question = f"There is already a pose '{name}'. Replacing it changes every clip that uses it."
        if exists and not dialogs.ask(self, "Add Pose", question, ["Replace"]):
            return
        job, bank = state.document.sources(), state.document.bank

        def add(_task: Task) -> None:
            with notifications.collected() as heard:
                pose_bank.add_pose(bank, name, survey.motion, frame, rig_of(job, survey.motion), exists)
            for said in (said for said in heard if said.level != "info"):
                notify(said.level, said.text)

        self._write(Task("Adding the pose", add))

    def _rename_pose(self) -> None:
        old, path = self._poses[self.poses.row]
        if (name := self._ask_name("Rename Pose", old)) in ("", old):
            return
        document = self._state.document
        question = "Renaming a pose updates the saved jobs that use it, so this job has to be saved first."
        if document.modified and not (
            dialogs.ask(self, "Rename Pose", question, ["Save"]) and self._files.save()
        ):
            return
        target = document.bank / (pose_bank.pose_file_name(name) + path.name[len(gamex.asset_name(path)) :])

        def moved(plan: MovePlan) -> None:
            if self._state.is_open and self._state.document.bank == document.bank:
                self._state.follow_pose(old, pose_bank.pose_file_name(name))
            for warning in plan.warnings:
                notify("warning", warning)

        project = project_for(document.path)
        self._write(
            Task("Renaming the pose", lambda task: move(project, path, target, track=task.track), moved)
        )

    def _remove_pose(self) -> None:
        name, path = self._poses[self.poses.row]
        clips = self._state.document.clips_with_pose(name)
        users = f" These clips use it: {', '.join(clips)}." if clips else ""
        question = f"Remove the pose '{name}'?{users} Other jobs may use it too. A backup is kept."
        if dialogs.ask(self, "Remove Pose", question, ["Remove"]):
            self._state.show(None)
            self._write(Task("Removing the pose", lambda _: pose_bank.remove_pose(path)))

    def _write(self, task: Task) -> None:
        task.finished.connect(application.events().files_changed)
        self._state.task_bar.start(task)
