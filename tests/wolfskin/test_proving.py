import json

import pytest

import tannery
from tannery.wolfskin import TieError
from tannery.wolfskin.proving.circuit import Circuit
from tannery.wolfskin.proving.entry import prove
from wolfskin_files import CONFIG, FAVOUR_HOOD, GENDER, HAT_BEATS_HOOD, HOOD_DOWN, line_of, values, version


def found(proof, kind):
    return [finding for finding in proof.problems if finding.kind == kind]


def generator(studio, *choices):
    head = f'<WolfskinGenerator version="1" config="{CONFIG}">'
    return studio.write("Crowd.generator.wsk", "\n".join([head, *choices, "</WolfskinGenerator>"]))


def hoodie_that_ties_under_a_hat(studio):
    studio.config(GENDER, FAVOUR_HOOD, HAT_BEATS_HOOD)
    studio.top_hat()
    versions = version("Up", "Male Female CoversTheHead"), version("Down"), version("Slim", "Female")
    return studio.item("Hoodie", "Top", *versions)


def test_one_tie_is_found_among_20_slots_of_50_items(studio):
    """It takes the one odd item in each of three slots, an empty fourth slot, and a bool."""
    slots = "".join(f'<ItemSlot slot="S{number}"/>' for number in range(20))
    rules = [f'<Bonus slot="S{number}" tag="Big" points="1"/>' for number in range(20)]
    rules += [
        '<IfNotEmptyReject slot="S3" rejectSlot="S5" rejectTag="Odd"/>',
        '<IfTagReject slot="S5" tag="Odd" rejectSlot="S11" rejectTag="Shy"/>',
        '<IfTrueReject slot="Wet" rejectSlot="S11" rejectTag="Dry"/>',
        '<IfTagReject slot="S11" tag="Shy" rejectSlot="S17" rejectTag="Twin"/>',
        '<IfTagReject slot="S11" tag="Dry" rejectSlot="S17" rejectTag="Twin"/>',
        '<IfTagReject slot="S11" tag="Odd" rejectSlot="S17" rejectTag="Guard"/>',
        '<Bonus slot="S17" tag="Guard" points="5"/>',
        '<Bonus slot="S11" tag="Shy" points="2"/>',
        '<Bonus slot="S11" tag="Dry" points="4"/>',
    ]
    rules += [
        f'<IfTagReject slot="S{n}" tag="Big" rejectSlot="S{n + 1}" rejectTag="Big"/>' for n in range(19)
    ]
    studio.config(*rules, slots=f'<FolderSlot slot="All"><BoolSlot slot="Wet"/>{slots}</FolderSlot>')
    odd = {"S5_31": ["Odd"], "S11_7": ["Odd", "Shy", "Dry"], "S17_44": ["Guard", "Twin", "Plain"]}
    for slot, number in ((f"S{slot}", number) for slot in range(20) for number in range(50)):
        tags = odd.get(f"{slot}_{number}", ["Big", "Plain"][number % 2 :])
        studio.item(f"{slot}_{number}", slot, *(version("Mesh", tag) for tag in tags))

    proof = prove(studio.library, CONFIG)

    (tie,) = found(proof, "tie")
    assert proof.combinations == 2 * 51**20
    assert tie.dna == {"Wet": True} | {
        name.partition("_")[0]: studio.root / f"{name}.item.wsk" for name in odd
    }
    with pytest.raises(TieError):
        studio.library.solve(studio.folder("Dna", "All", **tie.dna))
    studio.library.solve(studio.folder("Dna", "All", S3=studio.root / "S3_0.item.wsk", **tie.dna))


