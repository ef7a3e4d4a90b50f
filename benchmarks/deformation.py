"""The size and accuracy of the wardrobe's maps, and the time that fitting its garments takes."""

from __future__ import annotations

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tannery import gamex
from tannery.assets.ingest import Ingest
from tannery.character.deformation.bake_files import Bakery
from tannery.character.deformation.fitting import Body
from tannery.project.project import create_project
from tannery.wolfskin.sliders import DeformationMap


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def main(scene: Path, root: Path) -> None:
    Ingest(create_project(root).root / "characters").add(scene)
    files = {gamex.asset_name(path): path for path in (root / "characters").glob("*/*.glb")}
    files.pop("RobeCage")
    skin = files.pop("Body_MF")
    bakery = Bakery(skin, 1024)
    maps = bakery.write(bakery.shapes(), root / "maps", several=True)
    for made in maps:
        errors = f"{made.error * 1000:.2f} mm at the 99th percentile, {made.worst_error * 1000:.2f} at worst"
        print(f"{made.shape}: {made.bytes / 1000:.0f} kB, {errors}")
    body, effects = Body([gamex.read(skin).asset]), [DeformationMap(made.path) for made in maps[:2]]
    for effect in effects:
        print(f"Loading {effect.path.name}: {milliseconds(partial(body.change, effect)):.0f} ms")
    fits = [body.fit(gamex.read(path).asset) for path in files.values()]
    for title, effect in zip(
        ("Fit and first map", "Another map", "Cached"), [*effects, effects[0]], strict=True
    ):
        times = [milliseconds(partial(fit.offsets, effect)) for fit in fits]
        print(f"{title}: {statistics.median(times):.2f} ms a garment, {max(times):.2f} at most")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder).resolve())
