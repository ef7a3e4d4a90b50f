"""Audits 100 wardrobe DNAs, and counts the work that they share.

Usage: python benchmarks/audit.py CHARACTERS TAKE
CHARACTERS is the folder that the wardrobe was ingested into, and TAKE a walk.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from audited_files import listed
from tannery.animation.rehearsal import playable
from tannery.character.audit.running import audit
from tannery.project.project import create_project
from wardrobe_project import Wardrobe

COUNT = 100
BUILDS = ({"Sex": 1}, {"Sex": -1}, {"Weight": 0.7}, {"Weight": -0.7})


def crowd(wardrobe: Wardrobe, builds: tuple[dict[str, float], ...]) -> Path:
    dice, dnas = random.Random(1), []
    choices = [
        sorted(name for name, path in wardrobe.meshes.items() if path.parent.name == folder)
        for folder in ("Hair", "Top", "Bottom", "Feet")
    ]
    for number in range(COUNT):
        worn = [dice.choice(names) for names in choices] + ["Fedora_MF"] * (dice.random() < 1 / 3)
        dnas.append(wardrobe.dna(*worn, name=f"Person{number}", **builds[number % len(builds)]))
    return listed(wardrobe.root, dnas)


def main(characters: str, take: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wardrobe = Wardrobe(Path(characters), create_project(Path(scratch, "project").resolve()).root)
        walk = playable(Path(take).resolve(), lambda: wardrobe.meshes["Body_MF"])
        for title, builds in (("One body", ({},)), ("Four bodies", BUILDS)):
            os.environ["TANNERY_CACHE"] = str(Path(scratch, title))
            path, start = crowd(wardrobe, builds), time.process_time()
            done = audit(wardrobe.library, path, [walk])
            seconds = time.process_time() - start
            print(f"{title}: {seconds:.0f} s, {len(done.findings)} findings, {done.work}")


if __name__ == "__main__":
    main(*sys.argv[1:])
