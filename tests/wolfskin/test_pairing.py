"""Regions, layers and chains: the solve, its explanation, its files and their editing."""

import random
from itertools import pairwise

import pytest

from tannery.errors import TanneryError
from tannery.wolfskin import Faces, ItemDocument
from wolfskin_files import CONFIG, UNISEX, line_of, version

LEG = """<Region name="Knee" joints="calf_*" above="0.4"/>
<Region name="Calf"/>
<Region name="Ankle" group="Cuff"/>
<Region name="Crown"/>
<Chain regions="Knee Calf Ankle"/>"""


def with_regions(studio, regions=LEG):
    text = studio.config().read_text()
    return studio.write(CONFIG, text.replace("  <Hints>", f"<Regions>\n{regions}\n</Regions>\n<Hints>"))


def worn(studio, slot, **layers):
    subparts = (f'\n<Subpart region="{region}" layer="{layer}"/>' for region, layer in layers.items())
    return studio.item(slot, slot, version(slot, UNISEX, *subparts))


def hidden(studio, **outfit):
    items = {slot: worn(studio, slot, **layers) for slot, layers in outfit.items()}
    return studio.solve(**items).to_json().get("hidden", {})


@pytest.fixture
def legs(studio):
    with_regions(studio)
    return studio


def test_the_highest_layer_wins_and_a_tie_keeps_both(legs):
    assert hidden(legs, Hair={"Crown": 1}, Hat={"Crown": 2}) == {"Hair": ["Crown"]}
    assert hidden(legs, Hair={"Crown": 2}, Hat={"Crown": 2}, Top={"Crown": -1}) == {"Top": ["Crown"]}
    assert hidden(legs, Hair={"Crown": 1}) == {}


def test_trousers_that_lose_the_knee_lose_what_hangs_from_it_and_take_nothing_from_the_boot(legs):
    trousers, boots = {"Knee": 1, "Calf": 3, "Ankle": 3}, {"Knee": 2, "Calf": 2}
    assert hidden(legs, Pants=trousers, Top=boots) == {"Pants": ["Knee", "Calf", "Ankle"]}
    assert hidden(legs, Pants=trousers, Top={"Calf": 4}) == {"Pants": ["Calf", "Ankle"]}


def test_only_the_chosen_version_competes(legs):
    thick = version("Tall", "Male", '<Subpart region="Crown" layer="2"/>')
    hat, hair = legs.item("Hat", "Hat", thick, version("Flat", "Female")), worn(legs, "Hair", Crown=1)
    text = (legs.root / CONFIG).read_text()
    legs.write(CONFIG, text.replace("<Rules>", '<Rules><RequireTagFromEnum slot="Gender"/>'))
    found = [legs.solve(Gender=gender, Hat=hat, Hair=hair).meshes["Hair"] for gender in ("Male", "Female")]
    assert [len(mesh.hidden) for mesh in found] == [1, 0]


def naive(chains, outfit):
    """The rule as the manual states it, in no particular order."""
    links = {link for chain in chains for link in pairwise(chain)}

    def earlier(region):
        return {name for first, second in links if second == region for name in (first, *earlier(first))}

    def is_cut_off(slot, region):
        return any(other in outfit[slot] and is_hidden(slot, other) for other in earlier(region))

    def is_hidden(slot, region):
        return is_cut_off(slot, region) or any(
            region in own and own[region] > outfit[slot][region] and not is_cut_off(rival, region)
            for rival, own in outfit.items()
        )

    lost = {slot: [region for region in own if is_hidden(slot, region)] for slot, own in outfit.items()}
    return {slot: regions for slot, regions in lost.items() if regions}


def test_random_regions_pair_as_the_rule_says(studio):
    seen = set()
    for seed in range(150):
        dice = random.Random(seed)
        names = dice.sample("ABCDEF", 6)
        chains = [sorted(dice.sample(names, dice.randint(2, 4)), key=names.index) for _ in range(seed % 4)]
        lines = [f'<Region name="{name}"/>' for name in names]
        lines += [f'<Chain regions="{" ".join(chain)}"/>' for chain in chains]
        with_regions(studio, "\n".join(dice.sample(lines, len(lines))))
        outfit = {
            slot: {name: dice.randint(-1, 2) for name in dice.sample(names, dice.randint(0, 6))}
            for slot in dice.sample(["Hair", "Hat", "Top", "Pants"], dice.randint(1, 4))
        }
        solution = studio.solve(**{slot: worn(studio, slot, **layers) for slot, layers in outfit.items()})
        assert solution.to_json().get("hidden", {}) == naive(chains, outfit), seed
        slots = solution.to_json(explain=True)["explain"]["slots"].values()
        seen |= {subpart["status"] for slot in slots for subpart in slot.get("subparts", ())}
    assert seen == {"shown", "covered", "cut_off"}


