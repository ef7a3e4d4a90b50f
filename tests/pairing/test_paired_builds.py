from dataclasses import replace

import numpy as np
import pytest

from judges import assert_valid
from paired_files import marked_sleeve
from tannery import gamex
from tannery.character.build import assemble
from tannery.character.subparts import hidden_faces
from tannery.conformance import samples
from tannery.geometry.editing import only_faces
from tannery.geometry.normals import corner_normals
from tannery.lods import reducer
from tannery.model import Asset, Clip, Lod, Piece, Track
from tannery.project.project import Project
from tannery.wolfskin import Faces, Library

MARKS = [
    'material="Sample cloth"',
    'group="Cuff"',
    'colorSet="Marks" color="Red"',
    'below="0.5"',
    f'joints="{samples.JOINTS[1]} {samples.JOINTS[2][:-1]}?" below="0.6"',
]


def built(dna):
    return assemble(dna, Library(Project(dna.parent)).solve(dna))


def heights(piece):
    return np.unique(piece.final_mesh.positions[:, 1].round(4)).tolist()


@pytest.mark.parametrize("mark", MARKS)
def test_every_kind_of_mark_takes_the_same_faces_off_every_level(dresser, mark):
    materials = samples.sleeve_part(None).pieces[0].materials
    marked = Piece("Sleeve_LOD1", marked_sleeve(4, 4), materials)
    # As an artist makes one: another material, and none of the marks.
    bare = replace(samples.sleeve(3, 2), face_materials=None)
    hand_made = Piece("Sleeve_LOD2", bare, (samples.material("Atlas", 1, 1, 1),))
    dresser.sleeve(mesh=marked_sleeve(), lods=(Lod(marked), Lod(hand_made)))
    levels = built(dresser.dress(mark)).piece("Sleeve").levels()
    assert [len(level.mesh.face_sizes) for level in levels] == [12, 8, 3]
    assert list(map(heights, levels)) == [[0.5, 0.75, 1], [0.5, 0.75, 1], [0.5, 1]]


def test_a_levels_long_faces_are_cut_where_lod_0_ends(dresser, cli):
    long = Piece("Sleeve_LOD1", samples.sleeve(6, 1), (samples.material("Atlas", 1, 1, 1),))
    dresser.sleeve(
        mesh=marked_sleeve(), lods=(Lod(replace(long, mesh=replace(long.mesh, face_materials=None))),)
    )
    dna = dresser.dress('below="0.3"')
    mesh = built(dna).piece("Sleeve").lods[0].piece.mesh
    height = mesh.positions[:, 1]
    assert mesh.face_sizes.tolist() == [4] * 6 and np.sort(height) == pytest.approx(
        [0.25] * 6 + [1] * 6, abs=0.02
    )
    assert mesh.uv_sets["Main"][:, 1] == pytest.approx(height[mesh.corner_vertices])
    weights = mesh.skin.relabelled(samples.JOINTS[1:4]).dense(12)
    assert weights == pytest.approx(np.c_[1 - height, 0 * height, height], abs=1e-6)
    cli("build", dna, "-o", dresser.root / "Out.glb")
    assert_valid(dresser.root / "Out.glb")


@reducer
def _every_other(surface, triangles):
    return surface.triangles[::2]


@pytest.mark.parametrize("faces", [Faces(group="Cuff"), Faces(color_set="Marks", color="red")], ids=str)
def test_marks_reach_generated_levels(dresser, cli, faces):
    path = dresser.sleeve(mesh=marked_sleeve(12, 8))
    cli("lod", path, "--ratios", "0.5", "--reducer", "_every_other")
    asset = gamex.read(path).asset
    level = asset.pieces[0].lods[0].piece.mesh
    hidden = hidden_faces(asset, [faces])[level]
    tops = level.positions[level.corner_vertices.reshape(-1, 3), 1].max(axis=1)
    assert hidden.any() and (hidden == (tops <= 0.5)).all()


def test_a_build_is_valid_untinted_and_whole_again_without_the_glove(dresser, cli):
    output, counts = dresser.root / "Out.glb", []
    for gloves in (False, True):
        cli("build", dresser.dress('colorSet="Marks" color="red"', gloves=gloves), "-o", output)
        mesh = gamex.read(output).asset.piece("Sleeve").mesh
        counts.append((mesh.triangle_count, list(mesh.color_sets), list(mesh.shapes)))
    assert counts == [(48, [], ["Puffed"]), (24, [], ["Puffed"])]
    assert_valid(output)


def test_engines_get_the_modifiers_result_without_its_lost_faces(dresser):
    dresser.sleeve(mesh=marked_sleeve(), evaluated=marked_sleeve(12, 8))
    assert heights(built(dresser.dress('group="Cuff"')).piece("Sleeve")) == [0.5, 0.625, 0.75, 0.875, 1]


