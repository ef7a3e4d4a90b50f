"""Which files are not the same for everyone. The section shows only while there are some."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QListWidgetItem, QVBoxLayout, QWidget

from tannery.project.plurals import counted
from tannery.rooms.review.files import Difference
from tannery.rooms.review.people import People
from tannery.stage.room.panel.parts import wrapping_list
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_MOST_LISTED = 200


class FilesSection(QWidget):
    def __init__(self, feature: RoomFeature) -> None:
        super().__init__()
        self._feature = feature
        self._seen: object = None
        self.list = wrapping_list()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.list)
        self.section = feature.add_section("Files That Differ", self)
        widgets.set_tone(self.section.note, "warning")
        for signal in (feature.ticked, feature.left):
            signal.connect(guarded(self._look))
        self._look()

    def _look(self) -> None:
        room = self._feature.room
        differences = room.files.differences if room else []
        rows = [(each, _whose(each, room.people)) for each in differences[:_MOST_LISTED]] if room else []
        if (seen := (rows, len(differences))) == self._seen:
            return
        self._seen = seen
        self.list.clear()
        for difference, whose in rows:
            row = QListWidgetItem(f"{difference.path.rpartition('/')[2]}\n{whose}")
            row.setIcon(
                theme.icon("file_question_outline" if difference.missing else "file_compare", "warning")
            )
            advice = "Get the latest from source control, and all will see the same."
            row.setToolTip(widgets.tip(f"{difference.path}\n{whose}.\n{advice}"))
            self.list.addItem(row)
        self.list.setFixedHeight(theme.lines(0.4 + 2.1 * min(len(rows), 3)))
        self.section.note.setText(counted(len(differences), "file"))
        self.section.setVisible(bool(rows))


def _whose(difference: Difference, people: People) -> str:
    def names(peers: Iterable[int]) -> str:
        *first, last = ("you" if peer == people.me.id else people.name_of(peer) for peer in peers)
        return f"{', '.join(first)} and {last}" if first else last

    said = [f"Missing for {names(difference.missing)}"] if difference.missing else []
    if difference.differing:
        is_only_mine = (people.me.id,) in difference.groups and len(difference.differing) > 1
        said.append(
            f"{'Yours differs from that of' if is_only_mine else 'Differs for'} {names(difference.differing)}"
        )
    return ". ".join(said)
