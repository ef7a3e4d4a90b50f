"""How long rolling, switching and breeding take among many items.

python benchmarks/randomising.py [ITEMS]
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tannery.project.project import Project
from tannery.wolfskin import Library
from tannery.wolfskin.dna import dna_item
from tannery.wolfskin.variety import Stock, breed, roll, switch

CONFIG = "Big.config.wsk"
SLOTS = [f"Slot{number}" for number in range(20)]
GROUPS = {"Occasion": 4, "Style": 8, "Colors": 6}
RUNS = 40


def write_project(root: Path, count: int) -> None:
    """Each slot can reject versions in the next, and the last in the first. One item in 20 can tie."""
    rng = random.Random(0)
    slots = "".join(f'<ItemSlot slot="{slot}"/>' for slot in SLOTS)
    rules = "".join(
        f'<Bonus slot="{slot}" tag="Bulky" points="1"/>'
        f'<IfTagReject slot="{SLOTS[index - 1]}" tag="Bulky" rejectSlot="{slot}" rejectTag="Bulky"/>'
        for index, slot in enumerate(SLOTS)
    )
    attributes = "".join(
        f'<Attribute name="{name}" tags="{" ".join(f"{name}{n}" for n in range(size))}"/>'
        for name, size in GROUPS.items()
    )
    (root / CONFIG).write_text(
        '<WolfskinConfig version="1"><Slots><FolderSlot slot="Top">'
        '<EnumSlot slot="Size" values="Small Large"/>'
        f'{slots}</FolderSlot></Slots><Rules><RequireTagFromEnum slot="Size"/>{rules}</Rules>'
        f"<Attributes>{attributes}</Attributes></WolfskinConfig>"
    )
    (root / "Mesh.gamex.glb").touch()
    for number in range(count):
        tags = [f"{name}{rng.randrange(size)}" for name, size in GROUPS.items()]
        tags.append(rng.choice(["Small", "Large", "Small Large"]))
        kinds = ["", "Twin"] if rng.random() < 0.05 else rng.choice([[""], ["Bulky"], ["", "Bulky"]])
        versions = "".join(f'<Version mesh="Mesh.gamex.glb" tags="{" ".join(tags)} {k}"/>' for k in kinds)
        head = f'<WolfskinItem version="1" config="{CONFIG}" slot="{SLOTS[number % len(SLOTS)]}">'
        (root / f"Item{number}.item.wsk").write_text(f"{head}{versions}</WolfskinItem>")


def report(label: str, work: Callable[[int], object], runs: int = RUNS) -> None:
    times = []
    for run in range(runs):
        start = time.process_time()
        work(run)
        times.append(1000 * (time.process_time() - start))
    print(f"{label:24} median {statistics.median(times):7.1f} ms, slowest {max(times):7.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="?", default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        write_project(root, parser.parse_args().items)
        library = Library(Project(root))
        report("read the items", lambda _run: Stock(library, CONFIG), runs=1)
        stock = Stock(library, CONFIG)
        report("roll", lambda seed: roll(stock, seed))
        genes = [roll(stock, seed, fixed={"Size": "Small"}).genes for seed in range(RUNS)]
        dnas = [dna_item(stock.config, own, root / "Dna.item.wsk") for own in genes]
        report("roll, half locked", lambda seed: roll(stock, seed, dna=dnas[seed - 1], locked=SLOTS[::2]))
        report("switch", lambda run: switch(stock, dnas[run], {"Size": "Large"}))
        report("breed", lambda seed: breed(stock, dnas[seed], dnas[seed - 1], seed))


if __name__ == "__main__":
    main()
