"""One take at a time, from file to file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QCheckBox, QDoubleSpinBox

from tannery import animation
from tannery.animation.motion_files import OUTPUT_FORMATS
from tannery.animation.retargeting import Retargeting
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.report_window import Row, show_report
from tannery.ui.tasks import Task

OUTPUTS = "Takes (*.bvh *.glb *.fbx)"


def take_dialog(form: str, verb: str, icon: str) -> FormDialog:
    dialog = FormDialog(form, verb, icon, width=34)
    dialog.browse("take", "file", common.TAKES)
    dialog.browse("mapping", "file", "Joint mappings (*.toml)")
    return dialog


def take_reader(dialog: FormDialog) -> Callable[[], animation.Motion]:
    """What it returns touches no widget."""
    return partial(
        animation.read_motion,
        dialog.path("take", "a take", existing=True),
        unit=dialog.child(QDoubleSpinBox, "unit").value() or None,
        clip=dialog.text("clip") or None,
        mapping=_mapping(dialog),
    )


def with_format(path: Path) -> Path:
    return path if path.suffix.lower() in OUTPUT_FORMATS else path.with_name(f"{path.name}.bvh")


def adjust_take() -> None:
    dialog = take_dialog("adjust", "Adjust", "vector_curve")
    dialog.browse("output", "save", OUTPUTS)
    if not (answer := dialog.ask(lambda: (take_reader(dialog), _output(dialog, "take")))):
        return
    read, output = answer
    x, y, z, turn = (dialog.child(QDoubleSpinBox, name).value() for name in ("x", "y", "z", "turn"))

    def work(task: Task, overwrite: bool) -> str:
        result = animation.move_end(read(), (x, y, z), turn)
        task.progress(0, 0, "Writing")
        animation.write_motion(result.motion, output, overwrite=overwrite)
        for warning in result.warnings:
            notify("warning", f"{output.name}: {warning}")
        return f"Wrote {output}: {result.motion.duration:.2f} s at {result.motion.fps:g} fps."

    common.generate("Adjusting", work, partial(notify, "info"))


def retarget_take() -> None:
    dialog = take_dialog("retarget", "Retarget", "human_male_height_variant")
    dialog.browse("skeleton", "file", common.TAKES, common.selected_file())
    dialog.browse("output", "save", OUTPUTS)

    def fields() -> tuple[Callable[[], animation.Motion], Path, Path]:
        return (
            take_reader(dialog),
            dialog.path("skeleton", "a skeleton", existing=True),
            _output(dialog, "take", "skeleton"),
        )

    if not (answer := dialog.ask(fields)):
        return
    read, skeleton, output = answer
    mapping, keep_distance = _mapping(dialog), dialog.child(QCheckBox, "keep_distance").isChecked()

    def work(task: Task, overwrite: bool) -> Retargeting:
        result = animation.retarget(
            read(), animation.read_skeleton(skeleton, mapping=mapping), keep_distance=keep_distance
        )
        task.progress(0, 0, "Writing")
        animation.write_motion(result.motion, output, overwrite=overwrite)
        return result

    def show(result: Retargeting) -> None:
        rows = [
            Row(
                [each.part, f"{each.source:.3f} m", f"{each.target:.3f} m", f"{each.difference:+.0%}"],
                file=output,
            )
            for each in result.proportions
        ]
        summary = f"Wrote {wording.short(output)}. The skeleton's legs are {result.scale:.0%} of the actor's."
        show_report("Retarget Take", summary, ["Part", "Actor", "Skeleton", "Beyond that scale"], rows)

    common.generate("Retargeting", work, show)


def _mapping(dialog: FormDialog) -> Path | None:
    return next(iter(dialog.paths("mapping")), None)


def _output(dialog: FormDialog, *sources: str) -> Path:
    output = with_format(dialog.path("output", "a file for the result"))
    if any(output in dialog.paths(source) for source in sources):
        raise TanneryError("A source is never altered", fix="Save the result under another name.")
    return output
