"""Rolling, switching and breeding, on vehicles: nothing here may depend on a config being for people."""

import json
import random
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest

from tannery.console import variety as console
from tannery.errors import TanneryError
from tannery.wolfskin import ItemDocument
from tannery.wolfskin.variety import Stock, breed, roll, switch
from wolfskin_files import Studio, line_of, values, version

CONFIG = "Car.config.wsk"
ATTRIBUTES = """<Attribute slot="Size" weights="3 1"/>
<Attribute name="Trim" tags="Plain Chrome"/>
<Attribute name="Era" tags="Old New" priority="2"/>
<Attribute name="Duty" tags="Civil Army" weights="1 0" required="true"/>
<Chance slot="Rack" empty="50%"/>
<Chance slot="Kit" empty="100%"/>
<Chance slot="Open" true="0%"/>
<Inherit slot="Paint" blend="true"/>
<Inherit slot="Roof"/>"""
BOTH = "Small Large"


class Garage(Studio):
    def __init__(self, root):
        super().__init__(root)
        self.configure(ATTRIBUTES)

    def configure(self, attributes):
        return self.write(
            CONFIG,
            f"""<WolfskinConfig version="1"><Slots><FolderSlot slot="Car">
              <EnumSlot slot="Size" values="Small Large"/><BoolSlot slot="Open"/>
              <ItemSlot slot="Roof"/><ItemSlot slot="Rack"/>
              <MaterialSlot slot="Paint"><Parameter name="Tint" type="color"/></MaterialSlot>
              <FolderSlot slot="Kit"><ItemSlot slot="Wheels"/><ItemSlot slot="Bumper"/></FolderSlot>
            </FolderSlot></Slots><Rules>
              <RequireTagFromEnum slot="Size"/>
              <IfTagReject slot="Rack" tag="Heavy" rejectSlot="Roof" rejectTag="Soft"/>
              <IfTrueReject slot="Open" rejectSlot="Roof" rejectTag="Soft"/>
            </Rules><Attributes>\n{attributes}\n</Attributes></WolfskinConfig>""",
        )

    def part(self, name, slot, *tags):
        versions = [version(f"{name}{n}", own) for n, own in enumerate(tags or [BOTH])]
        return self.item(name, slot, *versions, config=CONFIG)

    def paint(self, name, color, tags=""):
        return self.item(name, "Paint", values(tags, Tint=color), config=CONFIG)

    def kit(self, name, **settings):
        return self.folder(name, "Kit", CONFIG, **settings)

    def car(self, name="Mine", **settings):
        return self.library.item(self.folder(name, "Car", CONFIG, **settings))

    @property
    def stock(self):
        return Stock(self.library, CONFIG)

    def rolls(self, count, **options):
        stock = self.stock
        return [roll(stock, seed, **options) for seed in range(count)]


@pytest.fixture
def garage(root):
    return Garage(root)


def name_in(outcome, slot):
    value = outcome.genes.get(slot)
    return value.name.partition(".")[0] if isinstance(value, Path) else value


def tally(outcomes, slot):
    return Counter(name_in(outcome, slot) for outcome in outcomes)


def test_weights_and_chances_are_followed_and_untagged_items_get_a_turn(garage):
    garage.part("Bars", "Rack")
    for name, tags in [("Spoked", "Old"), ("Alloy", "New"), ("Steel", ""), ("Tracks", "Army")]:
        garage.part(name, "Wheels", f"{BOTH} {tags}")
    outcomes = garage.rolls(200)
    assert 130 < tally(outcomes, "Size")["Small"] < 170
    assert 80 < tally(outcomes, "Rack")[None] < 120
    assert tally(outcomes, "Open") == {False: 200}
    assert 15 < tally(outcomes, "Wheels")["Steel"] < 50
    assert {(outcome.attributes["Era"], name_in(outcome, "Wheels")) for outcome in outcomes} == {
        ("Old", "Spoked"),
        ("Old", "Steel"),
        ("New", "Alloy"),
        ("New", "Steel"),
    }
    assert set(tally(garage.rolls(20, fixed={"Duty": "Army"}), "Wheels")) == {"Tracks"}


