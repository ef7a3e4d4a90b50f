"""Derived hotspots reach every slider, and drags on them do what they look like."""

import numpy as np
import pytest

from tannery.character import hotspots
from tannery.character.deformation.surface import Placed, welded
from tannery.character.hotspots import LEVELS, Drag
from tannery.character.hotspots.deriving import derive
from tannery.character.hotspots.motions import motions
from tannery.character.workshop import Workshop
from tannery.wolfskin.sliders import SolvedSlider
from tube_person import trunk, tubes
from wardrobe_project import CONFIG, Wardrobe


def sliders_in(regions):
    return {term.slider for region in regions for term in region.terms}


def test_shapes_maps_and_poses_are_reached_and_derived_once(person):
    workshop, solution = Workshop(), person.solve()
    spots = hotspots.for_character(workshop, solution)
    assert sliders_in(spots.regions) == set(solution.sliders)
    assert hotspots.for_character(workshop, person.solve(["Vest"], Weight=1)).layout is spots.layout
    person.bake("Thin")
    assert hotspots.for_character(workshop, solution).layout is not spots.layout


@pytest.mark.parametrize("seed", range(4))
def test_every_slider_of_a_random_body_has_a_place(seed):
    random = np.random.default_rng(seed)
    surface, _ = welded([Placed("Body", tubes(trunk(0.2, 0, 1, 24), around=24), np.eye(4))])
    # Few places, so that many sliders compete for each.
    places, offsets = random.choice(surface.points, 2), {"Idle": np.zeros_like(surface.points)}
    for number in range(9):
        distances = np.linalg.norm(surface.points - places[number % 2], axis=1) / random.choice(
            [0.1, 0.12, 0.6]
        )
        offsets[f"S{number}"] = np.outer(np.exp(-(distances**2)), random.normal(size=3) / 50)
    sliders = {name: SolvedSlider(0, random.choice([-1, 0]), 1, ()) for name in offsets}
    regions, chart = derive(surface, motions(surface, offsets, sliders))
    assert sliders_in(regions) == set(offsets) - {"Idle"}
    corners = np.repeat(np.arange(len(surface.triangles)), 3), np.tile(np.eye(3), (len(surface.triangles), 1))
    for level in LEVELS:
        own = [region for region in regions if region.level == level]
        assert set(chart.ids(level, *corners)) - {0} == {region.id for region in own}
        assert len({region.name for region in own}) == len(own)


@pytest.mark.real_data
def test_drags_widen_the_wardrobes_nose_and_shoulders(wardrobe, root):
    project = Wardrobe(wardrobe / "characters", root, map_size=128)
    # Named so that no word can help.
    shapes = {"A": "NoseNarrow", "B": "NoseHump", "C": "ShouldersWide", "D": "ShouldersNarrow"}
    more = "".join(f'<SliderSlot slot="{k}"><BlendShape name="{v}"/></SliderSlot>' for k, v in shapes.items())
    (root / "Human.config.wsk").write_text(CONFIG.replace("</FolderSlot>", more + "</FolderSlot>"))
    workshop, solution = Workshop(), project.solve("Tshirt_F")
    spots, offsets_at = hotspots.for_character(workshop, solution), workshop.skin_offsets(solution)
    assert sliders_in(spots.regions) == set(solution.sliders)
    skin, shirt = (part.asset.pieces[0].final_mesh for part in workshop.shelf.parts(solution))
    nose = skin.shapes["NoseWide"].deltas[:, 0]
    shoulder = np.linalg.norm(skin.positions - [0.17, 1.37, 0.02], axis=1).argmin()

    def dragged(mesh, point, level, angle, dx):
        corner = np.linalg.norm(mesh.positions[mesh.corner_vertices] - point, axis=1).argmin()
        face = np.searchsorted(np.cumsum(mesh.face_sizes), corner, "right")
        weights = np.full(mesh.face_sizes[face], 1 / mesh.face_sizes[face])
        control = spots.at("", mesh, face, weights, level, angle)
        values = Drag(control, solution.sliders).moved(dx * control.size, 0)
        return {name: value for name, value in values.items() if value}

    for mesh, vertex, level in ((skin, nose.argmax(), "macro"), (shirt, shoulder, "top")):
        left = skin.positions[vertex]
        wider = dragged(mesh, left, level, 0, 0.5)
        assert offsets_at(wider)[skin][vertex, 0] > 0.001
        assert (
            dragged(mesh, left * [-1, 1, 1], level, 0, -0.5) == dragged(mesh, left, level, 180, -0.5) == wider
        )
        assert offsets_at(dragged(mesh, left, level, 0, -0.5))[skin][vertex, 0] < -0.001
        in_profile = dragged(mesh, left * [-1, 1, 1], level, -90, 0.5)
        assert in_profile and not in_profile.keys() & wider.keys()
        assert dragged(mesh, left, level, 90, -0.5) == in_profile
    assert dragged(skin, skin.positions[nose.argmax()], "macro", 90, -0.5).keys() == {"B"}
