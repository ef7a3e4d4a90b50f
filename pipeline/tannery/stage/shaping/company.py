"""What Shape mode asks before it acts. Alone, everything is allowed; a review room has its own answers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from qtpy.QtWidgets import QWidget

from tannery.stage.actor import Actor
from tannery.stage.shaping import saving
from tannery.stage.shaping.session import Session


class Company:
    def may_shape(self, actor: Actor) -> bool:
        """Whoever says no also says why."""
        return True

    def may_drag(self, session: Session) -> bool:
        return True

    def is_shared(self, session: Session) -> bool:
        """Whether others see this DNA, so that a copy cannot take its place."""
        return False

    def dragged(self, session: Session, values: Mapping[str, float]) -> None:
        """Until the next `edit`, or `drag_cancelled`."""

    def drag_cancelled(self, session: Session) -> None:
        pass

    def edit(self, session: Session, run: Callable[[], object]) -> None:
        """`run` changes the session. It may be put off, or refused."""
        run()

    def save(self, session: Session, run: Callable[[], object]) -> None:
        """`run` asks its questions and writes, and no session may change meanwhile."""
        run()

    def may_close(self, parent: QWidget, unsaved: Sequence[Session]) -> bool:
        return saving.may_discard(parent, unsaved)