def test_tags_are_dropped_by_priority_but_required_ones_never(garage):
    garage.part("OldPlain", "Wheels", f"{BOTH} Old Plain")
    garage.part("NewChrome", "Wheels", f"{BOTH} New Chrome")
    garage.part("NewPlain", "Roof", f"{BOTH} New Plain")
    garage.part("Shiny", "Roof", f"{BOTH} New Chrome")
    garage.part("Ram", "Bumper", f"{BOTH} Army Old Chrome")
    for outcome in garage.rolls(5, fixed={"Era": "Old", "Trim": "Chrome"}):
        assert (name_in(outcome, "Wheels"), outcome.slots["Wheels"].dropped) == ("OldPlain", ("Chrome",))
        assert (name_in(outcome, "Roof"), outcome.slots["Roof"].dropped) == ("Shiny", ("Old",))
        assert (name_in(outcome, "Bumper"), outcome.slots["Bumper"].origin) == (None, "nothing fits")
        assert "rolled, dropped Chrome" in outcome.describe()


def test_a_seed_gives_the_same_result_everywhere(garage):
    for number in range(6):
        garage.part(f"W{number}", "Wheels")
    # Studios keep their seeds, so these may never change.
    rolled = [f"{name_in(outcome, 'Wheels')}{name_in(outcome, 'Size')[0]}" for outcome in garage.rolls(6)]
    assert rolled == ["W0S", "W4L", "W3S", "W4L", "W4L", "W4S"]


def test_the_rest_is_rolled_to_go_with_a_locked_item(garage):
    garage.part("Box", "Rack", f"{BOTH} Heavy")
    garage.part("Bars", "Rack")
    dna = garage.car(Roof=garage.part("Canvas", "Roof", "Large Soft Old"))
    outcomes = garage.rolls(20, dna=dna, locked=["Roof"])
    assert set(tally(outcomes, "Size")) == {"Large"}
    assert set(tally(outcomes, "Rack")) == {"Bars", None}
    assert {outcome.attributes["Era"] for outcome in outcomes} == {"Old"}
    forced = roll(garage.stock, 1, dna=dna, locked="Roof", fixed={"Size": "Small"})
    assert (name_in(forced, "Roof"), forced.slots["Roof"].hidden) == ("Canvas", True)


def test_of_two_clashing_locks_at_the_end_of_a_long_chain_one_shows(studio):
    names = [f"S{number}" for number in range(30)]
    slots = "".join(f'<ItemSlot slot="{name}"/>' for name in names)
    rules = [f'<IfTagReject slot="{a}" tag="X" rejectSlot="{b}" rejectTag="X"/>' for a, b in pairwise(names)]
    studio.config(*rules, slots=f'<FolderSlot slot="Human">{slots}</FolderSlot>')
    bulky = {name: studio.item(name, name, version("M", "X")) for name in names}
    for name in names:
        studio.item(f"{name}Slim", name, version("M", "X"), version("M", ""))
    dna = studio.library.item(studio.dna(S28=bulky["S28"], S29=bulky["S29"]))
    outcome = roll(Stock(studio.library, dna.config), 1, dna=dna, locked=["S28", "S29"])
    assert [name for name, slot in outcome.slots.items() if slot.hidden] == ["S29"]


def test_a_locked_tie_is_refused(garage):
    dna = garage.car(Roof=garage.part("Twin", "Roof", BOTH, f"{BOTH} Other"))
    with pytest.raises(TanneryError, match="the locked Roof can be solved"):
        roll(garage.stock, 1, dna=dna, locked=["Roof"])


def test_suits_are_rolled_but_never_over_a_lock(garage):
    garage.configure('<Chance slot="Kit" empty="0%"/>')
    steel, slicks = garage.part("Steel", "Wheels"), garage.part("Slicks", "Wheels")
    race = garage.kit("Race", Wheels=slicks)
    outcome = roll(garage.stock, 1)
    assert (name_in(outcome, "Kit"), name_in(outcome, "Wheels")) == ("Race", None)
    assert (outcome.slots["Wheels"].value, outcome.slots["Wheels"].source) == (slicks, race)
    outcome = roll(garage.stock, 1, dna=garage.car(Wheels=steel), locked=["Wheels"])
    assert (name_in(outcome, "Kit"), name_in(outcome, "Wheels")) == (None, "Steel")
    outcome = roll(garage.stock, 1, dna=garage.car(Wheels=steel, Kit=race), locked=["Wheels"])
    assert (name_in(outcome, "Kit"), name_in(outcome, "Wheels")) == ("Race", "Steel")


