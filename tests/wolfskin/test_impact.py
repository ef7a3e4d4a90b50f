import json

import pytest

from tannery.wolfskin.impact import Change, impact
from wolfskin_files import CONFIG, FAVOUR_HOOD, HOOD_DOWN, RULES, values, version


@pytest.fixture
def crowd(studio):
    studio.touch("tannery.toml")
    hoodie = studio.hoodie()
    studio.folder("Up", "Human", Top=hoodie)
    studio.folder("Down", "Human", Top=hoodie, HoodDown="true")
    studio.folder("Bare", "Human")
    return studio


def draft_without(studio, rule):
    return studio.config(*(kept for kept in RULES if kept != rule), name="Draft.config.wsk")


def test_a_draft_names_the_dnas_that_it_alters_and_writes_nothing(crowd, cli):
    draft = draft_without(crowd, HOOD_DOWN)
    before = {path: path.read_bytes() for path in crowd.root.glob("*.wsk")}

    report = json.loads(cli("impact", crowd.root / CONFIG, "--draft", draft, "--json").stdout)

    meshes = {"before": "meshes/HoodDown_M.gamex.glb", "after": "meshes/HoodUp_M.gamex.glb"}
    assert report == {"dnas": 3, "altered": {"Down.item.wsk": [{"kind": "mesh", "name": "Top", **meshes}]}}
    assert {path: path.read_bytes() for path in crowd.root.glob("*.wsk")} == before


def test_a_change_that_breaks_a_dna_fails_and_one_that_mends_it_does_not(crowd, cli):
    draft = draft_without(crowd, FAVOUR_HOOD)
    broken = cli("impact", crowd.root / CONFIG, "--draft", draft, code=1).stdout
    assert "no longer solves: Hoodie.item.wsk:2: the versions on lines 2 and 4 tie" in broken
    assert "alters 1 of 3 DNAs, and breaks 1." in broken
    assert "now solves" in cli("impact", crowd.root / CONFIG, "--since", draft).stdout


def test_a_changed_parameter_shows_with_the_overrides_that_take_it(studio):
    text = studio.config('<Bonus slot="Palette" tag="Worn" points="1"/>').read_text()
    palette = studio.item("Red", "Palette", values("Worn", MainColor="#800"), values(MainColor="#f00"))
    coat = studio.item(
        "Coat", "Top", version("Coat", "", '<Override material="A" parameter="B" from="MainColor"/>')
    )
    dna = studio.dna(Palette=palette, Top=coat)

    result = impact(studio.library, CONFIG, after=text.replace('points="1"', 'points="-1"'))

    assert result.altered == {
        dna: (
            Change("override", "Top", "A.B = #880000", "A.B = #ff0000"),
            Change("parameter", "MainColor", "#880000", "#ff0000"),
        )
    }


def test_a_renamed_slot_breaks_the_dnas_that_set_it(crowd):
    result = impact(
        crowd.library, CONFIG, after=(crowd.root / CONFIG).read_text().replace("HoodDown", "Bared")
    )
    assert [dna.name for dna in result.broken] == ["Down.item.wsk"]


def test_a_mistake_in_the_draft_is_reported_in_the_draft(crowd, cli):
    draft = crowd.config('<Bonus slot="Tpo" tag="A" points="1"/>', name="Draft.config.wsk")
    assert f"{draft}:" in cli("impact", crowd.root / CONFIG, "--draft", draft, code=1).stderr
    assert "--draft or --since" in cli("impact", crowd.root / CONFIG, code=2).stderr


def test_moving_a_region_alters_the_dnas_that_lose_faces_in_it(studio):
    config = studio.config()
    regions = '<Regions><Region name="Waist" below="1"/></Regions><Hints>'
    config.write_text(text := config.read_text().replace("<Hints>", regions))
    worn = {
        slot: studio.item(slot, slot, version(slot, "", f'<Subpart region="Waist" layer="{layer}"/>'))
        for layer, slot in enumerate(["Top", "Pants"], 1)
    }
    dna = studio.dna(**worn)

    result = impact(studio.library, CONFIG, after=text.replace('below="1"', 'below="1.1"'))

    assert result.altered == {dna: (Change("faces", "Top", 'Waist (below="1.0")', 'Waist (below="1.1")'),)}


def test_naming_the_draft_first_is_no_all_clear(crowd, cli):
    draft = draft_without(crowd, FAVOUR_HOOD)
    assert "No DNA names this config" in cli("impact", draft, "--draft", crowd.root / CONFIG).stdout
