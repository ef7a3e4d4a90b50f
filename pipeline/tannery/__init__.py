"""Tannery: a character and animation pipeline for game teams.

The public Python surface is `__all__` here and in a few packages below; docs/reference.md has it in full.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from tannery.errors import TanneryError

if TYPE_CHECKING:
    from tannery.console.animation import adjustment_blend, animate, apply_motion, play_clip, read_rig_motion
    from tannery.console.assets import (
        export_selected,
        import_assets,
        restore,
        save_as,
        saved_versions,
        validate_selected,
    )
    from tannery.console.audits import audit
    from tannery.console.characters import load_dna
    from tannery.console.items import make_items, move_file, where_used
    from tannery.console.linking import serve_link
    from tannery.console.lists import generate_dnas, list_dnas, spawn_dna
    from tannery.console.lods import generate_lods, selected_lods, set_lod_distances, show_lod
    from tannery.console.proofs import prove
    from tannery.console.session import open_project, recent_notifications
    from tannery.console.shaders import assign_shader
    from tannery.console.source_control import file_status, get_latest, lock, revert, submit
    from tannery.console.support import selftest
    from tannery.console.tiles import import_level
    from tannery.console.variety import breed_dnas, randomise_dna, switch_dna
    from tannery.ui import show

# Lightest first: a name is looked for in each in turn.
_CONSOLE_MODULES = (
    "session",
    "linking",
    "assets",
    "lods",
    "source_control",
    "characters",
    "proofs",
    "audits",
    "lists",
    "variety",
    "items",
    "tiles",
    "shaders",
    "animation",
    "support",
)

__all__ = [
    "TanneryError",
    "adjustment_blend",
    "animate",
    "apply_motion",
    "assign_shader",
    "audit",
    "breed_dnas",
    "export_selected",
    "file_status",
    "generate_dnas",
    "generate_lods",
    "get_latest",
    "import_assets",
    "import_level",
    "list_dnas",
    "load_dna",
    "lock",
    "make_items",
    "move_file",
    "open_project",
    "play_clip",
    "prove",
    "randomise_dna",
    "read_rig_motion",
    "recent_notifications",
    "restore",
    "revert",
    "save_as",
    "saved_versions",
    "selected_lods",
    "selftest",
    "serve_link",
    "set_lod_distances",
    "show",
    "show_lod",
    "spawn_dna",
    "submit",
    "switch_dna",
    "validate_selected",
    "where_used",
]


def __getattr__(name: str) -> object:
    # On first use, so that importing Tannery costs a host's start-up nothing.
    if name in ("animation", "automator"):
        return importlib.import_module(f"tannery.{name}")
    if name == "show":
        return importlib.import_module("tannery.ui").show
    if name not in __all__:
        raise AttributeError(f"module 'tannery' has no attribute '{name}'")
    modules = (importlib.import_module(f"tannery.console.{module}") for module in _CONSOLE_MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
