"""Starting the Stage, showing things in it, and the live link's switch."""

from __future__ import annotations

from pathlib import Path

from tannery.console import linking
from tannery.link import stages
from tannery.link.client import Answer
from tannery.project.notifications import notify
from tannery.ui import dialogs, progress
from tannery.ui import linking as ui_linking
from tannery.ui.actions import common


def stage() -> None:
    _show([])


def show_in_stage() -> None:
    common.project()
    if files := linking.files_for_the_stage():
        _show(files)


def live_link() -> None:
    is_on = linking.listener is not None
    state = "on: the Stage's Open in Host can" if is_on else "off: the Stage's Open in Host cannot"
    text = f"The live link is {state} bring the project's files into this program."
    text += "\n\nIt takes them only from programs that you run on this computer."
    if dialogs.ask(None, "Live Link", text, ["Turn It Off" if is_on else "Turn It On"]):
        ui_linking.switch(not is_on)


def _show(files: list[Path]) -> None:
    root = common.project().root

    def shown(answer: Answer) -> None:
        for message in answer.messages:
            notify(message.level, f"The Stage: {message.text}")

    progress.run(
        "Opening the Stage",
        lambda task: stages.show(root, files, task.stop_if_cancelled),
        shown,
        writes=False,
    )
