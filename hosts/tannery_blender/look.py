"""Blender's theme and resolution scale, for Qt."""

from __future__ import annotations

import functools
from typing import Any

from qtpy.QtGui import QColor
from qtpy.QtWidgets import QApplication

from tannery.ui import theme
from tannery_blender import rna

# Blender's points are pixels, and its own font is wider than most systems'.
_PIXELS_PER_POINT = 12 / 11


def follow() -> None:
    """It does nothing while they stay the same."""
    preferences = rna.context.preferences
    # Not the system's scale, which includes the screen's: Qt applies that by itself.
    _use(colors(), preferences.ui_styles[0].widget.points * preferences.view.ui_scale * _PIXELS_PER_POINT)


def colors() -> theme.Colors:
    chosen = rna.context.preferences.themes[0]
    widgets = chosen.user_interface
    window = _name(chosen.properties.space.back)
    return theme.Colors(
        window=window,
        field=_name(widgets.wcol_text.inner),
        # Qt draws buttons and tabs' pages lighter than this.
        button=theme.mix(QColor(window), QColor(_name(widgets.wcol_tool.inner)), 0.3).name(),
        text=_name(widgets.wcol_text.text),
        highlight=_name(widgets.wcol_tool.inner_sel),
        highlighted_text=_name(widgets.wcol_tool.text_sel),
    )


def _name(color: Any) -> str:
    return QColor.fromRgbF(*color[:3]).name()


@functools.lru_cache(maxsize=1)
def _use(palette: theme.Colors, pixels: float) -> None:
    theme.use_colors(palette)
    font = QApplication.font()
    font.setPointSizeF(pixels * 72 / QApplication.primaryScreen().logicalDotsPerInch())
    QApplication.setFont(font)
