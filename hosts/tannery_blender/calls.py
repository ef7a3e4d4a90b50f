"""A context for scene work that starts in Qt.

Blender gives timers its first window. On Windows, its message loop also delivers Qt's clicks, with none.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from tannery_blender import rna

C = TypeVar("C", bound=type)

_last_clicked_in = 0


def remember_window() -> None:
    """Blender's main windows can show different scenes."""
    global _last_clicked_in
    _last_clicked_in = rna.context.window.as_pointer() if rna.context.window else 0


def artists_window() -> Any:
    """The one in which Tannery's menu was last used, or else the first."""
    windows = rna.context.window_manager.windows
    chosen = (window for window in windows if window.as_pointer() == _last_clicked_in)
    return next(chosen, None) or next(iter(windows), None)


def in_window(window: Any = None) -> AbstractContextManager[object]:
    """In that one, or else in any."""
    window = window or rna.context.window or artists_window()
    return nullcontext() if window == rna.context.window else rna.context.temp_override(window=window)


def with_a_window(but_not: Collection[str]) -> Callable[[C], C]:
    """For every public method of a class."""

    def wrap(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            with in_window():
                return method(*arguments, **keywords)

        return call

    def decorate(kind: C) -> C:
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            if not name.startswith("_") and name not in but_not:
                setattr(kind, name, wrap(method))
        return kind

    return decorate
