"""Runs in a host's Python or the worker, and writes down what it finds there. Its last argument asks."""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import runpy
import sys
from pathlib import Path
from typing import Any


def _module(name: str) -> dict[str, str]:
    try:
        importlib.import_module(name)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}".strip().splitlines()[0]}
    package = sys.modules[name.partition(".")[0]]
    version = package.app.version_string if name == "bpy" else vars(package).get("__version__", "")
    return {"file": str(getattr(package, "__file__", "")), "version": str(version)}


def _graphics() -> dict[str, str]:
    try:
        wgpu = importlib.import_module("wgpu")
        info = wgpu.gpu.request_adapter_sync(power_preference="high-performance").info
        return {key: str(info[key]) for key in ("device", "adapter_type", "backend_type")}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}".strip().splitlines()[0]}


def _blender(bpy: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {"release": "{}.{}".format(*bpy.app.version), "extensions": []}
    if bpy.app.version >= (4, 2):
        preferences = bpy.context.preferences
        facts["extensions"] = [
            {
                "repository": repository.module,
                "folder": str(Path(repository.directory, "tannery")),
                "is_enabled": f"bl_ext.{repository.module}.tannery" in preferences.addons,
            }
            for repository in preferences.extensions.repos
            if Path(repository.directory, "tannery", "blender_manifest.toml").is_file()
        ]
    return facts


if __name__ == "__main__":
    request = json.loads(Path(sys.argv[-1]).read_bytes())
    answer: dict[str, Any] = {"python": "{}.{}".format(*sys.version_info), "prefix": sys.base_prefix}
    if "bpy" in sys.modules:
        answer.update(_blender(sys.modules["bpy"]))
    with contextlib.redirect_stderr(io.StringIO()) as complaints:
        if request["hook"]:
            os.environ["_TANNERY_PROBING"] = "1"
            runpy.run_path(request["hook"], run_name="__main__")
    answer["complaints"] = complaints.getvalue().strip()
    answer["modules"] = {name: _module(name) for name in request["modules"]}
    if request["graphics"]:
        answer["graphics"] = _graphics()
    Path(request["answer"]).write_text(json.dumps(answer), "ascii")