def test_a_piece_that_loses_every_face_goes_unless_another_hangs_from_it(dresser, cli):
    mesh, joint = replace(marked_sleeve(), skin=None), samples.JOINTS[0]
    low = replace(mesh, face_materials=None)
    cloth, trim = ((samples.material(name, 1, 1, 1),) for name in ("Cloth", "Trim"))
    pieces = (
        Piece("Band", low, cloth, joint=joint),
        Piece("Bow", low, cloth, parent="Band"),
        Piece("Pin", low, trim, parent="Band"),
    )
    times = np.array([0, 1], np.float32)
    puff = Clip("Puff", (Track("piece", "Band", "shape", times, times[:, None], shape="Puffed"),))
    dresser.save(Asset("Band", pieces, samples.skeleton(), dresser.root / "Rig.gamex.glb", (puff,)))
    dna = dresser.dress(f'material="Cloth" joints="{joint}"', top="Band")
    assert {piece.name: bool(piece.mesh) for piece in built(dna).pieces} == {
        "Band": False,
        "Pin": True,
        "Glove": True,
    }
    cli("build", dna, "-o", dresser.root / "Out.glb")
    assert_valid(dresser.root / "Out.glb")
    assert [piece.name for piece in built(dresser.dress("")).pieces] == ["Glove"]


def test_a_renamed_joint_is_still_found_by_its_former_name(dresser):
    old, rig = samples.JOINTS[1], samples.skeleton()
    joints = tuple("torso" if joint == old else joint for joint in rig.joints)
    dresser.save(Asset("Rig", skeleton=replace(rig, joints=joints, renames={old: "torso"})))
    assert heights(built(dresser.dress(f'joints="{old}"')).piece("Sleeve")) == [0.25, 0.5, 0.75, 1]


def test_dropping_faces_keeps_every_channel_of_the_others():
    mesh = samples.rich_mesh()

    def by_corner(mesh):
        tables = [mesh.positions, *(table.dense(mesh.vertex_count) for table in (mesh.skin, mesh.groups))]
        tables += [shape.deltas for shape in mesh.shapes.values()]
        own = [corner_normals(mesh), *mesh.uv_sets.values()]
        for colors in mesh.color_sets.values():
            (tables if colors.domain == "vertex" else own).append(colors.values)
        return np.hstack([*(table[mesh.corner_vertices] for table in tables), *own])

    def hard(mesh):
        return {
            mesh.positions[edge].tobytes() for edge in ([] if mesh.hard_edges is None else mesh.hard_edges)
        }

    for seed in range(30):
        kept = np.random.default_rng(seed).random(len(mesh.face_sizes)) < 0.4
        kept[seed % len(kept)] = True
        left = only_faces(mesh, kept)
        assert np.array_equal(by_corner(left), by_corner(mesh)[np.repeat(kept, mesh.face_sizes)])
        assert len(np.unique(left.corner_vertices)) == left.vertex_count
        assert hard(left) <= hard(mesh)
        gamex.encode(Asset("Left", (Piece("Left", replace(left, skin=None)),)), None)


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        ('material="Sample clot"', "Did you mean 'Sample cloth'"),
        ('group="cuff"', "Did you mean 'Cuff'"),
        ('colorSet="Paint" color="red"', "no colour set 'Paint'"),
        ('colorSet="Marks" color="blue"', "no whole face"),
        ('joints="tail_*"', "no vertex follows tail_*"),
        ('above="1.5"', "no whole face"),
    ],
)
def test_a_subpart_without_faces_is_an_error_in_a_check_and_a_warning_in_a_build(dresser, cli, mark, words):
    dna = dresser.dress(mark)
    report = cli("check", dresser.root / "Top.item.wsk", code=1).output
    assert "Top.item.wsk:3" in report and "matches no face" in report and words in report
    assert words in cli("build", dna, "-o", dresser.root / "Out.glb").stderr
    assert gamex.read(dresser.root / "Out.glb").asset.piece("Sleeve").mesh.triangle_count == 48


def test_a_mistyped_joint_among_good_ones_is_a_warning(dresser, cli):
    joint = samples.JOINTS[1]
    dresser.dress(f'joints="{joint} {samples.JOINTS[3]} {joint}x"')
    report = cli("check", dresser.root / "Top.item.wsk").output
    assert report.count("has no joint") == 1 and f"no joint '{joint}x'. Did you mean '{joint}'" in report


@pytest.mark.parametrize("mark", ['material=""', 'joints=" , "', 'below=""'])
def test_an_empty_mark_does_not_take_the_whole_mesh(dresser, cli, mark):
    assert "of <Subpart> is empty" in cli("solve", dresser.dress(mark), code=1).output
