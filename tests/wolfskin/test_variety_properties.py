"""Randomising on seeded small configs with any rules at all, judged by the solver and by brute force."""

import itertools
import random
from pathlib import Path

import pytest

from tannery.errors import TanneryError
from tannery.wolfskin.dna import dna_item
from tannery.wolfskin.rules import best, with_defaults
from tannery.wolfskin.solver import solve
from tannery.wolfskin.variety import Stock, breed, roll, switch
from wolfskin_files import CONFIG, Studio, version

SLOTS = """<FolderSlot slot="Human"><EnumSlot slot="Size" values="S L"/><ItemSlot slot="A"/>
  <FolderSlot slot="Outer"><BoolSlot slot="Flag"/><ItemSlot slot="B"/>
    <FolderSlot slot="Inner"><ItemSlot slot="C"/></FolderSlot></FolderSlot></FolderSlot>"""
ATTRIBUTES = """<Attributes><Attribute name="Era" tags="Old New"/><Chance slot="A" empty="30%"/>
  <Chance slot="Outer" empty="60%"/><Chance slot="Inner" empty="60%"/></Attributes>"""


def random_rule(rng):
    slot, tag = rng.choice("ABC"), rng.choice("XY")
    reject = f'rejectSlot="{rng.choice("ABC")}" rejectTag="{rng.choice("XY")}"'
    any_slot = rng.choice([*"ABC", "Outer", "Inner"])
    return rng.choice(
        [
            f'<Bonus slot="{slot}" tag="{tag}" points="1"/>',
            *[f'<IfTagReject slot="{slot}" tag="{tag}" {reject}/>'] * 2,
            f'<IfTrueReject slot="Flag" {reject}/>',
            f'<IfEmptyReject slot="{any_slot}" {reject}/>',
            f'<IfNotEmptyReject slot="{any_slot}" {reject}/>',
        ]
    )


def random_stock(root, rng):
    studio = Studio(root)
    rules = [random_rule(rng) for _ in range(rng.randint(2, 7))]
    rules.insert(rng.randint(0, 2), '<RequireTagFromEnum slot="Size"/>')
    path = studio.config(*rules, slots=SLOTS)
    path.write_text(path.read_text("utf-8").replace("<Hints>", ATTRIBUTES + "<Hints>"), "utf-8")

    def tags():
        choices = (["S", "L", "S L", "S L"], ["X", "Y", "X Y", ""], ["Old", "New", ""])
        return " ".join(map(rng.choice, choices))

    items = {
        slot: [
            studio.item(f"{slot}{n}", slot, *(version("M", tags()) for _ in range(rng.randint(1, 2))))
            for n in range(2)
        ]
        for slot in "ABC"
    }
    inner = studio.folder("Inner0", "Inner", C=rng.choice(items["C"]))
    settings = {"Flag": "true", "B": rng.choice(items["B"]), "Inner": inner, "C": rng.choice(items["C"])}
    studio.folder("Outer0", "Outer", **dict(rng.sample(list(settings.items()), 2)))
    return Stock(studio.library, CONFIG)


class Solved:
    """What the solver makes of genes. Raises for a tie."""

    def __init__(self, stock, genes):
        self.dna = dna_item(stock.config, genes, Path("Dna.item.wsk"))
        trace = solve(stock.config, self.dna, stock.fetch, Path()).trace
        self.values = with_defaults(stock.config, trace.outfit.values)
        self.hidden = {slot for slot, candidates in trace.candidates.items() if not best(candidates)}
        self.genes = genes


def every_solvable(stock):
    options = {"Size": ["S", "L"], "Flag": [False, True]}
    for slot in ("A", "B", "C", "Outer", "Inner"):
        options[slot] = [None, *(item.path for item in stock.catalog.items[slot])]
    for chosen in itertools.product(*options.values()):
        try:
            yield Solved(stock, {s: v for s, v in zip(options, chosen, strict=True) if v is not None})
        except TanneryError:
            continue


@pytest.fixture(scope="module", params=range(20))
def world(request, tmp_path_factory):
    stock = random_stock(tmp_path_factory.mktemp("variety"), random.Random(request.param))
    return stock, list(every_solvable(stock)), random.Random(request.param)


def test_rolls_and_children_solve_and_all_their_items_show(world):
    stock, solvable, rng = world
    for seed in range(6):
        parents = [rng.choice(solvable).dna for _ in range(2)]
        for outcome in (roll(stock, seed), breed(stock, *parents, seed)):
            solved = Solved(stock, outcome.genes)
            assert not solved.hidden
            for slot in "ABC":
                assert outcome.slots[slot].value == getattr(solved.values.get(slot), "path", None)


def test_a_locked_item_shows_whenever_any_dna_lets_it(world):
    stock, solvable, _rng = world
    for slot in "ABC":
        for item in stock.catalog.items[slot]:
            dna = dna_item(stock.config, {slot: item.path}, Path("Dna.item.wsk"))
            possible = [s.hidden for s in solvable if s.values.get(slot) is item and s.hidden <= {slot}]
            if not possible:
                with pytest.raises(TanneryError, match="there is no way"):
                    roll(stock, 0, dna=dna, locked=[slot])
                continue
            solved = Solved(stock, roll(stock, 0, dna=dna, locked=[slot]).genes)
            assert solved.values[slot] is item
            assert solved.hidden == min(possible, key=len)


def test_locks_keep_what_was_seen(world):
    stock, solvable, rng = world
    for seed, before in enumerate(rng.choices([s for s in solvable if not s.hidden], k=6)):
        locked = rng.sample(["Size", "Flag", "A", "B", "C"], 2)
        after = Solved(stock, roll(stock, seed, dna=before.dna, locked=locked).genes)
        assert [after.values.get(slot) for slot in locked] == [before.values.get(slot) for slot in locked]
        assert [after.genes.get(slot) for slot in locked] == [before.genes.get(slot) for slot in locked]


def test_switching_hides_nothing_new_and_changes_no_more_than_it_has_to(world):
    stock, solvable, rng = world
    by_genes = {frozenset(solved.genes.items()): solved for solved in solvable}
    for before in rng.choices(solvable, k=8):
        size = "S" if before.genes["Size"] == "L" else "L"
        after = Solved(stock, switch(stock, before.dna, {"Size": size}).genes)
        assert (after.values["Size"], after.values["Flag"]) == (size, before.values["Flag"])
        assert after.hidden <= before.hidden
        assert after.values.keys() <= before.values.keys()
        plain = by_genes.get(frozenset({**before.genes, "Size": size}.items()))
        if plain and plain.hidden <= before.hidden:
            assert [after.values.get(slot) for slot in "ABC"] == [plain.values.get(slot) for slot in "ABC"]
