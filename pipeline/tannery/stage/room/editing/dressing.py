"""Keeps actors in their sessions' looks without holding up the window. The newest edit wins."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from tannery.errors import TanneryError
from tannery.stage.scene.costume import Costume
from tannery.stage.scene.form import Form
from tannery.stage.scene.preparing import Member, member_of
from tannery.stage.shaping.drafts import try_on
from tannery.stage.shaping.session import Session
from tannery.stage.shaping.tool import ShapeMode
from tannery.ui.guarding import guarded, report
from tannery.ui.tasks import Task


class Dresser:
    def __init__(self, mode: ShapeMode, on_failure: Callable[[Session, TanneryError], object]) -> None:
        self._window, self._drafts, self._on_failure = mode.window, mode.drafts, on_failure
        self._waiting: dict[Path, Session] = {}
        self._dragged: dict[Session, Mapping[str, float]] = {}
        self._unshown: set[Session] = set()  # drags that the actors have not caught up with
        self._task: Task | None = None
        self._limbering: dict[Path, Task] = {}
        self._window.closed.connect(guarded(self._stop))

    def drag(self, session: Session, values: Mapping[str, float]) -> None:
        """The quick look: the session's sliders with `values` on top, until the next `dress`."""
        self._dragged[session] = values
        self._unshown.add(session)
        self.catch_up()

    def dress(self, session: Session) -> None:
        """The full look, a little later."""
        self._dragged.pop(session, None)
        self._waiting[session.path] = session
        self._start()

    def catch_up(self) -> None:
        """A drag never waits for whoever is using the workshop, so call this again soon."""
        lock = self._window.world.lock
        if not self._unshown or not lock.acquire(blocking=False):
            return
        try:
            while self._unshown:
                self._shape(self._unshown.pop())
        finally:
            lock.release()
        self._window.viewport.redraw()

    def limber_up(self, path: Path) -> None:
        """Fits the clothes to every slider, or the first drag of each would stall the window."""
        actor = next(iter(self._drafts.actors(path)), None)
        if actor and actor.solution and path not in self._limbering:
            costume = actor.costume
            task = self._limbering[path] = Task("Preparing", lambda own: self._fit_sliders(costume, own))
            task.finished.connect(lambda: self._limbering.pop(path))
            task.start()

    def _fit_sliders(self, costume: Costume, task: Task) -> None:
        assert costume.solution
        for name, slider in costume.solution.sliders.items():
            for end in (slider.low, slider.high):
                task.stop_if_cancelled()
                # A broken map is told of when a drag needs it.
                with self._window.world.lock, suppress(TanneryError):
                    Form(costume, {name: end})

    def _shape(self, session: Session) -> None:
        try:
            for actor in self._drafts.actors(session.path) if session in self._dragged else ():
                # A crowd's copies get their shape from the first of their kind.
                if not actor.is_copy:
                    try_on(actor, session, self._dragged[session])
        except TanneryError as error:
            self._on_failure(session, error)

    def _start(self) -> None:
        while self._waiting and not self._task and not self._window.is_closed:
            session = self._waiting.pop(next(iter(self._waiting)))
            if self._drafts.actors(session.path):
                self._task = self._dressing(session)
                self._task.finished.connect(guarded(self._finished))
                self._task.start()

    def _dressing(self, session: Session) -> Task:
        path, solution, stock = session.path, session.solution, self._window.world.stock
        clips = {actor.clip.name for actor in self._drafts.actors(path) if actor.clip}

        def work(_task: Task) -> Member:
            member = member_of(stock, session.library, path, solution)
            for name in clips:
                # Fitted here rather than on the main thread, which tells of a broken one.
                with suppress(TanneryError):
                    member.clips.get(name)
            return member

        def put_on(member: Member) -> None:
            if path in self._waiting or self._window.is_closed:
                return
            if session.solution is not solution and session not in self._dragged:
                self._waiting[path] = session
                return
            for actor in self._drafts.actors(path):
                self._drafts.put_on(actor, member)
            self._shape(session)
            self._window.player.refresh()
            self._window.changed.emit()

        def failed(error: BaseException) -> None:
            if not isinstance(error, TanneryError):
                report(error)
            elif path not in self._waiting:
                self._on_failure(session, error)
                # The last good meshes can still take the sliders.
                for actor in self._drafts.actors(path):
                    with suppress(TanneryError):
                        try_on(actor, session, {})
                self._window.viewport.redraw()

        return Task(f"Dressing {session.name}", work, put_on, failed)

    def _finished(self) -> None:
        self._task = None
        self._start()

    def _stop(self) -> None:
        for task in filter(None, (self._task, *self._limbering.values())):
            task.cancel()
