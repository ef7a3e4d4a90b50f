"""A fake 3ds Max for as long as a block lasts, in a process that also runs other hosts."""

import gc
import importlib
import importlib.machinery
import sys
from contextlib import contextmanager

from fakes.isolation import fresh_modules

# The parser has no state but its cache, so sessions share it.
_shared = {}


@contextmanager
def running_max(year=2025, materialx=True):
    """Yields a new host. Inside, `import pymxs` gives its Max, with an empty scene in inches."""
    thresholds = gc.get_threshold()
    # A big mesh is millions of small objects, which the collector would spend half of the time on.
    gc.set_threshold(200_000, *thresholds[1:])
    try:
        with fresh_modules("pymxs", "qtmax", "tannery_max"):
            sys.modules.update(_shared)
            importlib.import_module("pymxs")
            _shared["pymxs.parser"], state = sys.modules["pymxs.parser"], sys.modules["pymxs.session"]
            state.session.year = year
            if not materialx:
                del state.GLOBALS["materialxmat"]
            yield importlib.import_module("tannery_max.host").create_host()
    finally:
        gc.set_threshold(*thresholds)
