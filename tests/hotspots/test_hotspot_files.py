"""Hotspots as files: painted, written out, checked and moved."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tannery.character import hotspots
from tannery.character.hotspots import LEVELS, Region, Term, Wedge, file_format
from tannery.character.hotspots.regions import CURSORS, HotspotFile, SkinMap
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError
from tannery.model import Asset, Piece
from tannery.project.project import Project, create_project
from tannery.wolfskin.names import Rename, follow_renames
from tube_person import body, trunk, tubes

TEXT = """<Hotspots version="1" config="Human.config.wsk">
  <Skin mesh="Body.gamex.glb" map="Map.png"/>
  <Region name="Trunk" level="top" id="200" size="0.5">
    <Wedge to="45"><X slot="Weight"/><Y slot="Tall"/><Y slot="Shins"/></Wedge>
    <Wedge from="45" to="135" cursor="rotate" highlight="Glow.png"><X slot="Nod"/></Wedge>
    <Wedge from="135" round="true"><X slot="Weight"/></Wedge>
  </Region>
  <Region name="Head" level="micro" id="9">
    <Wedge to="45"><X slot="Toe" sign="-1"/><Y slot="Hover"/></Wedge>
  </Region>
</Hotspots>"""
CHEST, FACE, SHIN = (0.1, 1.3, 0.17), (0.1, 1.75, 0.17), (0.1, 0.3, 0.05)


@pytest.fixture
def file(person):
    """The trunk is the left third of the UVs, with the head at the bottom."""
    picture = np.zeros((30, 30, 3), np.uint8)
    picture[:, :10, 0], picture[24:, :10, 2] = 200, 9
    Image.fromarray(picture).save(person.root / "Map.png")
    Image.fromarray(picture[..., 2] * 28).save(person.root / "Glow.png")
    (path := person.root / "Body.hotspots.xml").write_text(TEXT)
    return path


def spots_of(person, workshop=None):
    return hotspots.for_character(workshop or Workshop(), person.solve())


def test_the_map_the_level_and_the_camera_choose_the_control(person, file):
    spots = spots_of(person)
    front, side = spots.near(CHEST, "top", -30), spots.near(CHEST, "top", 270)
    assert (front.x, front.cursor, front.size) == ((Term("Weight"),), "move", 0.5)
    assert (side.x, side.y, side.cursor) == ((Term("Nod"),), (), "rotate")
    assert spots.near(FACE, "micro", 0).x == (Term("Toe", -1),)
    coarser = [(FACE, "macro", 0), (FACE, "micro", 90), (CHEST, "micro", 0)]
    assert {spots.near(*place).region.name for place in coarser} == {"Trunk"}
    assert spots.near(SHIN, "micro", 0) is None


def test_x_rises_outward_from_front_and_back_and_forward_in_profile(person, file):
    spots = spots_of(person)
    sides = {a: [spots.near((x, 1.3, 0.17), "top", a).side for x in (0.1, -0.1)] for a in (0, 180, 90, -90)}
    assert sides == {0: [1, -1], 180: [-1, 1], 90: [-1, -1], -90: [1, 1]}
    file.write_text(TEXT.replace('cursor="rotate"', 'round="true"'))
    assert [spots_of(person).near((0.1, 1.3, z), "top", 90).side for z in (0.17, -0.17)] == [-1, 1]


def test_clothes_and_attachments_lead_to_the_skin_and_take_its_highlight(person, file):
    workshop = Workshop()
    spots = spots_of(person, workshop)
    meshes = {live.slot: live.mesh for live in workshop.live(person.solve(), hiding=False).meshes}
    found = {slot: spots.at(slot, mesh, 2, [0.25] * 4, "micro", 0) for slot, mesh in meshes.items()}
    names = {slot: control and control.region.name for slot, control in found.items()}
    assert names == {"Body": "Trunk", "Top": "Trunk", "Legwear": None, "Hat": "Head"}
    assert found["Top"].highlight[meshes["Top"]].min() > 0.5
    painted = spots.near(CHEST, "top", 90).highlight
    assert meshes["Top"] not in painted and painted[meshes["Hat"]].min() > 0.9


def test_another_body_and_a_broken_file_get_derived_hotspots(person, file, heard):
    file.write_text(TEXT.replace('id="9"', 'id="900"'))
    assert spots_of(person).layout.file is None
    assert "Body.hotspots.xml:8: these hotspots are not used" in str(heard)
    file.write_text(TEXT)
    assert spots_of(person).layout.file == file
    person.write(Asset("Other", (Piece("Other", body()),)))
    item = person.root / "Body.item.wsk"
    item.write_text(item.read_text().replace("Body.gamex", "Other.gamex"))
    assert spots_of(person).layout.file is None


def test_check_gives_line_cause_and_fix(person, file, cli):
    assert "errors: 0, warnings: 0" in cli("check", file).output
    (person.root / "Bad.png").write_text("no picture")
    for old, new, code, said in [
        ('version="1"', 'version="2"', 1, ":1: the file has format version 2"),
        ('"Nod"', '"Nodd"', 1, ":5: Human.config.wsk has no slider 'Nodd'. Did you mean 'Nod'?"),
        ("Map.png", "Bad.png", 1, ":2: 'Bad.png' cannot be used"),
        ("Map.png", "Mapp.png", 1, ":2: the map 'Mapp.png' does not exist"),
        ("map=", 'piece="Bodi" map=', 1, ":2: Body.gamex.glb has no piece 'Bodi'"),
        ('level="micro" id="9"', 'level="top" id="200"', 1, ":8: there is a second top region"),
        ('from="45"', 'from="-45"', 1, ":5: no wedge runs from -45"),
        ('from="45"', 'from="30"', 0, ":5: the wedge overlaps the one on line 4"),
        ('id="9"', 'id="8"', 0, ":8: the region 'Head' is nowhere on the skin"),
        ('id="9"', 'id="8"', 0, ":2: the map has blue at 9"),
        ('<Y slot="Hover"/>', "", 0, "no region moves the slider 'Hover'"),
    ]:
        file.write_text(TEXT.replace(old, new))
        assert said in cli("check", file, code=code).output


def test_moves_and_renames_are_followed(person, file, cli):
    assert "Body.hotspots.xml" in cli("where-used", person.root / "Glow.png").output
    for name in ("Map.png", "Glow.png", "Body.gamex.glb", file.name):
        cli("move", person.root / name, f"{person.root}/art/")
    follow_renames(person.library, person.library.config("Human.config.wsk"), [Rename("slot", "Toe", "Tip")])
    moved = person.root / "art" / file.name
    assert moved.read_text().count('"art/') == 3 and '<X slot="Tip" sign="-1"/>' in moved.read_text()
    assert spots_of(person).layout.file == moved


def test_written_hotspots_are_the_derived_ones_and_hand_work_stays(person, cli):
    derived, call = spots_of(person), ("hotspots", person.dna(), "--size", 256)
    [report] = json.loads(cli(*call, "--json").output)
    written = spots_of(person)
    assert str(written.layout.file) == report["file"] and tuple(derived.regions) == written.regions
    for level in LEVELS:
        assert (derived.layout.sampled(level) == written.layout.sampled(level)).mean() > 0.97
    assert "already up to date" in cli(*call).output
    Image.new("RGB", (4, 4)).save(report["maps"][0])
    assert "--overwrite" in cli(*call, code=1).output
    assert not spots_of(person).near(CHEST, "top", 0)
    cli(*call, "--overwrite")
    assert spots_of(person).near(CHEST, "top", 0)


def test_a_body_without_uvs_is_derived_but_not_written(person, cli):
    person.save("Body", replace(body(), uv_sets={}))
    config = person.root / "Human.config.wsk"
    config.write_text(config.read_text().replace('DeformationMap map="Fat.dmap"', 'BlendShape name="Fat"'))
    assert spots_of(person).near(CHEST, "top", 0)
    assert "has no UVs" in cli("hotspots", person.dna(), code=1).output


def test_each_piece_gets_a_map_and_one_without_takes_after_its_neighbour(person, cli):
    collar, belt = tubes(trunk(0.21, 1.72, 1.78, 2)), replace(tubes(trunk(0.21, 1.2, 1.3, 2)), uv_sets={})
    person.write(Asset("Body", (Piece("Body", body()), Piece("Collar", collar), Piece("Belt", belt))))
    [report] = json.loads(cli("hotspots", person.dna(), "--size", 128, "--json").output)
    assert len(report["maps"]) == 2
    Image.new("RGB", (4, 4)).save(report["maps"][1])
    spots = spots_of(person)
    assert spots.near((0, 1.75, 0.22), "micro", 0) is None
    assert spots.near((0.22, 1.25, 0), "top", 0) == spots.near((0.19, 1.25, 0), "top", 0) is not None


@pytest.fixture(scope="module")
def project(tmp_path_factory) -> Project:
    return create_project(tmp_path_factory.mktemp("hotspots").resolve())


names = st.text("aé<&\"' ,", min_size=1, max_size=4).filter(lambda name: name == name.strip())
axes = st.lists(
    st.builds(Term, names, st.sampled_from([1, -1])), max_size=2, unique_by=lambda t: t.slider
).map(tuple)
wedges = st.builds(
    Wedge,
    st.integers(0, 89),
    st.integers(90, 180),
    axes,
    axes,
    st.booleans(),
    st.sampled_from([None, *CURSORS]),
    st.none(),
)
regions = st.builds(
    Region,
    names,
    st.sampled_from(LEVELS),
    st.integers(1, 255),
    st.tuples(wedges),
    st.sampled_from([None, 0.25]),
)


@settings(max_examples=25)
@given(st.lists(regions, max_size=2))
def test_what_is_written_reads_back(project, regions):
    path = project.root / "A.hotspots.xml"
    skin = SkinMap(project.root / "b & c.gamex.glb", project.root / "m.png", "Pièce")
    file = HotspotFile(path, project.root / "A.config.wsk", (skin,), tuple(regions))
    path.write_bytes(file_format.encode(project, file))
    assert file_format.read(project, path) == file


@settings(max_examples=60)
@given(
    st.integers(0, len(TEXT)), st.integers(0, 6), st.sampled_from(["", "nan", "1e999", '"', "<X/>", "-", "é"])
)
def test_damage_gives_problems_with_a_line_and_never_a_crash(project, at, length, filler):
    (path := project.root / "B.hotspots.xml").write_text(TEXT[:at] + filler + TEXT[at + length :], "utf-8")
    try:
        file = file_format.read(project, path)
    except TanneryError as error:
        assert 1 <= error.place <= 11
    else:
        assert all(1 <= problem.error.place <= 11 for problem in file.problems)
        assert all(1 <= region.id <= 255 for region in file.regions)
