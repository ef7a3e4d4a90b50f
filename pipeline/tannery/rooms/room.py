"""A review room as one peer has it: everything that is shared, on one session."""

from __future__ import annotations

from typing import Any

from tannery.project.paths import fold
from tannery.rooms import cast
from tannery.rooms.cast import Cast, Stations
from tannery.rooms.net import Session
from tannery.rooms.review.approvals import APPROVAL, Approvals
from tannery.rooms.review.dnas import DNA, Dnas
from tannery.rooms.review.dump import dump
from tannery.rooms.review.files import FILES, Files
from tannery.rooms.review.note_numbers import NUMBERING
from tannery.rooms.review.notes import NOTE, Notes
from tannery.rooms.review.people import PERSON, People
from tannery.rooms.review.playback import PLAYBACK, Playback
from tannery.rooms.review.scanning import Scope
from tannery.wolfskin import Library

KINDS = (PERSON, PLAYBACK, NOTE, NUMBERING, DNA, APPROVAL.kind, FILES, *cast.KINDS)


class Room:
    """Each part has a `revision` that rises on any change. A peer without a library reads no files.

    Files are hashed on another thread, unless `background` is off, which makes a simulation repeatable.
    """

    def __init__(self, session: Session, library: Library | None = None, *, background: bool = True) -> None:
        self.session, self.library = session, library
        project = library.project if library else None
        self.people = People(session)
        self.playback = Playback(session)
        self.cast = Cast(session, self._viewpoints)
        self.stations = Stations(session, self.cast)
        self.notes = Notes(session, project, self.people, self.cast)
        self.dnas = Dnas(session, library, self.people)
        self.files = Files(session, project, self._scope, background)
        self.approvals = Approvals(session, library, self.dnas, self.files)

    def dump(self) -> dict[str, Any]:
        """As JSON data, which is the same for all peers once the news has reached them."""
        return dump(self)

    def _viewpoints(self) -> dict[int, tuple[float, float, float]]:
        """What a camera looks at: one that frames a large crowd is itself far from everyone."""
        return {peer: camera.target for peer, camera in self.people.cameras().items()}

    def _scope(self) -> Scope:
        roots = {*self.dnas.paths, *self.approvals.paths}
        roots.update(crowd.path for crowd in self.stations.crowds.values())
        for entity in self.cast.entities.values():
            roots.add(entity.source.path)
            # A take from another file is "/path|clip". Any other clip is the character's own.
            if (playing := entity.intentions.animation) and playing.clip.startswith("/"):
                roots.add(playing.clip[1:].partition("|")[0])
            if holding := entity.intentions.holding:
                roots.add(holding.asset)
        edits = []
        for name in self.dnas.paths:
            # A slider brings no file in, so a drag starts no search.
            if slots := tuple(
                each for each in self.dnas.edits(name).items() if not isinstance(each[1], float)
            ):
                edits.append((fold(name), slots))
        return Scope(tuple(sorted(roots)), tuple(sorted(edits, key=lambda each: each[0])))
