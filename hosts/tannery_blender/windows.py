"""Tannery's Qt windows in Blender."""

from __future__ import annotations

from tannery.ui.shell import Shell


def create_shell() -> Shell:
    return Shell()
