"""Finding where characters' parts show through each other."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import QUrl
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import QDoubleSpinBox, QSpinBox

from tannery import gamex
from tannery.assets.storing import clip_files
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import Project
from tannery.ui import progress, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.tasks import Task
from tannery.wolfskin import Library
from tannery.wolfskin.dna_list import name_of

if TYPE_CHECKING:
    from tannery.character.audit.findings import Audit


def audit(start: Path | None = None) -> None:
    """`start` is the DNA or list that the dialog opens with."""
    library = Library(common.project())
    dialog = FormDialog("audit", "Audit", "magnify_scan")
    dialog.browse("source", "file", common.DNAS_AND_LISTS, start)
    dialog.browse("clips", "files", f"Clips and takes (*{gamex.SUFFIX} *.bvh)")

    def read() -> Callable[[Task], Audit]:
        source, takes, allowed = common.dna_or_list(dialog, "audited"), _takes(dialog), _pairs(dialog)
        frames = dialog.child(QSpinBox, "frames").value()
        threshold = dialog.child(QDoubleSpinBox, "threshold").value()

        def work(task: Task) -> Audit:
            # These are slow to import.
            from tannery.animation.rehearsal import playable
            from tannery.character.audit import running

            rig = functools.cache(lambda: running.rig_file(library, source))
            clips = [playable(path, rig) for path in task.track(takes, "Reading clips")]
            return running.audit(
                library, source, clips, frames=frames, threshold=threshold, allowed=allowed, track=task.track
            )

        return work

    if work := dialog.ask(read):
        progress.run("Auditing", work, functools.partial(_report, library.project), writes=False)


def _takes(dialog: FormDialog) -> list[Path]:
    if dialog.paths("clips"):
        dialog.path("clips", "clips, or a folder of them", existing=True)
    return clip_files(dialog.paths("clips"), (".bvh",), "Choose clips, or a folder of them.")


def _pairs(dialog: FormDialog) -> list[tuple[str, str]]:
    pairs = [part.replace("+", " ").split() for part in dialog.text("allowed").split(",") if part.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise TanneryError("slots are allowed in pairs", fix="Write them as Hair + Top, Hair + Body.")
    return [(first, second) for first, second in pairs]


def _report(project: Project, done: Audit) -> None:
    from tannery.character.audit.report import report_path, write_report

    path = report_path(done.source)
    if failed := [f"{name_of(dna)}: {error}" for dna, error in done.failures.items()]:
        notify("error", f"{counted(len(failed), 'DNA')} could not be audited.\n{wording.listed(failed)}")
    clean = f"{len(done.clean):,} of {counted(len(done.audited), 'DNA')} clean"
    summary = f"{counted(len(done.findings), 'finding')}; {clean}."

    def show(_nothing: None) -> None:
        notify("info" if done.passed else "warning", f"{summary} The report is {wording.short(path)}.")
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))

    common.generate(
        "Writing the Report", lambda _, overwrite: write_report(project, done, path, overwrite), show
    )
