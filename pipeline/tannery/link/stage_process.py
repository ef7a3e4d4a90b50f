"""The Stage, as a host starts it. It runs as a script, in a Python that may not have Tannery."""

import importlib.machinery
import importlib.util
import json
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    # This folder's modules would hide packages of the same names.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]
    # The host's very copy, whichever other this Python has.
    for name, folder in json.loads(sys.argv[1]).items():
        spec = importlib.machinery.PathFinder.find_spec(name, [folder])
        assert spec and spec.loader, "the host found it there"
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    sys.argv = ["tannery", "stage"]
    runpy.run_module("tannery", run_name="__main__")
