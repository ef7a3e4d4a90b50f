"""The live link in Blender. Its threads may not even register a timer, so one that is always there looks."""

from __future__ import annotations

import bpy

from tannery.console.linking import stop_listening as _close
from tannery.ui import linking

_SECONDS_BETWEEN_LOOKS = 0.1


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
        from tannery_blender import calls

        with calls.in_window(calls.artists_window()):
            linking.serve()
    return _SECONDS_BETWEEN_LOOKS