def test_the_explanation_names_who_won_and_where_the_ripple_began(legs):
    pants, boots = worn(legs, "Pants", Knee=1, Ankle=3), worn(legs, "Top", Knee=2, Crown=1)
    text = legs.solve(Pants=pants, Top=boots, Hat=worn(legs, "Hat", Crown=1)).explain()
    assert "  region Knee, layer 1: hidden by Top (layer 2)\n" in text
    assert "  region Ankle, layer 3: hidden, since it follows Knee, which is lost to Top (layer 2)\n" in text
    assert "  region Knee, layer 2: shows\n  region Crown, layer 1: shows, tied with Hat (layer 1)\n" in text


def test_solved_meshes_differ_exactly_when_a_build_would(studio):
    def solved(regions, layer):
        with_regions(studio, regions)
        return studio.solve(Pants=worn(studio, "Pants", Knee=1), Top=worn(studio, "Top", Knee=layer)).meshes

    first = solved(LEG, 2)
    assert first["Pants"].hidden[0].faces == Faces(joints=("calf_*",), above=0.4)
    assert solved(f"\n\n{LEG}", 7) == first
    assert solved(LEG.replace("0.4", "0.45"), 2) != first
    assert solved(LEG, 1) != first


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ('<Region name="Knee"/>', "second region named 'Knee'"),
        ('<Region name="Left arm"/>', "not one word"),
        ('<Chain regions="Knee Clf"/>', "Did you mean 'Calf'"),
        ('<Chain regions="Ankle Knee"/>', "circle"),
        ('<Chain regions="Crown Crown"/>', "circle"),
        ('<Region name="Hip" above="0,9"/>', "not a height"),
        ('<Region name="Hip" above="nan"/>', "not a height"),
        ('<Region name="Hip" above="1" below="0.5"/>', "Swap"),
        ('<Region name="Hip" colorSet="Marks"/>', "go together"),
        ('<Region name="Hip" colorSet="Marks" color="teal"/>', "red, green"),
        ('<Region name="Hip" joint="pelvis"/>', "Did you mean 'joints'"),
        ("".join(f'<Region name="R{n}"/>' for n in range(300)), "more than 256"),
    ],
    ids=lambda text: text[:40],
)
def test_a_broken_region_is_one_error_on_its_line_and_stops_the_solve(studio, element, words):
    config = with_regions(studio, f"{LEG}\n{element}<!-- here -->")
    [problem] = studio.library.check(config)
    assert problem.error.place == line_of(config, "here") and words in str(problem.error)
    with pytest.raises(TanneryError):
        studio.solve()


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ('<Subpart region="Kne" layer="1"/>', "Did you mean 'Knee'"),
        ('<Subpart region="Knee"/>', "needs a value for 'layer'"),
        ('<Subpart region="Knee" layer="1.5"/>', "not a layer"),
        ('<Subpart region="Calf" layer="2" group="Strap"/>', "two layers"),
    ],
)
def test_a_broken_subpart_is_one_error_and_stops_a_solve_that_shows_it(legs, element, words):
    item = legs.item("P", "Pants", version("P", UNISEX, '<Subpart region="Calf" layer="1"/>\n', element))
    [problem] = legs.library.check(item)
    assert problem.error.place == 3 and words in str(problem.error)
    with pytest.raises(TanneryError, match=words):
        legs.solve(Pants=item)


def test_a_document_edits_subparts_and_refuses_bad_ones(legs):
    document = ItemDocument.open(legs.library, legs.simple("Jeans", "Pants"))
    seam = Faces(material='Denim "&" ü', above=0.00001, below=1)
    assert [document.add_subpart(0, "Knee", 1), document.add_subpart(0, "Knee", 1, seam)] == [0, 1]
    document.add_subpart(0, "Calf", 1, Faces(group="Leg"))
    document.set_subpart(0, 1, layer=4)
    document.set_subpart(0, 2, region="Ankle", faces=Faces())
    document.remove_subpart(0, 0)
    before = document.text
    for edit in (
        lambda: document.add_subpart(0, "Nose", 1),
        lambda: document.add_subpart(0, "Knee", 1),
        lambda: document.set_subpart(0, 0, faces=Faces(color="red")),
        lambda: document.remove_subpart(0, 2),
    ):
        with pytest.raises(TanneryError):
            edit()
        assert document.text == before
    document.save()
    found = legs.library.item(document.path).versions[0].subparts
    wanted = [("Knee", 4, seam), ("Ankle", 1, Faces(group="Cuff"))]
    assert [(subpart.region, subpart.layer, subpart.faces) for subpart in found] == wanted
