"""Why each version won or lost, and what the DNA's parameters came to."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qtpy.QtCore import Qt
from qtpy.QtGui import QIcon
from qtpy.QtWidgets import QTreeWidget, QTreeWidgetItem

from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.editor import Desk
from tannery.ui.wolfskin.fields import swatch
from tannery.wolfskin import Color, Item, Rule, Solution
from tannery.wolfskin.explanation import explanation_data
from tannery.wolfskin.index import name_of
from tannery.wolfskin.rules import Candidate, best, with_defaults
from tannery.wolfskin.values import value_to_text

_FILE = Qt.ItemDataRole.UserRole
_LOOKS: dict[str, tuple[str, theme.Tone]] = {
    "won": ("check_circle", "good"),
    "tied": ("alert_circle", "error"),
    "lost": ("close_circle_outline", "muted"),
    "note": ("information_outline", "accent"),
}
_REJECTIONS = {
    "RequireTagFromEnum": "Not tagged {value}",
    "IfTagReject": "No {rule.reject_tag} while {rule.slot} has {rule.tag}",
    "IfTrueReject": "No {rule.reject_tag} while {rule.slot} is on",
    "IfEmptyReject": "No {rule.reject_tag} while {rule.slot} is empty",
    "IfNotEmptyReject": "No {rule.reject_tag} while {rule.slot} has an item",
}


class _Tree(QTreeWidget):
    """A double click opens the file that a row is about."""

    def __init__(self, desk: Desk, *columns: str) -> None:
        super().__init__()
        self._desk = desk
        self.setHeaderLabels(list(columns))
        self.setIndentation(theme.lines(0.9))
        self.itemActivated.connect(guarded(self._open))

    def add(self, parent: Any, texts: list[str], file: Path, icon: QIcon | None = None) -> QTreeWidgetItem:
        row = QTreeWidgetItem(parent, texts)
        row.setData(0, _FILE, str(file))
        row.setIcon(0, icon or QIcon())
        for column in range(len(texts)):
            row.setToolTip(column, widgets.tip(f"{texts[column]}\nDouble-click to open {name_of(file)}"))
        return row

    def _open(self) -> None:
        if row := self.currentItem():
            self._desk.open_file(Path(row.data(0, _FILE)))


class Reasons(_Tree):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Version", "Outcome")
        self.setExpandsOnDoubleClick(False)
        self._icons = {key: theme.icon(*look) for key, look in _LOOKS.items()}

    def show_solution(self, solution: Solution | None) -> None:
        place = self.verticalScrollBar().value()
        self.clear()
        if not solution:
            return
        trace = solution.trace
        slots = explanation_data(trace, solution.parameters)["slots"]
        values = with_defaults(trace.config, trace.outfit.values)
        for slot, candidates in trace.candidates.items():
            item, winners = values[slot], best(candidates)
            assert isinstance(item, Item)
            parent = self.add(self, [slot, name_of(item.path)], item.path)
            font = parent.font(0)
            font.setBold(True)
            parent.setFont(0, font)
            is_plain = len(candidates) == len(winners) == 1 and not winners[0].version.mesh
            for number, candidate in enumerate([] if is_plain else candidates, 1):
                mesh, rule = candidate.version.mesh, candidate.rejected_by
                look, text = _verdict(
                    candidate, winners, values[rule.slot] if rule and rule.slot in values else ""
                )
                name = name_of(mesh) if mesh else f"Version {number}"
                row = self.add(parent, [name, text], item.path, self._icons[look])
                for column in (0, 1) if look == "lost" else ():
                    row.setForeground(column, theme.color("muted"))
            for name, text in _notes(slots[slot]):
                self.add(parent, [name, text], item.path, self._icons["note"])
        self.expandAll()
        self.resizeColumnToContents(0)
        self.setColumnWidth(0, min(self.columnWidth(0) + theme.lines(0.5), theme.lines(13)))
        self.verticalScrollBar().setValue(place)


class Parameters(_Tree):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Parameter", "Value", "From", "Used by")
        self.setRootIsDecorated(False)

    def show_solution(self, solution: Solution | None) -> None:
        self.clear()
        if not solution:
            return
        trace = solution.trace
        chosen = {
            slot: won[0].version for slot, all in trace.candidates.items() if len(won := best(all)) == 1
        }
        for slot in trace.config.slots.values():
            item = trace.outfit.values.get(slot.name)
            for name in slot.parameters if slot.is_within(trace.config.slots[trace.item.slot]) else ():
                value = solution.parameters.get(name)
                text = (
                    value.name
                    if isinstance(value, Path)
                    else "Not set"
                    if value is None
                    else value_to_text(value, trace.root)
                )
                users = [
                    key
                    for key, won in chosen.items()
                    if any(each.source == name for each in won.overrides)
                    or any(name in each.sources.values() for each in won.layers)
                ]
                source = name_of(item.path) if isinstance(item, Item) else f"{slot.name} is empty"
                file = item.path if isinstance(item, Item) else trace.config.path
                row = self.add(self, [name, text, source, ", ".join(users)], file)
                if isinstance(value, Color):
                    row.setIcon(1, swatch(value))
        for column in range(3):
            self.resizeColumnToContents(column)


def _verdict(candidate: Candidate, winners: list[Candidate], value: object) -> tuple[str, str]:
    rule: Rule | None = candidate.rejected_by
    if rule:
        return "lost", _REJECTIONS[rule.kind].format(rule=rule, value=value)
    points = ", ".join(f"{bonus.points:+} for {bonus.tag}" for bonus in candidate.bonuses)
    if candidate.score < winners[0].score:
        return "lost", f"Outscored, {candidate.score} to {winners[0].score}" + f": {points}" * bool(points)
    if len(winners) > 1:
        return "tied", f"Tied at {candidate.score}: no rule prefers one"
    return "won", f"Shows: {points}" if points else "Shows"


def _notes(slot: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for claim in slot["overrode"]:
        winner = name_of(Path(slot["set_by"]["file"]))
        yield name_of(Path(claim["value"] or "?")), f"Gave way to what {winner} sets"
    for subpart in slot.get("subparts", ()):
        rivals = " and ".join(subpart["rivals"])
        if subpart["status"] == "covered":
            yield subpart["region"], f"Hidden by {rivals}, on a higher layer"
        elif subpart["status"] == "cut_off":
            yield subpart["region"], f"Hidden: it follows {subpart['lost']}, lost to {rivals}"
