"""The button that writes a body's derived hotspots out, for an artist to paint."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tannery.character.hotspots.writing import Written, write_derived
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import application, dialogs
from tannery.ui.guarding import report
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.shaping.tool import ShapeMode


def write_out(mode: ShapeMode, overwrite: bool = False) -> None:
    if not (session := mode.session):
        return
    project, solution = session.library.project, session.solution

    def written(sets: list[Written]) -> None:
        pictures = ", ".join(project.relative(skin.map) for one in sets for skin in one.file.skins)
        notify("info", f"The hotspots are in {pictures}. Paint them and save, and the Stage follows.")
        application.events().files_changed.emit()
        mode.prepare()

    def failed(error: BaseException) -> None:
        if overwrite or not isinstance(error, TanneryError) or error.refusal != "hand_work":
            report(error)
            return
        text = f"{session.name}'s body has hotspots already, which someone may have painted. Replace them?"
        if dialogs.ask(mode.window, "Hotspots", text, ["Keep Them", "Replace"]) == "Replace":
            write_out(mode, overwrite=True)

    def work(task: Task) -> list[Written]:
        return write_derived(project, [solution], overwrite=overwrite, track=task.track)

    mode.window.task_bar.start(Task("Writing hotspots", work, written, failed))
