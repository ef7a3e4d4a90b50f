"""Draws are judged by brute force where the space is small, and by their own promises where it is not."""

import functools
import itertools
import random
from collections import Counter

import pytest

from generator_files import choice, generator_text
from tannery import TanneryError
from tannery.wolfskin import drawing, solver
from tannery.wolfskin.dna import dna_item, genes_of
from tannery.wolfskin.drawing import Drawing
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.priority import flatten
from tannery.wolfskin.rules import with_defaults
from wolfskin_files import version

NESTED = """<FolderSlot slot="Human"><EnumSlot slot="Gender" values="Male Female"/><ItemSlot slot="Hair"/>
  <FolderSlot slot="Role"><BoolSlot slot="Bare"/>
    <FolderSlot slot="Suit"><ItemSlot slot="Top"/><ItemSlot slot="Hat"/></FolderSlot>
  </FolderSlot></FolderSlot>"""
MESH_SLOTS = ("Hair", "Top", "Hat")


def start(studio, choices, seed=0):
    generator = read_generator(studio.library, "Crowd.generator.wsk", generator_text(*choices))
    return generator, Drawing(generator, seed, studio.library.snapshot().item, studio.root)


def random_choices(studio, dice):
    def rule():
        source, target = dice.choice(MESH_SLOTS), dice.choice(MESH_SLOTS)
        rejects = f'rejectSlot="{target}" rejectTag="{dice.choice("XY")}"/>'
        return dice.choice(
            [
                '<RequireTagFromEnum slot="Gender"/>',
                f'<Bonus slot="{target}" tag="{dice.choice("XY")}" points="1"/>',
                f'<IfTagReject slot="{source}" tag="{dice.choice("XY")}" {rejects}',
                f'<IfTrueReject slot="Bare" {rejects}',
                f'<If{dice.choice(["", "Not"])}EmptyReject slot="{dice.choice([source, "Suit"])}" {rejects}',
            ]
        )

    def some(options, least=1):
        return dice.sample(options, dice.randint(least, len(options)))

    studio.config(*(rule() for _ in range(dice.randint(0, 6))), slots=NESTED)
    pool = {"Gender": ["Male", "Female"], "Bare": ["true", "false"]}
    for slot in MESH_SLOTS:
        pool[slot] = [
            studio.item(
                f"{slot}{number}",
                slot,
                *(
                    version("M", " ".join(some(["Male", "Female", "X", "Y"])))
                    for _ in range(dice.randint(1, 2))
                ),
            )
            for number in range(2)
        ]
    for slot, below in (("Suit", ["Top", "Hat"]), ("Role", ["Bare", "Suit", "Top"])):
        pool[slot] = [
            studio.folder(
                f"{slot}{number}", slot, **{name: dice.choice(pool[name]) for name in some(below, 0)}
            )
            for number in range(2)
        ]
    return [
        choice(slot, value, dice.choice([1, 2, 0.000001, 999999999]))
        for slot in some(list(pool), 5)
        for value in some(pool[slot] + [None] * (slot not in ("Gender", "Bare")))
    ]


@pytest.mark.parametrize("seed", range(60))
def test_drawing_to_the_end_gives_each_solvable_dna_once(studio, seed):
    dice = random.Random(seed)
    choices = random_choices(studio, dice)
    generator, first = start(studio, choices, seed)
    config, fetch = generator.config, functools.cache(studio.library.snapshot().item)

    def item(genes):
        return dna_item(config, genes, studio.root / "Dna.item.wsk")

    def outcome(genes):
        values = with_defaults(config, flatten(config, item(genes), fetch).values)
        return frozenset(genes_of(values).items())

    solves = {}
    for values in itertools.product(*generator.space.options.values()):
        genes = genes_of(dict(zip(generator.space.options, values, strict=True)))
        if "Role" in genes and any(setting.slot == "Suit" for setting in fetch(genes["Role"]).settings):
            genes.pop("Suit", None)
        try:
            solves[outcome(genes)] = bool(solver.solve(config, item(genes), fetch, studio.root))
        except TanneryError:
            solves[outcome(genes)] = False
    assert generator.possible == len(solves)

    earlier = list(itertools.islice(iter(first.draw, None), dice.randint(0, 6)))
    _, second = start(studio, choices, seed)
    for genes in earlier:
        second.avoid(item(genes))
    drawn = earlier + list(iter(second.draw, None))
    assert second.exhausted
    assert Counter(map(outcome, drawn)) == Counter(found for found, solved in solves.items() if solved)


