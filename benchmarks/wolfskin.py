"""Loading, solving, proving, drawing and randomising in a Wolfskin project of 1,000 and of 10,000 items.

python benchmarks/wolfskin.py
"""

from __future__ import annotations

import contextlib
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tannery.project.project import Project
from tannery.wolfskin import Library, TieError, solver
from tannery.wolfskin.catalog import Catalog
from tannery.wolfskin.dna import dna_item, genes_of, space_of
from tannery.wolfskin.drawing import Drawing
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.proving.prover import findings
from tannery.wolfskin.variety import Stock, breed, roll, switch

SIZES = (1_000, 10_000)
CONFIG = "Human.config.wsk"
SLOTS = [f"Part{number}" for number in range(19)]
IN_SUITS = SLOTS[:4]
GENDERS = ("Male", "Female")
STYLES = ("Punk", "Formal", "Sporty", "Rustic", "Regal", "Military")


@dataclass(frozen=True)
class Wardrobe:
    """Each slot has `tags` of its own, which `rules` tie to those of other slots at random."""

    name: str
    tags: int
    rules: int
    tie_share: float  # of the items


WARDROBES = (Wardrobe("sound", 3, 60, 0), Wardrobe("tangled", 8, 400, 0.01))


def config_text(wardrobe: Wardrobe, dice: random.Random) -> str:
    def slots(names: list[str]) -> str:
        return "".join(f'<ItemSlot slot="{name}"/>' for name in names)

    def tag() -> str:
        return f"Kind{dice.randrange(wardrobe.tags)}"

    rules = ['<RequireTagFromEnum slot="Gender"/>']
    rules += [
        f'<Bonus slot="{slot}" tag="Kind{number}" points="{2**number}"/>'
        for slot in SLOTS
        for number in range(wardrobe.tags)
    ]
    for _ in range(wardrobe.rules):
        source, target = dice.sample(SLOTS, 2)
        tagged = f'IfTagReject slot="{source}" tag="{tag()}"'
        others = [
            'IfTrueReject slot="Wet"',
            f'IfNotEmptyReject slot="{source}"',
            f'IfEmptyReject slot="{source}"',
        ]
        rules.append(f'<{dice.choice([tagged] * 27 + others)} rejectSlot="{target}" rejectTag="{tag()}"/>')
    return f"""<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
        <EnumSlot slot="Gender" values="Male Female"/><BoolSlot slot="Wet"/>{slots(SLOTS[len(IN_SUITS) :])}
        <FolderSlot slot="Suit">{slots(IN_SUITS)}</FolderSlot>
        </FolderSlot></Slots><Rules>{chr(10).join(rules)}</Rules>
        <Attributes><Attribute name="Style" tags="{" ".join(STYLES)}"/></Attributes></WolfskinConfig>"""


def write_project(root: Path, wardrobe: Wardrobe, size: int) -> None:
    """An item has a plain version for each gender, and up to two tagged ones that score higher."""
    dice, each = random.Random(0), size // (len(SLOTS) + 1)
    (root / CONFIG).write_text(config_text(wardrobe, dice))
    for slot in [*SLOTS, "Suit"]:
        (root / slot).mkdir()
        for number in range(each):
            if slot == "Suit":
                parts = dice.sample(IN_SUITS, dice.randint(2, 4))
                lines = [
                    f'<Set slot="{part}" item="{part}/{dice.randrange(each)}.item.wsk"/>' for part in parts
                ]
            else:
                kinds = {frozenset(dice.sample(range(wardrobe.tags), dice.randint(0, 2))) for _ in range(2)}
                variants = sorted(map(sorted, kinds | {frozenset()}))
                variants += variants[-1:] * (dice.random() < wardrobe.tie_share)
                lines = []
                for index, variant in enumerate(variants):
                    for gender in GENDERS:
                        (root / (mesh := f"{slot}/{number}_{index}_{gender}.gamex.glb")).touch()
                        tags = " ".join(
                            [gender, STYLES[number % len(STYLES)], *(f"Kind{kind}" for kind in variant)]
                        )
                        lines.append(f'<Version mesh="{mesh}" tags="{tags}"/>')
            head = f'<WolfskinItem version="1" config="{CONFIG}" slot="{slot}">'
            (root / slot / f"{number}.item.wsk").write_text("\n".join([head, *lines, "</WolfskinItem>"]))


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def solving(catalog: Catalog, root: Path, count: int) -> Callable[[], None]:
    """The solver alone, on DNAs and items that are in memory already."""
    dice, options = random.Random(1), space_of(catalog).options
    items = {item.path: item for found in catalog.items.values() for item in found}
    picks = ({slot: dice.choice(found) for slot, found in options.items()} for _ in range(count))
    dnas = [dna_item(catalog.config, genes_of(pick), root / "Dna.item.wsk") for pick in picks]

    def solve_all() -> None:
        for dna in dnas:
            with contextlib.suppress(TieError):
                solver.solve(catalog.config, dna, items.__getitem__, root)

    return solve_all