def test_the_command_prints_a_dna_that_solve_fails_on(studio, cli):
    hoodie = hoodie_that_ties_under_a_hat(studio)
    studio.touch("tannery.toml")

    result = cli("prove", studio.root / CONFIG, "--explain", code=1)

    report = json.loads(result.stdout)
    tie = report["problems"][0]
    assert report["combinations"] == 2 * 2 * 2 * 2
    assert (tie["kind"], tie["slot"], tie["file"], tie["line"]) == ("tie", "Top", hoodie.name, 3)
    assert tie["dna"] == {"Gender": "Female", "Hat": "TopHat.item.wsk", "Top": "Hoodie.item.wsk"}
    assert "lines 3 and 4 can tie" in result.stderr
    assert "with Gender=Female, Hat=TopHat.item.wsk, Top=Hoodie.item.wsk." in result.stderr
    assert "by IfTagReject slot=Hat" in result.stderr
    assert "16 combinations: 1 error" in result.stderr
    dna = {
        slot: studio.root / value if value.endswith(".wsk") else value for slot, value in tie["dna"].items()
    }
    assert "tie for the slot 'Top'" in cli("solve", studio.dna(**dna), code=1).stderr


def test_warnings_alone_are_a_success(studio, cli):
    studio.hoodie()
    studio.touch("tannery.toml")
    result = cli("prove", studio.root / CONFIG, "--json")
    assert {problem["severity"] for problem in json.loads(result.stdout)["problems"]} == {"warning"}
    assert result.stderr == ""
    assert tannery.prove(studio.root / CONFIG) == json.loads(result.stdout)


def test_a_generator_is_proved_over_its_own_choices_alone(studio):
    hoodie_that_ties_under_a_hat(studio)
    choices = ['<Choice slot="Gender" value="Female"/>', '<Choice slot="Top" item="Hoodie.item.wsk"/>']
    hats = '<Empty slot="Hat"/>', '<Choice slot="Hat" item="TopHat.item.wsk" weight="{}"/>'
    path = generator(studio, *choices, hats[0], hats[1].format(0))
    assert prove(studio.library, path).holds

    proof = prove(studio.library, path, path.read_text().replace('weight="0"', 'weight="1"'))
    assert proof.combinations == 2
    assert [set(tie.dna) for tie in found(proof, "tie")] == [{"Gender", "Hat", "Top"}]


def test_an_unsaved_config_is_proved_without_disturbing_the_cache(studio):
    hoodie = hoodie_that_ties_under_a_hat(studio)
    cached = studio.library.item(hoodie)
    draft = (studio.root / CONFIG).read_text().replace(HAT_BEATS_HOOD, "")
    assert prove(studio.library, CONFIG, draft).holds
    assert studio.library.item(hoodie) is cached


def test_each_warning_says_where_and_why(studio):
    config = studio.config(GENDER, FAVOUR_HOOD, HAT_BEATS_HOOD, HOOD_DOWN.replace('"Top"', '"Hair"'))
    override = '<Override material="Cloth" parameter="Tint" from="SecondaryColor"/>'
    coat = studio.item("Coat", "Top", version("Up", "Male CoversTheHead", override), version("Down", "Male"))
    studio.item("Red", "Palette", values(MainColor="#f00", Wear=1, Tiling="1 1"))

    proof = prove(studio.library, CONFIG)

    told = [(finding.kind, finding.error.file, finding.error.place) for finding in proof.problems]
    assert told == [
        ("shows_nothing", coat, None),
        ("never_shows", coat, 3),
        ("never_fires", config, line_of(config, "IfTagReject")),
        ("never_fires", config, line_of(config, "IfTrueReject")),
        ("unprovided", config, line_of(config, 'slot="TeamSkin"')),
        ("unprovided", config, line_of(config, 'slot="Palette"')),
    ]
    reasons = [
        "in some DNAs",
        "scores higher",
        "never holds",
        "to reject",
        "'TeamLogo'",
        "Coat.item.wsk:2 takes",
    ]
    assert all(reason in finding.error.cause for reason, finding in zip(reasons, proof.problems, strict=True))
    assert proof.problems[0].dna == {"Gender": "Female", "Top": coat}


