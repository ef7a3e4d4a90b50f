"""The commands' icons, for Blender's own menus and buttons."""

from __future__ import annotations

from typing import Any

import bpy
import bpy.utils.previews

from tannery.errors import TanneryError

_ON_LIGHT = "#262626"
_collections: list[Any] = []


def icon_id(name: str) -> int:
    """Loaded when it is first drawn. 0, which is no icon, if the cache cannot be written."""
    from tannery.ui import glyphs

    context: Any = bpy.context
    is_dark = sum(context.preferences.themes[0].user_interface.wcol_tool.text[:3]) > 1.5
    color = glyphs.ON_DARK if is_dark else _ON_LIGHT
    if not _collections:
        _collections.append(bpy.utils.previews.new())
    previews, key = _collections[0], name + color
    if key not in previews:
        try:
            previews.load(key, str(glyphs.png_file(name, color)), "IMAGE")
        except (TanneryError, OSError):
            return 0
    return int(previews[key].icon_id)


def release() -> None:
    while _collections:
        bpy.utils.previews.remove(_collections.pop())
