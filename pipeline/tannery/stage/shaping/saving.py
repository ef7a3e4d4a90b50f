"""Saving shapes, and the questions that come before anyone's work is lost."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qtpy.QtWidgets import QWidget

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.shaping.session import Session
from tannery.ui import application, dialogs
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.creating import require_findable
from tannery.wolfskin.dna_list import name_of

_ENDING = ".item.wsk"
_COPY = "Save a Copy..."


def save(parent: QWidget, session: Session) -> Path | None:
    """The file that now has the shape: the DNA's own or a copy. None if the artist thought better of it."""
    if not session.modified:
        return session.path
    overwrite = False
    if session.changed_elsewhere():
        if session.can_merge():
            answers = ["Keep Both", _COPY]
            text = (
                f"{session.name} was changed elsewhere while you were shaping. Keep Both keeps those "
                "changes, but for the features that you shaped here."
            )
        else:
            answers, overwrite = [_COPY, "Overwrite"], True
            text = f"{session.name}'s file was removed or damaged while you were shaping."
        if not (answer := dialogs.ask(parent, "Changed Elsewhere", text, answers)):
            return None
        if answer == _COPY:
            return save_as(parent, session)
    wait_for(f"Saving {session.name}", lambda: session.save(overwrite=overwrite))
    return _saved(session.path)


def save_as(parent: QWidget, session: Session, unsaved: Sequence[Session] = ()) -> Path | None:
    if not (chosen := dialogs.save_file(parent, "Save DNA As", session.path, f"DNAs (*{_ENDING})")):
        return None
    project = session.library.project
    path = chosen if chosen.name.lower().endswith(_ENDING) else chosen.with_name(name_of(chosen) + _ENDING)
    path = project.resolve(path)
    if path == session.path:
        return save(parent, session)
    require_findable(project, path)
    if any(other.path == path for other in unsaved):
        raise TanneryError("this DNA has unsaved changes", path, fix="Save it, or choose another name.")
    # The dialog has asked about the name that was typed, and no other.
    wait_for(f"Saving {name_of(path)}", lambda: session.save_copy(path, overwrite=path == chosen))
    return _saved(path)


def may_discard(parent: QWidget, sessions: Sequence[Session]) -> bool:
    """Saves them, or has leave to drop their edits."""
    if not (unsaved := [session for session in sessions if session.modified]):
        return True
    names = ", ".join(session.name for session in unsaved)
    answer = dialogs.ask(parent, "Unsaved Shapes", f"Save the new shape of {names}?", ["Save", "Discard"])
    return all(save(parent, session) for session in unsaved) if answer == "Save" else answer == "Discard"


def _saved(path: Path) -> Path:
    application.events().files_changed.emit()
    notify("info", f"Saved {name_of(path)}.")
    return path