def test_an_item_that_cannot_be_covered_fails_the_proof_and_a_broken_dna_does_not(studio):
    studio.dna(Top=studio.root / "Gone.item.wsk")
    assert prove(studio.library, CONFIG).holds

    studio.folder("Suit", "FullSuit", Top=studio.top_hat())
    studio.write("Cut.item.wsk", "<WolfskinItem")
    proof = prove(studio.library, CONFIG)
    assert not proof.holds
    assert [finding.error.file.name for finding in found(proof, "broken")] == [
        "Cut.item.wsk",
        "Suit.item.wsk",
    ]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda studio: studio.dna(), "cannot be proved"),
        (lambda studio: studio.config('<Bonus slot="Tpo" tag="A" points="1"/>'), "Did you mean 'Top'?"),
        (lambda studio: generator(studio, '<Choice slot="Top" item="Gone.item.wsk"/>'), "does not exist"),
        (lambda studio: studio.touch("Hat.gamex.glb"), "not a Wolfskin file"),
    ],
)
def test_what_cannot_be_proved_is_refused_by_name(studio, cli, make, message):
    studio.touch("tannery.toml")
    path = make(studio)
    result = cli("prove", path, code=1)
    assert message in result.stderr
    assert path.name in result.stderr
    assert result.stdout == ""


def test_a_generator_never_draws_into_an_overridden_folder(studio):
    """So the inner suit's twins are met only once the outer folder can be empty."""
    twins = studio.item("Twins", "Top", version("A"), version("B"))
    studio.folder("Inner", "FullSuit", Top=twins)
    studio.folder("Outer", "Gameplay", FullSuit=studio.folder("Bare", "FullSuit"))
    choices = [
        '<Choice slot="Gameplay" item="Outer.item.wsk"/>',
        '<Choice slot="FullSuit" item="Inner.item.wsk"/>',
    ]
    assert prove(studio.library, generator(studio, *choices)).holds

    (tie,) = found(prove(studio.library, generator(studio, *choices, '<Empty slot="Gameplay"/>')), "tie")
    assert tie.dna == {"FullSuit": studio.root / "Inner.item.wsk"}


def test_hundreds_of_tying_versions_are_not_asked_about_in_pairs(studio, monkeypatch):
    bools = "".join(f'<BoolSlot slot="B{bit}"/>' for bit in range(8))
    rules = [f'<IfTrueReject slot="B{bit}" rejectSlot="Top" rejectTag="T{bit}"/>' for bit in range(8)]
    studio.config(*rules, slots=f'<FolderSlot slot="All">{bools}<ItemSlot slot="Top"/></FolderSlot>')
    tags = (" ".join(f"T{bit}" for bit in range(8) if number >> bit & 1) for number in range(200))
    studio.item("Many", "Top", *(version("Mesh", own) for own in tags))
    asked, is_possible = set(), Circuit.is_possible
    monkeypatch.setattr(Circuit, "is_possible", lambda self, wire: asked.add(wire) or is_possible(self, wire))

    (tie,) = found(prove(studio.library, CONFIG), "tie")

    assert "lines 2 and 3, or 2 and 4, or 3 and 4, or 2 and 5, and others, can tie" in tie.error.cause
    assert len(asked) < 1000


def test_a_bool_is_worded_as_it_is_typed(studio):
    studio.item("Hood", "Top", version("Up", "Male Female CoversTheHead"))
    (finding,) = found(prove(studio.library, CONFIG), "shows_nothing")
    assert "with HoodDown=true, Top=Hood.item.wsk." in str(finding)


def test_a_copy_of_a_config_does_not_seem_to_cover_its_items(studio):
    hoodie_that_ties_under_a_hat(studio)
    assert (
        "No item names Copy.config.wsk"
        in prove(studio.library, studio.config(name="Copy.config.wsk")).summary
    )
    assert "No item names" not in prove(studio.library, CONFIG).summary
