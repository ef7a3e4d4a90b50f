import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tannery import TanneryError
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.guessing import VersionProposal, apply_proposals, propose_items
from tannery.wolfskin.guessing.names import shared_name
from tannery.wolfskin.hints import SlotFolderHint, SlotNameHint, SuffixTagHint
from tannery.wolfskin.offered_tags import offered_tags
from wolfskin_files import CONFIG, RULES, line_of, shown, version

HINTS = """
    <SlotFolderHint defaultFolder="MESHES\\top" slot="Top"/>
    <SlotFolderHint defaultFolder="./meshes/Top/extras" slot="TopAccessory"/>
    <SlotFolderHint defaultFolder="./meshes/suits" slot="FullSuit"/>
    <SlotFolderHint defaultFolder="./meshes/paint" slot="Palette"/>
    <SlotNameHint pattern="*cap" slot="Hat"/>
    <SuffixTagHint suffix="_M" tags="Male"/>
    <SuffixTagHint suffix="_F" tags="Female"/>
    <SuffixTagHint suffix="_MF" tags="Male Female"/>
    <SuffixTagHint suffix="Up" tags="CoversTheHead"/>
"""


@pytest.fixture
def studio(studio):
    studio.config(*RULES, hints=HINTS)
    return studio


def propose(studio, *names, **options):
    return propose_items(studio.library, [studio.touch(f"meshes/{n}.gamex.glb") for n in names], **options)


def summary(guesses):
    return {
        (item.name, item.slot): {v.mesh.name.split(".")[0]: " ".join(v.tags) for v in item.versions}
        for item in guesses.items
    }


def causes(guesses):
    return {entry.mesh.name.split(".")[0]: entry.cause for entry in guesses.unplaced}


def test_folders_names_and_suffixes_give_items_that_solve(studio):
    names = ("Top/Hoodie_M", "Top/hoodie_f", "Top/HoodieUp_MF", "Top/extras/Cup", "Top/FlatCap_M", "Hair/Bob")
    guesses = propose(studio, *names)
    assert summary(guesses) == {
        ("Hoodie", "Top"): {
            "Hoodie_M": "Male",
            "hoodie_f": "Female",
            "HoodieUp_MF": "Male Female CoversTheHead",
        },
        ("Cup", "TopAccessory"): {"Cup": "Male Female"},
        ("FlatCap", "Hat"): {"FlatCap_M": "Male"},
        ("Bob", "Hair"): {"Bob": "Male Female"},
    }
    assert not list(studio.root.rglob("*.item.wsk"))
    assert len(apply_proposals(studio.library, guesses.items)) == 4
    top = studio.root / "meshes/Top/Hoodie.item.wsk"
    assert shown(studio.solve(Gender="Female", Top=top, HoodDown="true")) == {"Top": "hoodie_f"}
    assert apply_proposals(studio.library, guesses.items) == []
    again = propose(studio, *names)
    assert not again.items and len(again.placed) == len(names)


def test_a_folder_is_not_listed_for_each_new_item(studio, monkeypatch):
    meshes = [studio.touch(f"meshes/Top/Tee{number}.gamex.glb") for number in range(160)]
    studio.item("meshes/Top/TEE99", "Top")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    written = apply_proposals(studio.library, propose_items(studio.library, meshes).items)
    assert listed.count(meshes[0].parent) < 80
    assert len(written) == 160 and studio.root / "meshes/Top/TEE99.item.wsk" in written


def test_what_cannot_be_placed_says_why(studio):
    studio.write("meshes/Top/Coat.item.wsk", "<<<<<<< mine\n")
    studio.item("meshes/Top/Vest", "Hat")
    names = ("Rock", "paint/Red", "suits/Robe", "Top/Coat_M", "Top/Vest_M", "Top/Tee_M", "Top/Tee_MF")
    guesses = propose(studio, *names)
    expected = {"Rock": "no hint", "Red": "takes no meshes", "Robe": "several mesh slots: Top, Pants"}
    expected |= {"Coat_M": "is broken", "Vest_M": "another slot", "Tee_MF": "would tie with Tee_M"}
    found = causes(guesses)
    assert found.keys() == expected.keys() and all(expected[name] in found[name] for name in found)
    assert [error.file.name for error in guesses.problems] == ["Coat.item.wsk"]


