"""Colours, icons and sizes. They all follow Qt's palette and font, and so a host's theme and scale."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from qtpy.QtGui import QColor, QFontMetrics, QIcon, QPainter, QPalette, QPixmap
from qtpy.QtWidgets import QApplication

from tannery.ui import glyphs

Tone = Literal["text", "muted", "accent", "good", "warning", "error"]
# On a dark theme, and on a light one.
_TONES = {
    "accent": ("#5c9df5", "#1a62c9"),
    "good": ("#6cc070", "#23772b"),
    "warning": ("#e8b04a", "#94600a"),
    "error": ("#f2726b", "#c2271e"),
}


@dataclass(frozen=True)
class Colors:
    window: str
    field: str
    button: str
    text: str
    highlight: str
    highlighted_text: str


DARK = Colors("#303030", "#212121", "#484848", "#e2e2e2", "#3f6cb0", "#ffffff")


def use_colors(colors: Colors) -> None:
    """For a program that has no Qt look of its own."""
    role, text, window = QPalette.ColorRole, QColor(colors.text), QColor(colors.window)
    palette = QPalette(QColor(colors.button), window)
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), text),
        ((role.Base, role.ToolTipBase), QColor(colors.field)),
        ((role.AlternateBase,), mix(QColor(colors.field), text, 0.035)),
        ((role.Highlight,), QColor(colors.highlight)),
        ((role.HighlightedText,), QColor(colors.highlighted_text)),
        ((role.PlaceholderText,), mix(window, text, 0.5)),
        ((role.Link,), QColor(_TONES["accent"][window.lightness() > 127])),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mix(window, text, 0.4))
    QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)


def mix(first: QColor, second: QColor, share: float) -> QColor:
    pairs = ((first.red(), second.red()), (first.green(), second.green()), (first.blue(), second.blue()))
    red, green, blue = (round(ours + (theirs - ours) * share) for ours, theirs in pairs)
    return QColor(red, green, blue)


def color(tone: Tone) -> QColor:
    palette = QApplication.palette()
    window, text = palette.color(QPalette.ColorRole.Window), palette.color(QPalette.ColorRole.WindowText)
    if tone in _TONES:
        return QColor(_TONES[tone][window.lightness() > 127])
    return text if tone == "text" else mix(window, text, 0.62)


def icon(name: str, tone: Tone | QColor = "text") -> QIcon:
    pixmap = QPixmap()
    pixmap.loadFromData(glyphs.png(name, (color(tone) if isinstance(tone, str) else tone).name()))
    # Fusion's own greying hardly shows on a dark theme.
    faded = QPixmap(pixmap.size())
    faded.fill(QColor(0, 0, 0, 0))
    painter = QPainter(faded)
    painter.setOpacity(0.3)
    painter.drawPixmap(0, 0, pixmap)
    painter.end()
    made = QIcon(pixmap)
    made.addPixmap(faded, QIcon.Mode.Disabled)
    # In a selected row it has the colour of the text, since its own may be that of the highlight.
    selected = QPixmap()
    on_highlight = QApplication.palette().color(QPalette.ColorRole.HighlightedText)
    selected.loadFromData(glyphs.png(name, on_highlight.name()))
    made.addPixmap(selected, QIcon.Mode.Selected)
    return made


def lines(count: float) -> int:
    """Pixels for so many lines of text. Every size is given in these."""
    return round(QFontMetrics(QApplication.font()).height() * count)