def test_switching_goes_by_priority_then_name_then_color(garage):
    garage.part("A", "Wheels", "Large New Chrome")
    garage.part("B", "Wheels", "Large Old Plain")
    garage.part("AFlat", "Roof", "Large")
    garage.part("glass_dome_L", "Roof", "Large")
    garage.part("Bars", "Rack", "Large")
    garage.paint("Blue", "#00f", "Large")
    garage.paint("Wine", "#a02", "Large")
    dna = garage.car(
        Wheels=garage.part("Spoked", "Wheels", "Small Old Chrome"),
        Roof=garage.part("GlassDome_S", "Roof", "Small"),
        Rack=garage.part("Skis", "Rack", "Small"),
        Paint=garage.paint("Red", "#f00", "Small"),
        Bumper=garage.part("Stays", "Bumper"),
    )
    outcome = switch(garage.stock, dna, {"Size": "Large"})
    assert {slot: name_in(outcome, slot) for slot in outcome.genes} == {
        "Size": "Large",
        "Wheels": "B",
        "Roof": "glass_dome_L",
        "Paint": "Wine",
        "Bumper": "Stays",
    }
    assert "nothing fits in place of Skis" in outcome.describe()


def test_a_stand_in_hides_nothing_that_stays(garage):
    garage.part("BoxBig", "Rack", "Large Heavy Old")
    garage.part("BoxLight", "Rack", "Large")
    dna = garage.car(
        Rack=garage.part("Box", "Rack", "Small Old"), Roof=garage.part("Canvas", "Roof", f"{BOTH} Soft")
    )
    outcome = switch(garage.stock, dna, {"Size": "Large"})
    assert (name_in(outcome, "Rack"), name_in(outcome, "Roof")) == ("BoxLight", "Canvas")


def test_a_suit_is_taken_apart_unless_another_is_akin_and_what_it_covers_is_switched(garage):
    bumper, large = garage.part("Lip", "Bumper"), garage.part("Wide", "Wheels", "Large")
    race = garage.kit("RaceSmall", Wheels=garage.part("Slicks", "Wheels", "Small"), Bumper=bumper)
    dna = garage.car(Kit=race, Wheels=garage.part("Tiny", "Wheels", "Small"))
    assert switch(garage.stock, dna, {"Size": "Large"}).genes == {
        "Size": "Large",
        "Wheels": large,
        "Bumper": bumper,
    }
    other = garage.kit("RaceLarge", Wheels=large, Bumper=bumper)
    assert switch(garage.stock, dna, {"Size": "Large"}).genes == {
        "Size": "Large",
        "Kit": other,
        "Wheels": large,
    }


def test_switching_an_attribute_restyles(garage):
    garage.part("Any", "Wheels")
    garage.part("Alloy", "Wheels", f"{BOTH} New")
    dna = garage.car(
        Wheels=garage.part("Spoked", "Wheels", f"{BOTH} Old"), Roof=garage.part("Only", "Roof", f"{BOTH} Old")
    )
    outcome = switch(garage.stock, dna, {"Era": "New"})
    assert (name_in(outcome, "Wheels"), name_in(outcome, "Roof")) == ("Alloy", "Only")
    assert outcome.slots["Roof"].dropped == ("New",)


def test_a_change_of_style_brings_back_what_was_under_the_suit(garage):
    garage.part("Any", "Wheels", f"{BOTH} Civil")
    own = garage.part("Own", "Wheels")
    dna = garage.car(
        Kit=garage.kit("Tank", Wheels=garage.part("Tracks", "Wheels", f"{BOTH} Army")), Wheels=own
    )
    outcome = switch(garage.stock, dna, {"Duty": "Civil"})
    assert (outcome.genes, outcome.slots["Wheels"].origin) == ({"Wheels": own}, "kept")