def test_items_are_not_put_where_they_would_be_lost(studio):
    assert "hidden" in causes(propose(studio, "Top/Tee", folder=".old"))["Tee"]
    with pytest.raises(TanneryError, match="not a folder"):
        propose(studio, "Top/Tee", folder=CONFIG)


def test_a_mesh_can_serve_a_second_config(studio):
    apply_proposals(studio.library, propose(studio, "Top/Tee").items)
    elf = studio.config(hints=HINTS, name="Elf.config.wsk")
    assert [item.config for item in propose(studio, "Top/Tee", config=elf, folder="elves").items] == [elf]


def test_a_mesh_without_a_suffix_takes_the_values_that_are_left(studio):
    assert summary(propose(studio, "Top/Tee", "Top/Tee_F")) == {
        ("Tee", "Top"): {"Tee": "Male", "Tee_F": "Female"}
    }


def test_new_meshes_join_a_renamed_item_and_its_hand_edits_stay(studio):
    item = studio.item("items/Favourite", "Top", "<!-- approved -->", version("Top/Tee_M", "Male Summer"))
    before = item.read_text()
    guesses = propose(studio, "Top/Tee_M", "Top/Tee_F", "Top/Coat_F")
    assert set(apply_proposals(studio.library, guesses.items)) == {item, studio.root / "items/Coat.item.wsk"}
    added = '  <Version mesh="meshes/Top/Tee_F.gamex.glb" tags="Female"/>\n'
    assert item.read_text() == before.replace("</WolfskinItem>", added + "</WolfskinItem>")
    item.write_text(before)
    assert "taken out" in causes(propose(studio, "Top/Tee_F"))["Tee_F"]
    assert propose(studio, "Top/Tee_F", insist=[studio.root / "meshes/Top/Tee_F.gamex.glb"]).items


def test_meshes_in_a_folder_slots_folder_make_an_outfit(studio):
    guesses = propose(studio, "suits/Wizard_Top_MF", "suits/WizardPants_MF")
    apply_proposals(studio.library, guesses.items)
    solution = studio.solve(FullSuit=studio.root / "meshes/suits/Wizard.item.wsk")
    assert shown(solution) == {"Top": "Wizard_Top_MF", "Pants": "WizardPants_MF"}


def test_the_closer_hint_then_the_closer_config_wins(studio):
    studio.config(hints='<SlotFolderHint defaultFolder="meshes" slot="Body"/>', name="Orc.config.wsk")
    found = propose(studio, "Top/Tee", "Tusk").items
    assert {item.name: item.config.name for item in found} == {"Tee": CONFIG, "Tusk": "Orc.config.wsk"}
    studio.config(hints=HINTS, name="Elf.config.wsk")
    assert "equally well" in causes(propose(studio, "Top/Tee"))["Tee"]
    assert propose(studio, "Top/Tee", config=CONFIG).items[0].config.name == CONFIG
    near = studio.config(hints=HINTS, name="meshes/Near.config.wsk")
    assert propose(studio, "Top/Tee").items[0].config == near


def test_a_selection_is_one_item_whose_proposal_can_be_changed(studio):
    [item] = propose(studio, "Izila_Armor_Big_M", "Izila_Armor_Slim_M", slot="Top", as_one=True).items
    assert item.name == "Izila_Armor" and "ties with" in item.warnings[0]
    versions = (item.versions[0], VersionProposal(item.versions[1].mesh, ("Female",)))
    changed = replace(item, path=Path("Armour.item.wsk"), versions=versions)
    with pytest.raises(TanneryError, match="no slot 'Tpo'"):
        apply_proposals(studio.library, [changed, replace(item, slot="Tpo")])
    assert not list(studio.root.rglob("*.item.wsk"))
    [written] = apply_proposals(studio.library, [changed])
    assert shown(studio.solve(Gender="Female", Top=written)) == {"Top": "Izila_Armor_Slim_M"}


@pytest.mark.parametrize(
    ("names", "shared"),
    [
        ("1H_Sword 2H_Sword", "Sword"),
        ("BobFringe Bob", "Bob"),
        ("Coat01 Coat02", "Coat"),
        ("Cap Cape", "Cap"),
    ],
)
def test_the_name_is_what_the_names_share(names, shared):
    assert shared_name(names.split()) == shared


