"""Motion on the selected rig."""

from __future__ import annotations

from functools import partial

from qtpy.QtWidgets import QComboBox, QTreeWidget

from tannery.animation import Motion, write_motion
from tannery.animation.in_host import Method
from tannery.automator.job import SUFFIX
from tannery.automator.results import ClipResult
from tannery.automator.running import process_job
from tannery.console import animation
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import dialogs, progress, tables
from tannery.ui.actions import common, takes
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

_METHODS: dict[str, Method] = {"Automatic": "auto", "As a character": "character", "Curve by curve": "curves"}


def adjustment_blend() -> None:
    with progress.busy():
        animation.adjustment_blend()


def blend_layer() -> None:
    dialog = FormDialog("blend", "Blend", "tune_variant", width=28)
    methods = dialog.child(QComboBox, "method")
    methods.addItems(list(_METHODS))

    def blend() -> None:
        with progress.busy():
            animation.adjustment_blend(dialog.text("layer") or None, method=_METHODS[methods.currentText()])

    dialog.ask(blend)


def apply_take() -> None:
    rig = animation.selected_rig()
    dialog = takes.take_dialog("apply_take", "Apply", "motion_play_outline")

    def apply(motion: Motion) -> None:
        with progress.busy():
            notify("info", f"The rig plays the new clip '{animation.put_motion(rig, motion)}'.")

    if read := dialog.ask(lambda: takes.take_reader(dialog)):
        progress.run("Reading the take", lambda _task: read(), apply, writes=False)


def apply_job() -> None:
    rig = animation.selected_rig()
    fit = animation.fitter_for(rig)

    def work(task: Task) -> list[ClipResult]:
        return [fit(clip) for clip in process_job(jobs[0], track=task.track)]

    def apply(results: list[ClipResult]) -> None:
        with progress.busy():
            names = animation.put_clips(rig, results)
        notify("info", f"The rig has {counted(len(names), 'new clip')}. Play Clip chooses among them.")

    if jobs := common.pick_files("Apply Job", f"Jobs (*{SUFFIX})", many=False):
        progress.run("Animating", work, apply, writes=False)


def play_clip() -> None:
    if not (names := sorted({name for own in animation.selected_clips().values() for name in own})):
        raise TanneryError("nothing selected has a clip", fix="Select an animated rig or prop.")
    dialog = FormDialog("play_clip", "Play", "play_circle_outline", width=20, height=18)
    table = dialog.child(QTreeWidget, "clips")
    for name in names:
        tables.add_row(table, [name])
    tables.choose_first(table)
    table.itemDoubleClicked.connect(guarded(dialog.accept))
    if chosen := dialog.ask(lambda: names[tables.current(table)]):
        animation.play_clip(chosen)


def save_rig_motion() -> None:
    with progress.busy():
        motion = animation.read_rig_motion()
    if not (
        typed := dialogs.save_file(None, "Save Rig Motion", common.project().root / "Take.bvh", takes.OUTPUTS)
    ):
        return
    output = takes.with_format(typed)

    def work(_task: Task, overwrite: bool) -> str:
        write_motion(motion, output, overwrite=overwrite)
        return f"Wrote {output}: {motion.duration:.2f} s at {motion.fps:g} fps."

    common.generate("Saving the motion", work, partial(notify, "info"))
