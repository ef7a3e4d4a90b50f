"""Keeps Python's collector of cycles on the main thread, in the programs that are Tannery's own.

Left alone, it runs in whichever thread allocates. A closed dialog that is freed there can crash Qt.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from qtpy.QtCore import QTimer

_LOOK_MS = 250
_GROWTH = 1.25  # of what is allocated, after which old objects are searched too: that takes a few frames


@contextmanager
def collecting_here() -> Iterator[None]:
    """Around Qt's loop. Not in a host, whose collector is its own affair."""
    blocks = sys.getallocatedblocks()

    def collect() -> None:
        nonlocal blocks
        if gc.get_count()[0] < gc.get_threshold()[0]:
            return
        gc.collect(1)
        blocks = min(blocks, now := sys.getallocatedblocks())
        if now > blocks * _GROWTH:
            gc.collect()
            blocks = sys.getallocatedblocks()

    timer, was_enabled = QTimer(), gc.isenabled()
    timer.timeout.connect(collect)
    timer.start(_LOOK_MS)
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        if was_enabled:
            gc.enable()
