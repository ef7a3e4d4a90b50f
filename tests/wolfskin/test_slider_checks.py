"""Checking sliders and layers against real meshes and maps."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from generator_files import generator_text
from slider_files import body, configure
from tannery import gamex
from tannery.character.checking import Checker
from tannery.conformance import samples
from tannery.model import Asset, Material, Mesh, Piece, Shape
from wolfskin_files import GENDER, line_of, version

SLOTS = """<FolderSlot slot="Human"><EnumSlot slot="Gender" values="Male Female"/>
<ItemSlot slot="Body" skin="true"/><ItemSlot slot="Hat"/><ArchetypeSlot slot="Round">
{}
</ArchetypeSlot></FolderSlot>"""


def panel(studio, name, shapes, uv_corner=0.0):
    points = np.array([(1, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0)], np.float32)
    uvs = {"UVMap": ((points[:, :2] - (1, 0)) * 0.4 + uv_corner).astype(np.float32)}
    mesh = Mesh(points, np.array([4], np.int32), np.arange(4, dtype=np.int32), uv_sets=uvs)
    mesh = replace(mesh, shapes={shape: Shape(points * 0.1) for shape in shapes})
    asset = Asset(name, (Piece(name, mesh, (Material("Skin"),), joint="hand"),), samples.skeleton())
    (studio.root / f"meshes/{name}.gamex.glb").write_bytes(gamex.encode(asset, studio.root))


@pytest.fixture(autouse=True)
def assets(studio, cli):
    studio.write("tannery.toml", "")
    body(studio)
    studio.simple("Cap", "Hat")
    panel(studio, "Cap", ["Tilt"])
    panel(studio, "Body_F", ["Heavy"], 0.5)
    panel(studio, "Body_M", ["Heavy", "Jaw"])
    male = studio.root / "meshes/Body_M.gamex.glb"
    cli("dmap", "bake", male, "--shape", "Heavy", "--size", 32, "-o", studio.root / "M.dmap")
    studio.write("Text.dmap", "not a map")
    Image.new("RGB", (2, 2)).save(studio.root / "A.png")
    (studio.root / "Half.png").write_bytes((studio.root / "A.png").read_bytes()[:40])


@pytest.mark.parametrize(
    ("element", "severity", "said"),
    [
        ('<BlendShape name="Heavy"/>', None, ""),
        ('<BlendShape name="Tilt"/>', None, ""),
        ('<BlendShape name="Jaw" tags="Male"/>', None, ""),
        ('<BlendShape name="Jaw"/>', "warning", "for Female, no mesh has"),
        ('<BlendShape name="Jaw" tags="Female"/>', "error", "no mesh has"),
        ('<BlendShape name="Heavy" tags="Ogre"/>', "warning", "no skin has the tag 'Ogre'"),
        ('<BlendShape name="Hevy"/>', "error", "Did you mean 'Heavy'"),
        ('<BonePose joint="hand" scale="2"/>', None, ""),
        ('<BonePose joint="hands" scale="2"/>', "error", "Did you mean 'hand'"),
        ('<DeformationMap map="M.dmap" tags="Male"/>', None, ""),
        ('<DeformationMap map="M.dmap"/>', "warning", "for Female, 'M.dmap' does not fit"),
        ('<DeformationMap map="M.dmap" robe="M.dmap"/>', "error", "not a robe map"),
        ('<DeformationMap map="Text.dmap"/>', "error", "not a deformation map"),
        ('<Layer slot="Hat" material="Skin" texture="A.png"/>', None, ""),
        ('<Layer slot="Hat" material="Skin" texture="A.png" mask="Half.png"/>', "error", "'Half.png' cannot"),
        ('<Layer slot="Hat" material="Skn" texture="A.png"/>', "error", "Did you mean 'Skin'"),
    ],
)
def test_a_config_is_checked_against_the_bodies_that_it_is_for(studio, element, severity, said):
    path = studio.config(GENDER, slots=SLOTS.format(element))
    found = [(one.severity, one.error.place, said in str(one)) for one in Checker().check(path)]
    assert found == ([(severity, line_of(path, element), True)] if severity else [])


def test_a_layer_needs_its_material(studio):
    path = body(studio, '<Layer material="Skin" color="#fff"/><Layer material="Eye" color="#fff"/>')
    (problem,) = Checker().check(path)
    assert "the mesh has no material 'Eye'" in str(problem)


def test_a_layers_picture_has_to_decode(studio):
    (problem,) = Checker().check(body(studio, '<Layer material="Skin" texture="Half.png"/>'))
    assert "'Half.png' cannot be used: the image is damaged" in str(problem)


def test_a_range_with_a_tag_that_nothing_has_is_reported(studio):
    studio.item("Apron", "Hat", version("Cap", "Male Smith"))
    ranges = [f'<Range slot="Weight" tags="{tags}"/>' for tags in ("Male Smith", "Smiht")]
    for path in (configure(studio, *ranges), studio.write("A.generator.wsk", generator_text(*ranges))):
        (problem,) = [one for one in Checker().check(path) if "suits nobody" in str(one)]
        assert problem.severity == "warning"
        assert "Did you mean 'Smith'" in str(problem)
