"""The sessions of a World's DNAs, and keeping every actor in the shape that its session has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from tannery.character.hotspots.finding import draggable
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.actor import Actor
from tannery.stage.scene.preparing import Member, library_for
from tannery.stage.shaping.session import Session
from tannery.stage.world import World
from tannery.wolfskin import Solution


def obstacle(actor: Actor) -> str | None:
    """Why it cannot be shaped, for an artist."""
    solution = actor.solution
    if not solution or solution.trace.item.slot != solution.trace.config.top:
        return f"{actor.name} is a part or a finished build. Open a DNA to shape a character."
    if not any(slider.modifiers for slider in draggable(solution).values()):
        return f"{actor.name} has no sliders to shape. They are added to the config, in the Wolfskin editor."
    if not any(mesh.skin for mesh in solution.meshes.values()):
        return f"{actor.name} has no body to drag on. Its slot has to be marked as the skin in the config."
    return None


def try_on(actor: Actor, session: Session, values: Mapping[str, float]) -> None:
    """The session's shape with `values` on top. It is quick, and leaves the textures as they are."""
    known = actor.solution.sliders if actor.solution else {}
    actor.shape({name: value for name, value in {**session.values, **values}.items() if name in known})


class Drafts:
    """A DNA has one session, however often it is on the Stage."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._sessions: dict[Path, Session] = {}
        self._seen: dict[Actor, Solution | None] = {}
        self.dress: Callable[[Session], None] | None = None  # stands in for `show`, which waits for its work

    @property
    def unsaved(self) -> list[Session]:
        return [session for session in self._sessions.values() if session.modified]

    def find(self, actor: Actor) -> Session | None:
        return self._sessions.get(actor.source)

    def begin(self, actor: Actor) -> Session:
        if not (session := self.find(actor)):
            session = self.open(actor.source)
            self._seen[actor] = actor.solution
        return session

    def open(self, path: Path) -> Session:
        if path not in self._sessions:
            self._sessions[path] = Session(library_for(self._world.library, path), path)
        return self._sessions[path]

    def of(self, path: Path) -> Session | None:
        return self._sessions.get(path)

    def keep(self, session: Session) -> None:
        """In place of any other of its DNA."""
        self._sessions[session.path] = session

    def actors(self, path: Path) -> list[Actor]:
        return [actor for actor in self._world.actors if actor.source == path]

    def show(self, session: Session) -> None:
        if self.dress:
            self.dress(session)
            return
        for actor in self.actors(session.path):
            try:
                actor.end_shaping(session.solution)
            except TanneryError:
                # One of its files is broken, which reloading tells of. Its last good meshes serve.
                try_on(actor, session, {})
            self._seen[actor] = actor.solution

    def put_on(self, actor: Actor, member: Member) -> None:
        """A session's look that was prepared elsewhere. It ends any drag's shape."""
        actor.stop_shaping()
        actor.wear(member)
        self._seen[actor] = actor.solution

    def follow_world(self) -> None:
        """An actor that was reloaded or opened again has its file's shape, and gets the edits back."""
        actors = self._world.actors
        gone = {actor.source for actor in self._seen} - {actor.source for actor in actors}
        stale = {actor.source for actor in actors if self._is_stale(actor)}
        self._seen = {actor: actor.solution for actor in actors}
        for session in list(self._sessions.values()):
            if session.path in stale:
                # Whoever reloads tells of a broken file. The session keeps its last good one.
                with suppress(TanneryError):
                    session.refresh()
                if session.modified:
                    self.show(session)
            elif session.path in gone and session.modified and self.dress:
                continue  # actors come and go by themselves in a room
            elif session.path in gone and session.modified:
                notify(
                    "info", f"{session.name}'s new shape is not saved. Open the DNA again to go on with it."
                )
            elif session.path in gone:
                del self._sessions[session.path]

    def _is_stale(self, actor: Actor) -> bool:
        session = self.find(actor)
        is_in_look = session is not None and actor.solution is session.solution
        return not is_in_look and self._seen.get(actor) is not actor.solution
