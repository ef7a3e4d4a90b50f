"""Foot paths from above, as inline SVG."""

from __future__ import annotations

import numpy as np

from tannery.automator.figures import Footwork
from tannery.model import Array
from tannery.project.markup import Element, tag

_SIZE = np.array([300.0, 230.0])
_MARGIN = 24
_SMALLEST_VIEW = 0.6  # metres


def plots(*views: Footwork) -> list[Element]:
    """At one scale and place, so that they compare. +Z is up the page, and +X to the left."""
    points = np.concatenate([foot.points for view in views for foot in view.feet])
    low, high = points.min(axis=0), points.max(axis=0)
    scale = float(((_SIZE - 2 * _MARGIN) / np.maximum(high - low, _SMALLEST_VIEW)).min())
    return [_plot(view, _SIZE / 2 + (low + high) / 2 * scale, scale) for view in views]


def _plot(view: Footwork, origin: Array, scale: float) -> Element:
    decade = 10 ** np.floor(np.log10(25 / scale))
    square = next(decade * times for times in (1, 2, 5, 10) if decade * times * scale >= 25)
    across, down = (
        np.arange(origin[axis] % (square * scale), _SIZE[axis], square * scale) for axis in (0, 1)
    )
    lines = [f"M{x:.1f} 0v{_SIZE[1]:g}" for x in across] + [f"M0 {y:.1f}h{_SIZE[0]:g}" for y in down]
    parts = [tag("path.grid", d="".join(lines))]
    for foot in view.feet:
        points = origin - np.array(foot.points) * scale
        stances = "".join(_line(points[first : last + 1]) for first, last in foot.stances)
        parts.append(
            tag(
                f"g.{foot.side}",
                tag("path.swing", d=_line(points)),
                tag("path.stance", d=stances) if stances else None,
                tag("circle.start", cx=f"{points[0, 0]:.1f}", cy=f"{points[0, 1]:.1f}", r="7"),
            )
        )
    caption = tag("text", f"+Z is up \u00b7 squares of {square:g} m", x="8", y=f"{_SIZE[1] - 7:g}")
    box = f"0 0 {_SIZE[0]:g} {_SIZE[1]:g}"
    return tag("svg", tag("title", "Foot paths from above"), *parts, caption, viewBox=box, role="img")


def _line(points: Array) -> str:
    # The closing stroke of no length draws a foot that never moves as a dot.
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points) + "h0"
