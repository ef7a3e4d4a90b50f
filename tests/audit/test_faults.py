"""What counts as a fault, and what is by design."""

import io

import numpy as np
import pytest
from PIL import Image as Pillow

from audited_files import bulging, clip, pairs, rig, tube, turned
from tannery.character.audit.poses import skin_matrices, telling_poses
from tannery.model import Image, Material, Texture

pytestmark = pytest.mark.usefixtures("no_pairing_trials")

# The bulge is 10 cm high and 18 cm wide, and the shirt is behind 16 cm of that.
BULGE = 10 * 16


@pytest.mark.parametrize("body", ["Body", None])
def test_a_bulge_through_a_shirt_measures_what_is_seen_of_it(tailor, body):
    done = tailor.audit("Vest", "Shirt", body=body)
    assert pairs(done) == [("Vest", "Shirt")]
    assert done.findings[0].worst.area == pytest.approx(BULGE, rel=0.12)


def test_a_cut_that_a_third_part_covers_is_none(tailor):
    done = tailor.audit("Vest", "Shirt", "Coat")
    assert done.passed and not done.minor


def test_a_cut_that_is_half_covered_counts_half(tailor):
    tailor.part("Cape", "Coat", tube(1.2, 1.5, 0.095))
    assert tailor.audit("Vest", "Shirt", "Cape").findings[0].worst.area == pytest.approx(BULGE / 2, rel=0.2)


@pytest.mark.parametrize(
    ("under", "over"),
    [
        (tube(0.9, 1.2, 0.07), tube(1.1, 1.5, 0.08)),
        (tube(0.8, 1.2, 0.07), turned([(1.1, 0.06), (1.15, 0.065), (1.2, 0.085), (1.5, 0.085)])),
        (turned([(1.3, 0.11), (1.42, 0.075), (1.5, 0.06)]), tube(1.45, 1.65, 0.08)),
        (tube(0.8, 0.9, 0.07), turned([(1.3, 0.08), (1.5, 0.06), (1.55, 0.045), (1.6, 0.04)])),
    ],
    ids=["a sleeve over a cuff", "a shirt tucked in", "hair beneath a rim", "hair rooted in the skin"],
)
def test_parts_that_meet_by_design_pass(tailor, under, over):
    tailor.part("Lower", "Under", under)
    tailor.part("Upper", "Over", over)
    assert tailor.audit("Lower", "Upper", threshold=1).passed


@pytest.mark.parametrize(("joint", "found"), [("chest", [("Ball", "Shirt")]), ("hand", [])])
def test_a_limb_that_the_clip_drives_into_another_is_no_matter_of_fit(tailor, joint, found):
    """The same ball ends up in the same place, as part of the chest or as a hand."""
    ball = [(1.2 - 0.04 * np.cos(turn), 0.04 * np.sin(turn)) for turn in np.linspace(0.05, 3.1, 9)]
    start = 0.4 if joint == "hand" else 0
    tailor.part("Ball", "Body", tube(0.4, 1.7, 0.05), turned(ball, joint, x=start, z=0.06))
    tailor.part("Shirt", "Over", tube(1, 1.5, 0.08), attributes='hiding="false"')
    swing = clip("hand", "translation", [(0, -0.1, 0), (-0.4, -0.1, 0)])
    assert pairs(tailor.audit("Shirt", body="Ball", clips=[swing])) == found


@pytest.mark.parametrize(("solid", "share"), [(0, 0), (8, 0.5)])
def test_what_is_cut_out_of_a_card_is_not_seen(tailor, solid, share):
    picture, file = np.full((16, 16, 4), 255, np.uint8), io.BytesIO()
    picture[:, solid:, 3] = 0  # where x is negative
    Pillow.fromarray(picture).save(file, "PNG")
    (path := tailor.root / "Cards.png").write_bytes(file.getvalue())
    cards = Material("Cards", {"AlphaMode": "MASK"}, {"OpacityTexture": Texture(Image.at(path), "a")})
    tailor.part("Vest", "Under", bulging(), material=cards)
    areas = [own.worst.area for own in tailor.audit("Vest", "Shirt").findings]
    assert sum(areas) == pytest.approx(BULGE * share, rel=0.3)


def test_a_cut_that_only_one_frame_has_is_found_there(tailor):
    tailor.part("Vest", "Under", bulging(0.055, joint=lambda y: "arm" if 1.15 < y < 1.25 else "chest"))
    places = np.tile([0.2, 0.2, 0], (60, 1))
    places[41, 2] = 0.03
    done = tailor.audit("Vest", "Shirt", clips=[clip("arm", "translation", places)], frames=1)
    (finding,) = done.findings
    assert (finding.worst.at_rest, str(finding.worst.pose)) == (0, "Move, frame 41")
    assert "front" in finding.worst.view.name


def test_the_frames_chosen_are_the_extremes_and_travel_is_none():
    swing = np.outer(np.sin(np.arange(40) * np.pi / 20), [1, 0, 0])
    assert [pose.frame for pose in telling_poses(clip("arm", "rotation", swing), 2)] == [10, 30]
    assert telling_poses(clip("hips", "translation", swing), 4) == []


def test_views_turn_with_the_character():
    (pose,) = telling_poses(clip("arm", "rotation", [(1, 0, 0)]), 1)
    facing_front = skin_matrices(rig(), pose)
    pose.rotations["hips"] = np.array([0, np.sin(1), 0, np.cos(1)])
    pose.moves["hips"], pose.scales["hips"] = np.zeros(3), np.ones(3)
    assert skin_matrices(rig(), pose) == pytest.approx(facing_front, abs=1e-6)
