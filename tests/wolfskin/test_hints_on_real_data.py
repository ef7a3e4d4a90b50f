"""The wardrobe and the kit become characters, and the only XML typed is the two configs."""

import json

import pytest

from tannery import gamex
from tannery.gamex.links import read_tree, with_tree
from tannery.project.project import project_for
from tannery.wolfskin import ItemDocument, Library

pytestmark = pytest.mark.blender

HUMAN = """<WolfskinConfig version="1">
  <Slots><FolderSlot slot="Human">
    <EnumSlot slot="Gender" values="Male Female"/>
    <ItemSlot slot="Body" skin="true"/> <ItemSlot slot="Hair"/>
    <ItemSlot slot="Hat"/> <ItemSlot slot="Feet"/>
    <FolderSlot slot="FullSuit"><ItemSlot slot="Top"/> <ItemSlot slot="Bottom"/></FolderSlot>
  </FolderSlot></Slots>
  <Rules><RequireTagFromEnum slot="Gender"/></Rules>
  <Hints>
    <SlotFolderHint defaultFolder="c/Headwear" slot="Hat"/>
    <SlotNameHint pattern="Overalls" slot="Bottom"/>
    <SuffixTagHint suffix="_M" tags="Male"/>
    <SuffixTagHint suffix="_F" tags="Female"/>
    <SuffixTagHint suffix="_MF" tags="Male Female"/>
  </Hints>
</WolfskinConfig>
"""
HERO = """<WolfskinConfig version="1">
  <Slots><FolderSlot slot="Hero">
    <ItemSlot slot="Head"/> <ItemSlot slot="Body"/> <ItemSlot slot="Cape"/> <ItemSlot slot="Hat"/>
    <ItemSlot slot="ArmLeft"/> <ItemSlot slot="ArmRight"/>
    <ItemSlot slot="LegLeft"/> <ItemSlot slot="LegRight"/>
    <ItemSlot slot="MainHand"/> <ItemSlot slot="OffHand"/>
  </FolderSlot></Slots>
  <Hints>
    <SlotNameHint pattern="*_Head" slot="Head"/> <SlotNameHint pattern="*_Body" slot="Body"/>
    <SlotNameHint pattern="*_Cape" slot="Cape"/>
    <SlotNameHint pattern="*_Hat" slot="Hat"/> <SlotNameHint pattern="*_Helmet" slot="Hat"/>
    <SlotNameHint pattern="*_ArmLeft" slot="ArmLeft"/> <SlotNameHint pattern="*_ArmRight" slot="ArmRight"/>
    <SlotNameHint pattern="*_LegLeft" slot="LegLeft"/> <SlotNameHint pattern="*_LegRight" slot="LegRight"/>
    <SlotNameHint pattern="*_Shield" slot="OffHand"/> <SlotNameHint pattern="*_Offhand" slot="OffHand"/>
    <SlotFolderHint defaultFolder="kit" slot="MainHand"/>
  </Hints>
</WolfskinConfig>
"""


def built(cli, root, config, **slots):
    dna = ItemDocument.create(Library(project_for(root)), f"{config}Dna.item.wsk", f"{config}.config.wsk")
    for slot, value in slots.items():
        dna.set_slot(slot, f"{value}.item.wsk" if "/" in value else value)
    dna.save()
    cli("build", dna.path, "-o", root / f"{config}.glb")
    return {piece.name for piece in gamex.read(root / f"{config}.glb").asset.pieces}


def with_one_clip(file, folder):
    """The others would take most of the test's time, and one shows that clips are passed over."""
    tree = read_tree(file)
    del tree["animations"][1:]
    (folder / file.name).write_bytes(with_tree(file, tree))
    return folder / file.name


def test_the_wardrobe_and_the_kit_become_working_items(bpy, cli, root, data):
    cli("ingest", data / "wardrobe/wardrobe.blend", "--to", root / "c")
    cli(
        "ingest",
        *(with_one_clip(file, root.parent) for file in sorted(data.glob("kit/*.glb"))),
        "--to",
        root / "kit",
    )
    (root / "Human.config.wsk").write_text(HUMAN)
    (root / "Hero.config.wsk").write_text(HERO)
    assert "Would make 41 items" in cli("make-items", root, "--dry-run").output
    report = json.loads(cli("make-items", root, "--json").stdout)
    assert len(report["written"]) == 41
    assert [entry["mesh"] for entry in report["unplaced"]] == [str(root / "c/Cages/RobeCage.gamex.glb")]
    assert json.loads(cli("make-items", root, "--json").stdout)["written"] == []

    cli("move", root / "c/Human.gamex.glb", root / "rigs/Person.gamex.glb")
    worn = {"Body": "c/Body/Body", "Top": "c/Top/Shirt", "Hat": "c/Headwear/Fedora"}
    pieces = built(cli, root, "Human", Gender="Female", FullSuit="c/FullSuit/Overalls", **worn)
    assert pieces == {"Body_MF", "Shirt_F", "Fedora_MF", "Overalls_MF"}
    assert gamex.read(root / "c/Top/Shirt_F.gamex.glb").asset.skeleton_path == root / "rigs/Person.gamex.glb"

    parts = {"Head": "Barbarian_Head", "Body": "Knight_Body", "MainHand": "Mug", "OffHand": "Spike_Shield"}
    assert built(cli, root, "Hero", **{slot: f"kit/{name}" for slot, name in parts.items()}) == {
        *parts.values()
    }
