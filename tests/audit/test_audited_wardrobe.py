"""The real wardrobe, whose SOURCES.md lists its faults."""

import json
import shutil

import pytest

from audited_files import ITEM, follow, listed, pairs
from tannery.character.audit import measuring, trials
from tannery.character.audit.running import audit
from tannery.character.audit.views import VIEWS
from tannery.project.project import Project
from tannery.wolfskin import Library

SLOTS = {"Body_MF": "Body", "Afro_MF": "Hair", "Short_MF": "Hair", "Fedora_MF": "Headwear"}
SLOTS |= {"Jeans_F": "Bottom", "Jeans_M": "Bottom", "Boots_MF": "Feet", "Shoes_MF": "Feet"}
SLOTS |= {"Tshirt_F": "Top", "Tshirt_M": "Top"}


@pytest.fixture
def dress(wardrobe, root):
    shutil.copytree(wardrobe / "characters", root / "characters")
    slots = "".join(f'<ItemSlot slot="{slot}"/>' for slot in dict.fromkeys(SLOTS.values()))
    slots = slots.replace('"Body"', '"Body" skin="true"')
    slots = f'<Slots><FolderSlot slot="Human">{slots}</FolderSlot></Slots>'
    (root / "Human.config.wsk").write_text(f'<WolfskinConfig version="1">{slots}</WolfskinConfig>')

    def dna(name, *worn, hiding="true"):
        for mesh in (worn := ("Body_MF", *worn)):
            version = f'<Version mesh="characters/{SLOTS[mesh]}/{mesh}.gamex.glb" hiding="{hiding}"/>'
            (root / f"{mesh}.item.wsk").write_text(ITEM.format(SLOTS[mesh], version))
        sets = "".join(f'<Set slot="{SLOTS[mesh]}" item="{mesh}.item.wsk"/>' for mesh in worn)
        (root / f"{name}.item.wsk").write_text(ITEM.format("Human", sets))
        return root / f"{name}.item.wsk"

    return dna


def test_the_known_faults_are_flagged_and_the_suggestions_clear_them(dress, root, monkeypatch):
    for module in (measuring, trials):
        monkeypatch.setattr(module, "VIEWS", (VIEWS[2], VIEWS[6]))  # enough for these, and quicker
    library = Library(Project(root))
    dna = dress("Eve", "Afro_MF", "Fedora_MF", "Jeans_F", "Boots_MF", hiding="false")
    done = audit(library, dna, allowed=[("Body", "Feet")])
    assert pairs(done) == [("Body_MF", "Jeans_F"), ("Afro_MF", "Fedora_MF"), ("Boots_MF", "Jeans_F")]
    assert [finding.remedies[0].kind for finding in done.findings] == ["hiding", "reject", "pairing"]
    afro, boots = done.findings[1:]
    assert "Afro_MF is rejected" in afro.remedies[0].effect
    # As Blender's rays measure them, with what runs out over the brim.
    assert [afro.worst.area, boots.worst.area] == pytest.approx([193, 109], rel=0.15)
    for finding in done.findings:
        follow(finding.remedies[0])
    assert pairs(audit(library, dna, allowed=[("Body", "Feet")])) == []


def test_a_clean_outfit_passes_at_rest_and_walking(dress, root, data, cli):
    crowd = listed(root, [dress("Adam", "Short_MF", "Tshirt_M", "Jeans_M", "Shoes_MF")])
    walk = data / "mocap" / "Male1_B3_Walk.bvh"
    said = json.loads(cli("audit", crowd, "--clip", walk, "--frames", 1, "--json").stdout)
    assert said["clean"] == ["Adam.item.wsk"]
    assert [pose["clip"] for pose in said["poses"]] == [None, "Male1_B3_Walk"]