@pytest.mark.parametrize(("rule", "fitting"), [("IfEmptyReject", "Odd"), ("IfNotEmptyReject", "Twins")])
def test_the_top_slot_counts_as_filled(studio, rule, fitting):
    studio.config(f'<{rule} slot="Human" rejectSlot="Top" rejectTag="Odd"/>')
    studio.item("Twins", "Top", version("A", "Odd"), version("B", ""))
    studio.item("Odd", "Top", version("C", "Odd"))
    stock = Stock(studio.library, "Human.config.wsk")
    outcomes = [roll(stock, seed) for seed in range(8)]
    assert tally(outcomes, "Top") == {fitting: 8}
    assert not any(outcome.slots["Top"].hidden for outcome in outcomes)


def test_a_child_inherits_blends_and_rolls_the_rest(garage):
    garage.paint("Grey", "#888")
    garage.paint("Green", "#0f0")
    garage.part("Box", "Rack", f"{BOTH} Heavy")
    garage.part("Stranger", "Roof")
    garage.part("Alloy", "Wheels")
    steel = garage.part("Steel", "Wheels")
    canvas, dome = garage.part("Canvas", "Roof", f"{BOTH} Soft"), garage.part("Dome", "Roof", "Large")
    one = garage.car("One", Paint=garage.paint("Black", "#000"), Roof=canvas, Wheels=steel)
    two = garage.car("Two", Size="Large", Paint=garage.paint("White", "#fff"), Roof=dome, Wheels=steel)
    stock = garage.stock
    children = [breed(stock, one, two, seed) for seed in range(60)]
    assert set(tally(children, "Paint")) == {"Black", "Grey", "White"}
    assert set(tally(children, "Roof")) == {"Canvas", "Dome"}
    assert set(tally(children, "Wheels")) == {"Steel", "Alloy"}
    assert tally(children, "Size") == tally(garage.rolls(60), "Size")
    assert not any(slot.hidden for child in children for slot in child.slots.values())

    garage.configure('<Inherit slot="Roof" mutation="100%"/><Inherit slot="Size"/><Inherit slot="Kit"/>')
    stock = garage.stock
    children = [breed(stock, two, two, seed) for seed in range(12)]
    assert "Stranger" in tally(children, "Roof")
    assert (tally(children, "Size"), tally(children, "Wheels")) == ({"Large": 12}, {"Steel": 12})


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('<Attribute name="Era" tags="A B" weights="1"/>', "number of weights"),
        ('<Attribute name="Era" tags="A B" weights="0 0"/>', "every weight is 0"),
        ('<Attribute name="Era" tags="A" priority="high"/>', "not a priority"),
        ('<Attribute name="Era" tags="Small"/>', "already belongs to 'Size'"),
        ('<Attribute name="Roof" tags="A"/>', "also a slot"),
        ('<Attribute slot="Roof"/>', "takes no ItemSlot"),
        ('<Chance slot="Roof" empty="0.5"/>', "not a chance"),
        ('<Chance slot="Roof" true="5%"/>', "needs a value for 'empty'"),
        ('<Chance slot="Size" empty="5%"/>', "never empty"),
        ('<Inherit slot="Roof" blend="true"/>', "no parameters to blend"),
        ('<Inherit slot="Roof"/><Inherit slot="Roof"/>', "a second <Inherit>"),
    ],
)
def test_a_broken_section_stops_randomising_but_not_solving(garage, element, cause):
    path = garage.configure(element)
    with pytest.raises(TanneryError, match=cause) as caught:
        Stock(garage.library, CONFIG)
    assert (caught.value.place, bool(caught.value.fix)) == (line_of(path, element), True)
    assert garage.library.solve(garage.car().path).meshes == {}


def test_an_outcome_applies_to_unsaved_edits(garage):
    garage.part("Alloy", "Wheels")
    document = ItemDocument.create(garage.library, "New.item.wsk", CONFIG)
    document.set_slot("Roof", garage.part("Dome", "Roof"))
    roll(garage.stock, 1, dna=document.item, locked=["Roof"]).apply(document)
    assert set(document.solve().meshes) == {"Roof", "Wheels"}
    assert not document.path.exists()