def test_weights_decide_how_often_a_choice_comes_first(studio):
    hats = [studio.simple(name, "Hat") for name in "ABC"]
    choices = [choice("Hat", None, 6), *map(choice, ["Hat"] * 3, hats, [3.5, 0.5, 0])]
    generator, _ = start(studio, choices)
    fetch = functools.cache(studio.library.snapshot().item)
    counts = Counter(Drawing(generator, seed, fetch, studio.root).draw().get("Hat") for seed in range(1000))
    assert [counts[hat] for hat in (None, *hats)] == pytest.approx([600, 350, 50, 0], rel=0.1, abs=15)
    assert hats[2] not in counts


def test_a_seed_gives_these_dnas_for_ever(studio):
    tops = [studio.simple(name, "Top") for name in "ABC"]
    tied = studio.item("Tied", "Top", version("A"), version("B"))
    suit = studio.folder("S", "FullSuit", Top=tops[0])

    def drawn(scale):
        choices = [choice("Gender", "Male"), choice("Gender", "Female"), choice("FullSuit", None, 3)]
        choices += [choice("Top", top, scale * weight) for weight, top in enumerate([*tops, tied], 1)]
        _, draws = start(studio, [*choices, choice("FullSuit", suit)], seed=7)
        return " ".join(
            "".join(getattr(value, "name", value)[0] for value in genes.values())
            for genes in iter(draws.draw, None)
        )

    assert drawn(1) == drawn(0.25) == "MA MB MSB FC FST MC FA FB"


def wide(studio, *rules):
    """Thirty enums of ten values, and then three mesh slots."""
    enums = "".join(f'<EnumSlot slot="E{slot}" values="0 1 2 3 4 5 6 7 8 9"/>' for slot in range(30))
    meshes = "".join(f'<ItemSlot slot="{slot}"/>' for slot in MESH_SLOTS)
    studio.config(*rules, slots=f'<FolderSlot slot="Human">{enums}{meshes}</FolderSlot>')
    return [choice(f"E{slot}", value) for slot in range(30) for value in range(10)]


def test_a_vast_space_is_counted_and_drawn_from(studio):
    generator, draws = start(studio, wide(studio))
    assert generator.possible == 10**30
    assert len({tuple(draws.draw().values()) for _ in range(200)}) == 200


def test_a_vast_space_that_never_solves_is_known_to_be_empty(studio):
    choices = wide(studio, '<RequireTagFromEnum slot="E0"/>')
    tags = " ".join("0123456789")
    hats = [studio.item(name, "Hat", version("A", tags), version("B", tags)) for name in "AB"]
    _, draws = start(studio, [*choices, *(choice("Hat", hat) for hat in hats)])
    assert draws.draw() is None
    assert draws.exhausted
    assert "tie for the slot 'Hat'" in draws.failure.cause


def test_the_one_unlikely_way_past_a_tie_is_found(studio, monkeypatch):
    choices = wide(studio, '<IfNotEmptyReject slot="Hair" rejectSlot="Hat" rejectTag="X"/>')
    hat, hair = studio.item("Hat", "Hat", version("A", "X"), version("B", "Y")), studio.simple("Hair", "Hair")
    choices += [choice("Hat", hat), choice("Hair", None, 999999999), choice("Hair", hair, 0.000001)]
    _, draws = start(studio, choices)
    assert [draws.draw()["Hair"] for _ in range(20)] == [hair] * 20

    monkeypatch.setattr(drawing, "MAX_SETBACKS", 1)
    _, draws = start(studio, choices)
    assert draws.draw() is None
    assert not draws.exhausted
