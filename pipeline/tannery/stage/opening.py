"""Puts files on the Stage in the background, in the order in which they were asked for."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.animation.motion_files import animation_names
from tannery.automator import job
from tannery.errors import TanneryError
from tannery.stage.world import Prepared
from tannery.ui import dialogs, preferences
from tannery.ui.guarding import reporting
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

TAKES = "Clips and takes (*.bvh *.fbx *.glb *.gltf *.blend)"
JOBS = f"Automator jobs (*{job.SUFFIX})"
SHOWN = (
    "All that can be shown (*.item.wsk *.list.wsk *.glb *.gltf);;"
    f"DNAs and items (*.item.wsk);;Lists (*.list.wsk);;Assets (*.gamex.glb);;{TAKES};;{JOBS}"
)
_ONLY_MOTION = (".bvh", ".fbx", ".blend")
_FOLDER = "stage.folder"


class Opener:
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self._waiting: deque[Path] = deque()
        self.is_busy = False
        self.kinds = SHOWN  # for the Open dialog
        self._own_ways: dict[str, Callable[[Path], Task | None]] = {}
        window.closed.connect(self._waiting.clear)

    def add_kind(self, title: str, ending: str, begin: Callable[[Path], Task | None]) -> None:
        """Files that a feature opens in its own way."""
        self._own_ways[ending] = begin
        self.kinds = f"{self.kinds.replace(')', f' *{ending})', 1)};;{title} (*{ending})"

    def ask(self, title: str, kinds: str, many: bool = False) -> list[Path]:
        """It starts where the last file was, if that is in this project."""
        last, project = Path(preferences.text(_FOLDER)), self._window.project
        start = last if project.contains(last) and last.is_dir() else project.root
        if files := dialogs.open_files(self._window, title, start, kinds, many):
            preferences.put(_FOLDER, str(files[0].parent))
        return files

    def open(self, files: Sequence[Path]) -> None:
        """In turn, so that a take finds the character that was named before it."""
        self._waiting += map(self._window.project.resolve, files)
        if not self.is_busy:
            self._next()

    def _next(self) -> None:
        # Busy already, since a file may bring up a question.
        task, self.is_busy = None, True
        while self._waiting and not task:
            with reporting():
                task = self._begin(self._waiting.popleft())
        self.is_busy = task is not None
        if task:
            task.finished.connect(self._next)
        self._window.changed.emit()

    def _begin(self, path: Path) -> Task | None:
        window = self._window
        for ending, begin in self._own_ways.items():
            if path.name.lower().endswith(ending):
                return begin(path)
        if path.name.lower().endswith(job.SUFFIX):
            return window.comparison.of_job(path)
        if path.suffix.lower() in _ONLY_MOTION:
            return window.transport.play_take(path)
        individuals = [actor for actor in window.world.actors if not (actor.crowd_pose or actor.mount)]
        if there := [actor for actor in individuals if path in (actor.source, actor.list_path)]:
            window.world.selection = there
            window.frame(there)
            return None

        def prepare(task: Task) -> Prepared | None:
            try:
                return window.world.prepare(path, task.track)
            except TanneryError:
                if _is_a_clip(path):
                    return None
                raise

        def show(prepared: Prepared | None) -> None:
            if not prepared:
                window.transport.play_take(path)
                return
            actors = window.world.add(prepared)
            window.world.selection = actors if len(actors) == 1 else []
            window.frame(window.world.actors)

        return window.run(f"Opening {path.name}", prepare, show)


def _is_a_clip(path: Path) -> bool:
    try:
        return path.suffix.lower() in (".glb", ".gltf") and bool(animation_names(path))
    except TanneryError:
        return False
