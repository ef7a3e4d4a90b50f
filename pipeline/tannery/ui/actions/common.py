"""What several commands ask and do."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tannery import gamex
from tannery.console.session import current_project, current_scene
from tannery.dcc_helpers import host_is_running
from tannery.errors import Refusal, TanneryError
from tannery.project import notifications
from tannery.project.notifications import Notification
from tannery.project.project import Project
from tannery.ui import dialogs, preferences, progress, wording
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import report
from tannery.ui.tasks import Task

T = TypeVar("T")
ASSETS = f"Assets (*{gamex.SUFFIX})"
ASSETS_AND_GLTF = f"{ASSETS};;Any glTF (*.glb *.gltf)"
DNAS_AND_LISTS = "DNAs and lists (*.item.wsk *.list.wsk)"
TAKES = "Takes (*.bvh *.fbx *.glb *.gltf *.blend)"


def project() -> Project:
    if not (opened := current_project()):
        raise TanneryError("no project is open", fix="Use Open Project.")
    return opened


def has_selection() -> bool:
    """Of anything that is an asset, or could be one."""
    if not host_is_running():
        return False
    scene = current_scene()
    return bool(scene.assets_of(scene.host.selection()))


def selected_file() -> Path | None:
    """The first selected asset's."""
    if not host_is_running():
        return None
    scene = current_scene()
    return next(
        (asset.path for asset in reversed(scene.assets_of(scene.host.selection())) if asset.path), None
    )


def pick_files(title: str, kinds: str, many: bool = True) -> list[Path]:
    """It starts where it was last time, if that is in this project."""
    key, opened = f"folder.{title}", project()
    last = Path(preferences.text(key))
    files = dialogs.open_files(
        None, title, last if opened.contains(last) and last.is_dir() else opened.root, kinds, many
    )
    if files:
        preferences.put(key, str(files[0].parent))
    return files


def dna_or_list(dialog: FormDialog, done: str) -> Path:
    """In the field `source`. `done` is such as "built"."""
    path = dialog.path("source", "a DNA or a list", existing=True)
    name = path.name.lower()
    if not name.endswith(".wsk") or name.endswith((".generator.wsk", ".config.wsk")):
        raise TanneryError(f"this cannot be {done}", path, fix="Choose a DNA or a list.")
    return path


def edited_by_hand(error: BaseException | None) -> Path | None:
    """The generated file that was kept, if that is what the error is about."""
    return error.file if isinstance(error, TanneryError) and error.refusal == "hand_work" else None


@contextmanager
def holding_back(*kinds: Refusal) -> Iterator[list[Notification]]:
    """The block's refusals of these kinds, for a question. Its other messages show as it ends."""
    refusals: list[Notification] = []
    try:
        with notifications.collected() as heard:
            yield refusals
    finally:
        for each in heard:
            if each.file and each.refusal in kinds:
                refusals.append(each)
            else:
                notifications.pass_on(each)


def files_of(refusals: list[Notification]) -> list[Path]:
    return list(dict.fromkeys(each.file for each in refusals if each.file))


def named(files: list[Path]) -> str:
    return wording.listed([wording.short(file) for file in files])


def may_replace(title: str, files: list[Path]) -> bool:
    text = f"Someone has edited this since Tannery made it:\n\n{named(files)}\n\nReplacing it keeps a backup."
    return dialogs.ask(None, title, text, ["Keep It", "Replace"]) == "Replace"


def generate(
    label: str, work: Callable[[Task, bool], T], on_done: Callable[[T], object], overwrite: bool = False
) -> None:
    """`work` is run again, and told to overwrite, if it meets hand work and the artist agrees."""

    def failed(error: BaseException) -> None:
        if overwrite or not (edited := edited_by_hand(error)):
            report(error)
        elif may_replace(label, [edited]):
            generate(label, work, on_done, overwrite=True)

    progress.run(label, lambda task: work(task, overwrite), on_done, failed)
