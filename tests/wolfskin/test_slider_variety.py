"""Sliders and archetypes in generators, randomising, switching and breeding."""

from statistics import mean, pstdev

import pytest

from slider_files import FACES, body, configure, numbers
from tannery.errors import TanneryError
from tannery.wolfskin import ItemDocument, Range
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.drawing import Drawing
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.listing import extend_list
from tannery.wolfskin.variety.breeding import breed
from tannery.wolfskin.variety.rolling import roll
from tannery.wolfskin.variety.stock import Stock
from tannery.wolfskin.variety.switching import switch
from wolfskin_files import CONFIG, version

GENDERS = '<Choice slot="Gender" value="Male"/><Choice slot="Gender" value="Female"/>'


@pytest.fixture(autouse=True)
def config(studio):
    body(studio)
    return configure(studio)


def generator(studio, *elements):
    text = f'<WolfskinGenerator version="1" config="{CONFIG}">{"".join(elements)}</WolfskinGenerator>'
    return studio.write("Crowd.generator.wsk", text)


def drawn(studio, count, *elements):
    found = read_generator(studio.library, generator(studio, *elements))
    drawing = Drawing(found, 1, studio.library.snapshot().item, studio.root)
    return [drawing.draw() for _ in range(count)]


def stock_of(studio):
    return Stock(studio.library, CONFIG)


def after(studio, outcome, dna):
    document = ItemDocument.open(studio.library, dna)
    outcome.apply(document)
    return numbers(document.solve())


def test_a_bell_has_its_mean_and_spread_and_an_even_range_reaches_its_ends():
    dice = Dice(1)
    bell, even = ([one.draw(dice) for _ in range(800)] for one in (Range(150, 200, 170, 5), Range(-1, 1)))
    assert (mean(bell), pstdev(bell)) == pytest.approx((170, 5), abs=0.5)
    assert (min(even), max(even), pstdev(even)) == pytest.approx((-1, 1, 3**-0.5), abs=0.03)
    assert Range(0, 1, 0.3, 1e-9).draw(dice) == 0.3


def test_a_seed_keeps_its_meaning(studio):
    elements = '<Range slot="Weight"/><Range slot="Height" mean="180"/><Blend slot="Face" count="2"/>'
    assert drawn(studio, 1, elements) == [{"Weight": -0.388, "Height": 168.75, "Long": 0.546, "Round": 0.454}]


def test_sliders_leave_the_choices_of_a_seed_alone(studio):
    hats = [f'<Choice slot="Hat" item="{studio.simple(f"H{n}", "Hat").name}"/>' for n in range(5)]
    plain, shaped = (drawn(studio, 10, GENDERS, *hats, extra) for extra in ("", '<Range slot="Weight"/>'))
    assert [{slot: one[slot] for slot in ("Gender", "Hat")} for one in shaped] == plain


def test_ranges_go_by_enums_and_by_the_tags_of_what_is_worn(studio):
    studio.item("Helm", "Hat", version("Helm", "Male Female Soldier"))
    crowd = drawn(
        studio,
        40,
        GENDERS + '<Choice slot="Hat" item="Helm.item.wsk"/><Empty slot="Hat"/>',
        '<Range slot="Height" max="160"/><Range slot="Height" min="180" tags="Male"/>',
        '<Range slot="Weight" min="0.5" tags="Soldier"/>',
        '<Range slot="Round" min="0.1"/><Range slot="Long" min="0.1" tags="Male"/>',
    )
    for one in crowd:
        assert one["Height"] >= 180 if one["Gender"] == "Male" else one["Height"] <= 160
        assert one["Weight"] >= 0.5 if "Hat" in one else "Weight" not in one
        assert ("Long" in one) == (one["Gender"] == "Male")
        assert one["Round"] + one.get("Long", 0) == pytest.approx(1, abs=0.002)


def test_one_outfit_makes_a_crowd_that_a_second_run_does_not_repeat(studio):
    path = generator(studio, '<Range slot="Weight"/><Blend slot="Face" count="2"/>')
    first, second = (extend_list(studio.library, path, 6) for _ in range(2))
    assert (second.summary, second.shortfall) == ("6 (1 possible before sliders)", None)
    shapes = [numbers(studio.library.solve(dna)) for dna in first.added + second.added]
    assert len({tuple(shape.values()) for shape in shapes}) == 12
    assert all(sum(shape[name] > 0 for name in FACES) == 2 for shape in shapes)