def test_commands_write_new_files_and_keep_comments(garage, cli, monkeypatch):
    monkeypatch.chdir(garage.root)
    garage.part("Tiny", "Wheels", "Small")
    wide = garage.part("Wide", "Wheels", "Large")
    arguments = ("randomise", CONFIG, "--set", "Size=Small", "-o", "cars/A.item.wsk", "--json")
    report = json.loads(cli(*arguments).stdout)
    assert report["dna"] == {"Size": "Small", "Open": False, "Wheels": "Tiny.item.wsk"}
    assert "already exists" in cli(*arguments, code=1).output
    assert json.loads(cli(*arguments, "--overwrite", "--seed", report["seed"]).stdout) == report
    assert "not a DNA" in cli("randomise", CONFIG, "-o", wide, "--overwrite", code=1).output

    path = garage.root / "cars/A.item.wsk"
    before = b"<!-- Mine -->\r\n" + path.read_bytes().replace(b"\n", b"\r\n")
    path.write_bytes(before)
    assert "nearest to Tiny" in cli("switch", path, "Size=Large").stdout
    assert path.read_bytes() == before.replace(b"Small", b"Large").replace(b"Tiny", b"Wide")
    cli("breed", path, path, "-o", "B.item.wsk")
    assert "Wheels" in garage.library.solve("B.item.wsk").meshes

    assert "Did you mean 'Large'" in cli("switch", path, "Size=large", code=1).output
    assert "Did you mean 'Roof'" in cli("randomise", path, "--lock", "roof", code=1).output
    assert "is locked" in cli("randomise", path, "--lock", "Size", "--set", "Size=Small", code=1).output
    assert "not a DNA" in cli("breed", path, wide, code=1).output
    cli("switch", path, "Large", code=2)


def test_a_broken_item_is_left_out_with_a_warning_and_a_broken_dna_can_be_rolled_anew(garage, cli):
    garage.part("Any", "Wheels")
    garage.write("Torn.item.wsk", "<WolfskinItem")
    dna = garage.car(Roof=garage.root / "Gone.item.wsk").path
    assert "does not exist" in cli("randomise", dna, "--lock", "Roof", code=1).output
    output = cli("randomise", dna).output
    assert "Torn" in output
    assert "Gone" not in output
    assert set(garage.library.solve(dna).meshes) == {"Wheels"}


def test_console_functions(garage):
    wheels = garage.part("Any", "Wheels")
    first, second, child = (garage.root / f"{name}.item.wsk" for name in "ABC")
    console.randomise_dna(garage.root / CONFIG, first, fixed={"Size": "Small"})
    assert console.switch_dna(first, {"Size": "Large"}, second).genes["Size"] == "Large"
    assert console.breed_dnas(first, second, child, seed=1).genes["Wheels"] == wheels
    assert "Small" in first.read_text("utf-8")
    assert set(garage.library.solve(child).meshes) == {"Wheels"}


def test_rules_that_run_in_many_circles_still_give_a_full_and_sound_dna(studio):
    dice, slots, tags = random.Random(1), [f"S{number}" for number in range(10)], "ABCDEFGH"
    rule = '<IfTagReject slot="{}" tag="{}" rejectSlot="{}" rejectTag="{}"/>'
    rules = [rule.format(*map(dice.choice, [slots, tags] * 2)) for _ in range(150)]
    declared = "".join(f'<ItemSlot slot="{slot}"/>' for slot in slots)
    studio.config(*rules, slots=f'<FolderSlot slot="Human">{declared}</FolderSlot>')
    for slot, number in product(slots, range(12)):
        versions = (version("Mesh", " ".join(dice.sample(tags, 2))) for _ in range(1 + number % 3))
        studio.item(f"{slot}_{number}", slot, *versions)
    stock = Stock(studio.library, "Human.config.wsk")
    for seed in range(3):
        genes = roll(stock, seed).genes
        assert len(studio.solve(**genes).meshes) == len(genes) >= 5
