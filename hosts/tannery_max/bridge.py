"""Arrays and matrices across the bridge to MAXScript, where every per-element loop runs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.host_kit.space import Space
from tannery.model import Array

HOST = "max"
METRES = {
    "inches": 0.0254,
    "feet": 0.3048,
    "miles": 1609.344,
    "millimeters": 0.001,
    "centimeters": 0.01,
    "meters": 1.0,
    "kilometers": 1000.0,
}
# Each file uses the functions of those before it.
SCRIPTS = [
    Path(__file__).parent / "scripts" / f"{name}.ms"
    for name in ("scene", "polygons", "deformers", "keys", "instances")
]
# A call's arguments all go on MAXScript's stack.
_CHUNK = 4096


def load_scripts() -> None:
    for script in SCRIPTS:
        rt.fileIn(str(script))


def space() -> Space:
    """Of the system unit. The display unit only formats numbers."""
    scale = float(f"{rt.units.SystemScale:.7g}")
    return Space(METRES[str(rt.units.SystemType).lower()] * scale, z_up=True)


def class_name(item: pymxs.MaxObject) -> str:
    """In lower case. A name also serves for a class whose plug-in is not installed."""
    return rt.tanneryClassName(item).lower()


def array(values: Array | Iterable[Any]) -> pymxs.MaxArray[Any]:
    flat = values.reshape(-1).tolist() if isinstance(values, np.ndarray) else list(values)
    result: pymxs.MaxArray[Any] = rt.Array()
    for start in range(0, len(flat), _CHUNK):
        rt.join(result, rt.Array(*flat[start : start + _CHUNK]))
    return result


def floats(values: Iterable[float], *row: int) -> Array:
    return np.fromiter(values, np.float64).reshape(-1, *row)


def integers(values: Iterable[int]) -> Array:
    return np.fromiter(values, np.int64)


def indices(values: Iterable[int]) -> Array:
    """From Max's, which start at 1."""
    return (integers(values) - 1).astype(np.int32)


def matrices(numbers: Iterable[float]) -> Array:
    """(N, 4, 4) in the model's space, from twelve numbers each."""
    rows = floats(numbers, 4, 3)
    return space().matrices_to_model(
        np.concatenate([rows, np.tile(np.eye(4)[:, 3:], (len(rows), 1, 1))], axis=2)
    )


def matrix(value: pymxs.Matrix3) -> Array:
    result: Array = matrices(rt.tanneryRows(value))[0]
    return result


def matrix3(transform: Array) -> pymxs.Matrix3:
    return rt.Matrix3(*(rt.Point3(*row) for row in space().matrices_to_host(transform)[:, :3].tolist()))