def drawing(library: Library, catalog: Catalog) -> Callable[[], object]:
    """From a generator that has up to 200 of each slot's items."""
    choices = [f'<Choice slot="Gender" value="{gender}"/>' for gender in GENDERS]
    for slot, found in catalog.items.items():
        choices += [f'<Choice slot="{slot}" item="{slot}/{item.path.name}"/>' for item in found[:200]]
    text = f'<WolfskinGenerator version="1" config="{CONFIG}">{"".join(choices)}</WolfskinGenerator>'
    generator = read_generator(library, "Crowd.generator.wsk", text)

    def draw() -> None:
        source = Drawing(generator, 0, library.snapshot().item, library.project.root)
        assert all(source.draw() for _ in range(1000))

    return draw


def randomising(library: Library, root: Path) -> dict[str, float]:
    stock, seeds = Stock(library, CONFIG), range(10)
    genes = [roll(stock, seed, fixed={"Gender": "Male"}).genes for seed in seeds]
    dnas = [dna_item(stock.config, own, root / "Dna.item.wsk") for own in genes]
    works: dict[str, Callable[[], object]] = {
        "Roll one DNA": lambda: [roll(stock, seed) for seed in seeds],
        "Switch one": lambda: [switch(stock, dna, {"Gender": "Female"}) for dna in dnas],
        "Breed one": lambda: [breed(stock, dnas[seed], dnas[seed - 1], seed) for seed in seeds],
    }
    return {name: seconds(work, repeats=1) / len(seeds) for name, work in works.items()}


def measure(root: Path, size: int) -> dict[str, float]:
    library = Library(Project(root))
    catalog = library.catalog(CONFIG)
    items = {item.path: item for found in catalog.items.values() for item in found}
    assert len(items) == size
    figures = {
        "Load every item": seconds(lambda: Library(Project(root)).catalog(CONFIG)),
        "Solve as many random DNAs": seconds(solving(catalog, root, size)),
        "Prove": seconds(lambda: findings(space_of(catalog), items.__getitem__)),
        "Draw 1,000 DNAs": seconds(drawing(library, catalog), repeats=1),
        **randomising(library, root),
    }
    edited = next(iter(catalog.items[SLOTS[-1]])).path
    edited.write_text(edited.read_text() + "\n<!-- edited -->")
    figures["Reload the one edited item"] = seconds(lambda: library.item(edited), repeats=1)
    figures["Look for changes in all items"] = seconds(lambda: library.catalog(CONFIG))
    reread = [item for found in library.catalog(CONFIG).items.values() for item in found]
    assert [item.path for item in reread if item is not items[item.path]] == [edited]
    return figures


def main() -> None:
    print(f"| Config | Work | Seconds at {SIZES[0]:,} / {SIZES[1]:,} items | Times solving | Growth |")
    print("|---" * 5 + "|")
    for wardrobe in WARDROBES:
        figures = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                write_project(Path(folder).resolve(), wardrobe, size)
                time.sleep(3)  # newer files are read again on every look
                figures.append(measure(Path(folder).resolve(), size))
        small, large = figures
        for work in small:
            ratio = large[work] / large["Solve as many random DNAs"]
            times = f"{small[work]:.4f} / {large[work]:.4f}"
            print(f"| {wardrobe.name} | {work} | {times} | {ratio:.2f}x | {large[work] / small[work]:.1f}x |")


if __name__ == "__main__":
    main()
