"""Where things are on the timeline: frames across it, and its lanes down it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from qtpy.QtCore import QRectF

from tannery.automator.job_document import Frames
from tannery.ui import theme

_MOST_ROWS = 5


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    start: float  # the frames at the left and the right end
    end: float
    clip_rows: int
    suggestion_rows: int

    @property
    def left(self) -> int:
        return theme.lines(5.5)

    @property
    def pixels_a_frame(self) -> float:
        return max(self.width - self.left - theme.lines(0.8), 1) / max(self.end - self.start, 1)

    def x(self, frame: float) -> float:
        return self.left + (frame - self.start) * self.pixels_a_frame

    def frame(self, x: float) -> float:
        return self.start + (x - self.left) / self.pixels_a_frame

    def lanes(self) -> dict[str, QRectF]:
        """The curves get what the others leave, and all shrink alike when that is too little."""
        heights = {"Frame": 1.5, "Clips": 1.5 * self.clip_rows, "Suggested": 1.5 * self.suggestion_rows}
        heights |= {"Left foot": 1.1, "Right foot": 1.1}
        spare = max(self.height / theme.lines(1) - sum(heights.values()), 4.4)
        heights |= {"Speed": spare / 2, "Heading": spare / 2}
        scale, top, lanes = self.height / sum(heights.values()), 0.0, {}
        for name, lines in heights.items():
            lanes[name] = QRectF(self.left, top, self.width - self.left, lines * scale)
            top += lines * scale
        return lanes

    def bars(self, lane: str, ranges: Sequence[Frames], rows: Sequence[int]) -> list[QRectF]:
        area, left, scale = self.lanes()[lane], self.left, self.pixels_a_frame
        height = area.height() / (self.clip_rows if lane == "Clips" else self.suggestion_rows)
        return [
            QRectF(
                left + (first - self.start) * scale,
                area.top() + row * height + 2,
                max((last - first) * scale, 2),
                height - 3,
            )
            for (first, last), row in zip(ranges, rows, strict=True)
        ]


def rows_for(ranges: Sequence[Frames]) -> list[int]:
    """A row for each range, such that those which overlap do not hide each other."""
    ends: list[int] = []
    rows = [0] * len(ranges)
    for index in sorted(range(len(ranges)), key=lambda at: ranges[at][0]):
        first, last = ranges[index]
        row = next((at for at, end in enumerate(ends) if end <= first), len(ends))
        rows[index] = row = row if row < _MOST_ROWS else ends.index(min(ends))
        ends[row : row + 1] = [last]
    return rows
