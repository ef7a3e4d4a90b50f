"""The room panel's section for the selected character: grab it, edit it, approve of it, save it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QAction, QColor, QIcon
from qtpy.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tannery.stage.room.editing.marks import APPROVED_ICON, HELD_ICON
from tannery.stage.room.editing.sliders import SliderFields
from tannery.stage.room.editing.slots import SlotFields
from tannery.stage.room.editing.standing import Standing
from tannery.stage.shaping.session import Session, Setting
from tannery.stage.shaping.tool import ShapeMode
from tannery.ui import theme, widgets

if TYPE_CHECKING:
    from tannery.stage.room.editing.commands import Commands


@dataclass(frozen=True)
class State:
    """All that the panel shows but the DNA's own values."""

    session: Session | None = None
    obstacle: str = ""  # why there is no session
    standing: Standing = field(default_factory=Standing)
    is_reaching: bool = False
    is_held: bool = False
    is_modified: bool = False
    has_reached_everyone: bool | None = None
    is_alone: bool = False
    has_aside: bool = False
    left_out: tuple[str, ...] = ()


class EditingPanel(QWidget):
    def __init__(self, mode: ShapeMode, commands: Commands) -> None:
        super().__init__()
        self._mode = mode
        self._session: Session | None = None
        self.slots, self.sliders = SlotFields(self._equip), SliderFields(mode)
        self.holding, self.approval, self.delivery, self.warning = Line(), Line(), Line(), Line()
        self._empty = widgets.label(tone="muted", wrap=True)
        self._share = _button(commands.share)
        self.tabs = QTabWidget()
        self.tabs.addTab(_scrolling(self.slots), "Outfit")
        self.tabs.addTab(_scrolling(self.sliders), "Sliders")
        self.tabs.setFixedHeight(theme.lines(17))
        self._body = QWidget()
        body = _column(self._body)
        for line, action in ((self.holding, commands.grab), (self.approval, commands.approve)):
            body.addLayout(row := QHBoxLayout())
            row.addWidget(line, 1)
            row.addWidget(button := _button(action), 0, Qt.AlignmentFlag.AlignVCenter)
            button.setFixedWidth(theme.lines(6.5))
        body.addWidget(self.delivery)
        body.addLayout(row := QHBoxLayout())
        for action in (commands.save, commands.discard):
            row.addWidget(_button(action))
        for widget in (self._share, self.warning, self.tabs):
            body.addWidget(widget)
        column = _column(self)
        column.setContentsMargins(theme.lines(0.3), 0, 0, 0)
        column.addWidget(self._empty)
        column.addWidget(self._body)

    def show_state(self, state: State) -> None:
        self._session = state.session
        self._empty.setText(state.obstacle)
        self._empty.setVisible(not state.session)
        self._body.setVisible(bool(state.session))
        self.tabs.setVisible(state.is_held)
        if not (session := state.session):
            self.sliders.cancel()
            return
        self._show_holder(session.name, state)
        standing = state.standing
        tone: theme.Tone = "good" if standing.is_approved else "text" if standing.approving else "muted"
        icon = APPROVED_ICON if standing.is_approved else "check_decagram_outline"
        self.approval.say(theme.icon(icon, tone), standing.approval, tone, is_bold=standing.is_approved)
        self._show_delivery(state)
        missing = f"Your project cannot show the new {', '.join(state.left_out)}." * bool(state.left_out)
        self.warning.say(theme.icon("alert_outline", "warning"), missing, "warning")
        self._share.setVisible(state.has_aside)
        if state.is_held:
            self.slots.show_session(session)
            self.sliders.show_session(session)

    def _show_holder(self, name: str, state: State) -> None:
        if holder := state.standing.holder:
            text = f"You have {name}." if holder.is_me else f"{holder.name} has {name}."
            self.holding.say(theme.icon(HELD_ICON, QColor(holder.colour)), text, "text", is_bold=True)
        else:
            text = f"Grabbing {name}..." if state.is_reaching else f"Nobody has {name}."
            self.holding.say(theme.icon("hand_back_right_outline", "muted"), text, "muted")

    def _show_delivery(self, state: State) -> None:
        if state.has_reached_everyone is None or state.is_alone:
            text = "Edited, and not saved in your project." if state.is_modified else "No unsaved edits."
            self.delivery.say(theme.icon("pencil_outline", "muted"), text, "muted")
        elif state.has_reached_everyone:
            self.delivery.say(theme.icon("check_all", "good"), "Your edits have reached everyone.", "muted")
        else:
            self.delivery.say(theme.icon("progress_upload", "warning"), "Sending your edits...", "muted")

    def _equip(self, slot: str, value: Setting) -> None:
        label = f"Clear {slot}" if value is None else f"Set {slot}"
        self._mode.edit(lambda session: session.put(label, {slot: value}), self._session)


class Line(QWidget):
    """An icon and a sentence. It hides while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._icon, self.label = QLabel(), widgets.label(wrap=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._icon)
        row.addWidget(self.label, 1)

    def say(self, icon: QIcon, text: str, tone: theme.Tone, is_bold: bool = False) -> None:
        self._icon.setPixmap(icon.pixmap(theme.lines(1.1)))
        font = self.label.font()
        font.setBold(is_bold)
        self.label.setFont(font)
        self.label.setText(text)
        widgets.set_tone(self.label, tone)
        self.setVisible(bool(text))


def _column(parent: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(parent)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(theme.lines(0.3))
    return column


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def _scrolling(sheet: QWidget) -> QScrollArea:
    area = QScrollArea()
    sheet.setContentsMargins(*[theme.lines(0.3)] * 4)
    area.setWidget(sheet)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    return area