@pytest.mark.parametrize(
    ("elements", "count"),
    [
        (GENDERS, 2),
        (GENDERS + '<Range slot="Weight" min="1"/>', 2),
        ('<Blend slot="Face" count="1"/>', 3),
        ('<Range slot="Weight"/><Choice slot="Build" item="Heavy.item.wsk"/>', 1),
    ],
)
def test_a_generator_with_few_shapes_runs_out(studio, elements, count):
    studio.folder("Heavy", "Build", Weight=1)
    done = extend_list(studio.library, generator(studio, elements), 5)
    assert len(done.added) == count
    assert "every other is in the list" in done.shortfall.cause


def test_rolls_follow_ranges_and_attributes(studio):
    configure(
        studio,
        '<Attribute name="Age" tags="Young Old"/>',
        '<Range slot="Weight" min="0.5" tags="Old"/><Range slot="Weight" max="0"/>',
    )
    stock = stock_of(studio)
    outcomes = [roll(stock, seed) for seed in range(25)]
    for one in outcomes:
        assert one.genes["Weight"] >= 0.5 if one.attributes["Age"] == "Old" else one.genes["Weight"] <= 0
        assert 1 <= len(one.genes.keys() & set(FACES)) <= 2
    assert len({one.genes["Height"] for one in outcomes}) > 20
    assert roll(stock, 3).genes == outcomes[3].genes
    fixed = roll(stock, 3, fixed={"Height": "199", "Long": 1})
    assert (fixed.genes["Height"], fixed.genes.keys() & set(FACES)) == (199, {"Long"})
    assert "199" in fixed.describe()
    with pytest.raises(TanneryError, match="from 150 to 200"):
        roll(stock, fixed={"Height": 3})


@pytest.mark.parametrize("face", [{}, {"Round": 0.3, "Plain": 1}, {"Plain": 0}, {"Face": "Moon"}])
def test_locks_and_switches_keep_what_is_seen(studio, face):
    configure(studio, '<Chance slot="Build" empty="20%"/><Chance slot="Face" empty="20%"/>')
    studio.folder("Heavy", "Build", Weight=1)
    moon = studio.folder("Moon", "Face", Round=1)
    dna = studio.dna(Weight=-0.4, **({"Face": moon, "Long": 1} if "Face" in face else face))
    stock, item = stock_of(studio), studio.library.item(dna)
    before = numbers(studio.library.solve(dna))
    for seed in range(4):
        rolled = after(studio, roll(stock, seed, dna=item, locked=["Weight", "Long"]), dna)
        assert rolled["Height"] != before["Height"]
        assert rolled | {"Height": 170} == before
    switched = switch(stock, item, {"Gender": "Female"})
    assert switched.genes == {one.slot: one.value for one in item.settings} | {"Gender": "Female"}


def test_children_lie_between_their_parents(studio):
    configure(studio, '<Inherit slot="Look"/>')
    mother = studio.folder("M", "Human", Height=160, Face=studio.folder("Moon", "Face", Round=1))
    father = studio.folder("F", "Human", Height=180, Long=0.2)
    stock, parents = stock_of(studio), [studio.library.item(one) for one in (mother, father)]
    children = [breed(stock, *parents, seed).genes for seed in range(60)]
    heights = [child["Height"] for child in children]
    assert 155 <= min(heights) < 163 < 177 < max(heights) <= 185
    assert any(not 160 <= height <= 180 for height in heights)
    for child in children:
        assert (child["Weight"], "Plain" in child, "Face" in child) == (0, False, False)
        assert 0.2 < child["Round"] < 0.8
        assert child["Round"] + child["Long"] == pytest.approx(1, abs=0.002)


def test_a_mutation_rolls_a_slider_and_leaves_the_rest_inherited(studio):
    configure(studio, '<Inherit slot="Weight" mutation="100%"/>')
    stock, parent = stock_of(studio), studio.library.item(studio.dna(Body=body(studio)))
    slots = breed(stock, parent, parent, 1, fixed={"Round": 1}).slots
    origins = [slots[name].origin for name in ("Weight", "Height", "Body", "Round")]
    assert (origins, slots["Weight"].value != 0) == (["mutated", "blended", "inherited", "fixed"], True)