@given(st.lists(st.text("aB1_ é", min_size=1, max_size=8), min_size=1, max_size=4))
def test_a_shared_name_is_never_empty_or_made_up(names):
    assert shared_name(names) and shared_name(names) in names[0]


def test_the_tags_on_offer_come_from_the_rules_and_the_attributes(studio):
    config = studio.library.config(CONFIG)
    offered = {slot: {o.tag: o.reasons for o in offered_tags(config, slot)} for slot in config.slots}
    assert list(offered["Hat"]) == ["Male", "Female", "IsThick"]
    assert list(offered["Body"]) == ["Male", "Female"] and not offered["Gender"]
    assert [reason.text for reason in offered["Top"]["CoversTheHead"]] == [
        "Earns it 1 point.",
        "Gets it rejected when HoodDown is true.",
        "Gets it rejected when Hat has a selectable version tagged IsThick.",
        "Rejects the versions in Hair that are tagged IsThick.",
    ]
    assert offered["Top"]["Male"][0].line == line_of(config.path, "RequireTagFromEnum")
    attributes = '<Attributes><Attribute name="Style" tags="Punk Goth"/></Attributes><Hints>'
    rolled = studio.library.config(CONFIG, config.path.read_text().replace("<Hints>", attributes))
    assert [offer.tag for offer in offered_tags(rolled, "Body")][:4] == ["Male", "Female", "Punk", "Goth"]


def test_slots_are_added_changed_moved_and_removed(studio):
    document = ConfigDocument.open(studio.library, CONFIG)
    original = document.text
    document.add_slot("FolderSlot", "Gear", index=0)
    document.add_slot("EnumSlot", "Rank", "Gear", values=["Low"])
    document.add_slot("MaterialSlot", "Metal", "Gear")
    document.change_slot("Rank", values=["Low", "High"])
    document.change_slot("Metal", parameters={"Shine": "number", "Rust": "color"})
    document.change_slot("Metal", parameters={"Shine": "vector"})
    document.move_slot("Gear", "Gameplay")
    slots = document.config.slots
    assert slots["Rank"].values == ("Low", "High") and slots["Rank"].folders == ("Human", "Gameplay", "Gear")
    assert (
        slots["Metal"].parameters == {"Shine": "vector"}
        and '\n          <EnumSlot slot="Rank"' in document.text
    )
    document.add_hint(SlotFolderHint(Path("metal"), "Metal"))
    document.remove_slot("Gear")
    assert document.text == original
    document.rename_slot("Top", "Torso")
    document.change_slot("Torso", skin=True)
    assert document.check() == [] and document.config.hints[0].slot == "Torso"
    assert document.config.slots["Torso"].skin


def test_hints_are_added_replaced_and_removed(studio):
    document = ConfigDocument.open(studio.library, CONFIG)
    original, hints = document.text, document.config.hints
    document.add_hint(SlotNameHint("*<&>", "Hat", studio.root / "kit"), 1)
    document.replace_hint(1, SlotNameHint("*Helm", "Hat"))
    assert document.config.hints == (hints[0], SlotNameHint("*Helm", "Hat"), *hints[1:])
    document.replace_hint(1, SuffixTagHint("_Big", ("IsThick",)))
    assert document.config.hints[1] == SuffixTagHint("_Big", ("IsThick",))
    document.remove_hint(1)
    assert document.text == original


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda document: document.add_slot("ItemSlot", "Hat"), "second slot"),
        (lambda document: document.add_slot("EnumSlot", "Age"), "values"),
        (lambda document: document.add_slot("ItemSlot", "Pin", "Hat"), "no FolderSlot"),
        (lambda document: document.rename_slot("Hat", "Hair"), "second slot"),
        (lambda document: document.remove_slot("FullSuit"), "a rule needs"),
        (lambda document: document.move_slot("Gameplay", "FullSuit"), "into itself"),
        (lambda document: document.add_hint(SlotNameHint("a/*", "Hat")), "has a folder"),
        (lambda document: document.add_hint(SlotNameHint("*", "Gender")), "takes no EnumSlot"),
        (lambda document: document.remove_hint(99), "no hint 99"),
    ],
)
def test_an_edit_that_would_break_the_config_changes_nothing(studio, edit, cause):
    document = ConfigDocument.open(studio.library, CONFIG)
    with pytest.raises(TanneryError, match=cause):
        edit(document)
    assert not document.modified
