"""The live link in Blender. Its threads may not even register a timer, so one that is always there looks."""

from __future__ import annotations

from typing import Any

import bpy

from tannery.console.linking import stop_listening as _close
from tannery.ui import linking

_SECONDS_BETWEEN_LOOKS = 0.1
# They hold on to the scene's data until they end. Not all modal operators: some add-ons' run all day.
_GESTURES = tuple(
    f"{group}_OT_" for group in ("TRANSFORM", "MESH", "SCULPT", "PAINT", "UV", "OBJECT", "ARMATURE", "POSE")
)


def listen() -> None:
    """Without a window no timer runs, and bpy as a module would never exit while it held one."""
    if not bpy.app.background:
        linking.start("Blender {}.{}".format(*bpy.app.version))
        bpy.app.timers.register(look, persistent=True)


def stop_listening() -> None:
    _close()
    if bpy.app.timers.is_registered(look):
        bpy.app.timers.unregister(look)


def look() -> float:
    if linking.has_requests():
        from tannery_blender import calls, rna

        if not is_busy(rna.context.window_manager):
            with calls.in_window(calls.artists_window()):
                linking.serve()
    return _SECONDS_BETWEEN_LOOKS


def is_busy(manager: Any) -> bool:
    """Timers also run in the middle of a move, a stroke or a render."""
    running = (operator for window in manager.windows for operator in window.modal_operators if operator)
    return manager.is_interface_locked or any(one.bl_idname.startswith(_GESTURES) for one in running)
