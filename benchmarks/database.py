"""How smooth the Wolfskin editor's database is with 1,000 and 10,000 items, beside Qt's own list.

python benchmarks/database.py
"""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from qtpy.QtCore import QEventLoop, Qt, QTimer
from qtpy.QtWidgets import QAbstractItemView, QListWidget

import tannery
from tannery import gamex
from tannery.conformance import samples
from tannery.model import Asset, Material, Piece
from tannery.project.project import create_project
from tannery.ui import tasks, theme, tool_window
from tannery.ui.wolfskin.window import WolfskinWindow

SIZES = (1_000, 10_000)
SLOTS = [f"Part{number}" for number in range(20)]
TYPED = "item12"
Steps = Iterator[object]


def write_project(root: Path, size: int) -> None:
    """Each item has its own colour, on a mesh of 4,096 triangles."""
    create_project(root)
    slots = "".join(f'<ItemSlot slot="{slot}"/>' for slot in SLOTS)
    config = f'<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">{slots}</FolderSlot></Slots>'
    (root / "Human.config.wsk").write_text(config + "</WolfskinConfig>")
    cloth = Material("Cloth")
    asset = Asset("Sleeve", (Piece("Sleeve", replace(samples.sleeve(64, 32), skin=None), (cloth, cloth)),))
    (root / "Sleeve.gamex.glb").write_bytes(gamex.encode(asset, root))
    for number in range(size):
        slot = SLOTS[number % len(SLOTS)]
        color = f'<Override material="Cloth" parameter="DiffuseColor1" value="#{number * 1657:06x}"/>'
        versions = (f'<Version mesh="Sleeve.gamex.glb" tags="{tag}">{color}</Version>' for tag in ("A", "B"))
        head = f'<WolfskinItem version="1" config="Human.config.wsk" slot="{slot}">'
        (root / slot).mkdir(exist_ok=True)
        (root / slot / f"Item{number}.item.wsk").write_text(f"{head}{''.join(versions)}</WolfskinItem>")


def measure(steps: Steps) -> str:
    """Takes a step at each turn of the event loop, and notes how long the loop was away between turns."""
    loop, timer, turns, ended = QEventLoop(), QTimer(), [time.perf_counter()], object()

    def turn() -> None:
        turns.append(time.perf_counter())
        if next(steps, ended) is ended:
            loop.quit()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(turn)
    timer.start(2)
    loop.exec_()
    timer.stop()
    gaps = sorted(1000 * (after - before) for before, after in pairwise(turns))
    return f"{turns[-1] - turns[0]:.2f} | {gaps[len(gaps) // 2]:.0f} | {gaps[-1]:.0f}"


def until_idle() -> Steps:
    quiet = 0
    while quiet < 3:
        quiet = 0 if tasks.running else quiet + 1
        yield None


def scrolling(view: QAbstractItemView) -> Steps:
    bar = view.verticalScrollBar()
    for step in range(1, 201):
        bar.setValue(bar.maximum() * step // 200)
        yield None


def typing(search: Callable[[str], object]) -> Steps:
    for length in (*range(1, len(TYPED) + 1), 0):
        yield search(TYPED[:length])
    yield None


def editor(root: Path) -> dict[str, Steps]:
    window = tool_window.show("wolfskin")
    assert isinstance(window, WolfskinWindow)

    def loading() -> Steps:
        tannery.open_project(root)
        while not window.database.is_read:
            yield None
        yield None

    return {
        "load": loading(),
        "draw the visible thumbnails": until_idle(),
        "scroll from end to end": scrolling(window.browser.rows),
        "type a search": typing(window.browser.search.setText),
        "look for changed files": after(window.read_again),
    }


def plain_list(size: int) -> dict[str, Steps]:
    """Names only, and from memory."""
    view, names = QListWidget(), [f"Item{number}" for number in range(size)]
    view.setUniformItemSizes(True)
    view.resize(theme.lines(19), theme.lines(42))
    view.show()

    def search(text: str) -> None:
        view.clear()
        view.addItems([name for name in names if text in name.lower()])

    return {
        "load": after(lambda: search("")),
        "scroll from end to end": scrolling(view),
        "type a search": typing(search),
    }


def after(start: Callable[[], object]) -> Steps:
    start()
    yield from until_idle()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    print("| Items | View | Work | Seconds | Usual turn, ms | Longest stall, ms |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TANNERY_PREFERENCES"] = str(Path(folder, "ui.json"))
        tool_window.show("wolfskin")
        measure(until_idle())
        for size in SIZES:
            write_project(root := Path(folder, str(size)).resolve(), size)
            for work, steps in editor(root).items():
                print(f"| {size:,} | Tannery | {work} | {measure(steps)} |")
            for work, steps in plain_list(size).items():
                print(f"| {size:,} | QListWidget | {work} | {measure(steps)} |")


if __name__ == "__main__":
    main()
