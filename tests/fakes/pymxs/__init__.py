"""A strict, stateful stand-in for 3ds Max's pymxs. Each import of it is a new session of Max.

Where the documentation is silent, it takes the less convenient answer, and a comment says "Assumed".
"""

from contextlib import contextmanager

from . import (  # noqa: F401  Each one registers its globals.
    anim_layers,
    attributes,
    bitmaps,
    core,
    edit_normals,
    materials,
    menus,
    modifiers,
    morpher,
    node_functions,
    polyop,
    skin,
)
from .bridge import MXSWrapperBase, Runtime, byref, require_main_thread, to_max
from .hold import hold
from .session import session
from .values import ticks_of

__all__ = ["MXSWrapperBase", "animate", "attime", "byref", "run_undo", "runtime", "undo"]

runtime = Runtime()


@contextmanager
def undo(on, label="MAXScript"):
    require_main_thread()
    if not on:
        with hold.suspended():
            yield
        return
    hold.do_begin()
    try:
        yield
    except Exception:
        hold.do_cancel()  # And the exception is gone.
    else:
        hold.do_accept(label)


def run_undo():
    require_main_thread()
    hold.undo_last()


def animate(on):
    require_main_thread()
    return session.setting("animating", on)


def attime(time):
    require_main_thread()
    return session.setting("context_time", ticks_of(to_max(time)))
