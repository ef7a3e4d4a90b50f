"""Following a suggestion clears its finding."""

import pytest
from PIL import Image as Pillow

from audited_files import bulging, follow, pairs, tube


def cleared(tailor, kind, *worn, choice=0, **options):
    (finding,) = tailor.audit(*worn, **options).findings
    remedy = [remedy for remedy in finding.remedies if remedy.kind == kind][choice]
    follow(remedy)
    assert not [problem for edit in remedy.edits for problem in tailor.library.check(edit.file)]
    assert tailor.audit(*worn, **options).passed
    return remedy


@pytest.mark.parametrize(
    ("kind", "choice", "left"),
    [("pairing", 0, {"Over", "Under"}), ("reject", 0, {"Over"}), ("reject", 1, {"Under"})],
)
def test_two_garments(tailor, kind, choice, left):
    cleared(tailor, kind, "Vest", "Shirt", choice=choice)
    assert set(tailor.library.solve(tailor.dna("Vest", "Shirt")).meshes) == {"Body", *left}
    alone = tailor.library.solve(tailor.dna("Vest", "Coat")).meshes["Under"]
    assert not alone.hidden


def test_a_rule_uses_the_tags_that_exist_and_names_what_shows_instead(tailor):
    tailor.part("Flat", "Under", tube(0.9, 1.3, 0.07))
    tailor.part("Shirt", "Over", tube(1, 1.5, 0.08), attributes='tags="Cotton Tight"')
    tailor.part("Smock", "Over", tube(1, 1.5, 0.1), attributes='tags="Cotton"')
    versions = '<Version mesh="Vest.gamex.glb" tags="Full"/>', '<Version mesh="Flat.gamex.glb"/>'
    tailor.item("Vest", "Under", *versions)
    remedy = cleared(tailor, "reject", "Vest", "Shirt", choice=-1)
    assert [edit.markup for edit in remedy.edits] == [
        '<IfTagReject slot="Over" tag="Tight" rejectSlot="Under" rejectTag="Full"/>'
    ]
    assert "Flat shows instead" in remedy.effect


def test_skin_with_hiding_off(tailor):
    tailor.part("Belly", "Body", bulging(), tube(1.3, 2.4, 0.07))
    tailor.part("Shirt", "Over", tube(1, 1.5, 0.08), attributes='hiding="false"')
    assert pairs(tailor.audit("Shirt", body="Belly")) == [("Belly", "Shirt")]
    cleared(tailor, "hiding", "Shirt", body="Belly")


def test_skin_that_a_painted_mask_leaves(tailor):
    tailor.part("Belly", "Body", bulging(), tube(1.3, 2.4, 0.07))
    tailor.part("Shirt", "Over", tube(1, 1.5, 0.08), attributes='skinMask="Mask.png"')
    Pillow.new("L", (8, 8), 0).save(tailor.root / "Mask.png")
    (finding,) = tailor.audit("Shirt", body="Belly").findings
    assert "Paint white" in finding.remedies[-1].effect and "Mask.png" in finding.remedies[-1].effect
    Pillow.new("L", (16, 16), 255).save(tailor.root / "Mask.png")
    assert tailor.audit("Shirt", body="Belly").passed
