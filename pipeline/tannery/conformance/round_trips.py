"""What goes into a host comes out again."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench, expect, expect_same, nudged
from tannery.conformance.comparing import TOLERANCE
from tannery.geometry import skinning, transforms
from tannery.geometry.editing import without_faces
from tannery.geometry.sampling import sample
from tannery.model import Array, Asset, Attribute, Clip, Mesh, Piece, Track


def _expect_whole(bench: Bench, found: Piece, wanted: Piece) -> None:
    derived = () if wanted.mesh and wanted.mesh.custom_normals else ("normals",)
    expect_same(found, wanted, TOLERANCE, {"name", "host_data", *derived, *bench.host.hidden_channels})


def _export_copy(bench: Bench, name: str) -> Piece:
    """A duplicate has no file to fall back on, so all that it exports has really been in the host."""
    copy = bench.artist.duplicate(bench.node(name))
    bench.artist.rename(copy, "Copy")
    expect_same(bench.export(copy), [bench.path("Copy")])
    return bench.piece("Copy")


def _points(asset: Asset, piece: Piece) -> Array:
    assert piece.final_mesh
    return transforms.transform_points(skinning.world_matrices(asset)[piece.name], piece.final_mesh.positions)


def _posed_points(asset: Asset, rotations: Array, translations: Array) -> Array:
    rig, piece = asset.skeleton, asset.pieces[0]
    assert rig and piece.mesh
    posed = skinning.rest_matrices(replace(rig, rotations=rotations, translations=translations))
    if piece.joint:
        return transforms.transform_points(
            posed[rig.joints.index(piece.joint)] @ piece.transform, piece.mesh.positions
        )
    return skinning.skinned(piece.mesh, posed @ transforms.inverse(skinning.rest_matrices(rig))).positions


def every_mesh_channel_goes_out_and_back(bench: Bench) -> None:
    bench.open_part()
    _expect_whole(bench, _export_copy(bench, "Coat"), bench.piece("Coat"))


def rest_matrices_lengths_and_properties_go_out_and_back(bench: Bench) -> None:
    bench.open_part()
    found, wanted = bench.host.read_skeleton(bench.node("Rig")), samples.skeleton()
    expect_same(found, wanted, TOLERANCE, ["rotations", "host_data"])
    expect_same(skinning.rest_matrices(found), skinning.rest_matrices(wanted), TOLERANCE)


def scaled_joints_go_out_and_back(bench: Bench) -> None:
    scales = np.ones((len(samples.JOINTS), 3))
    scales[0], scales[2] = 0.5, 3
    rig = replace(
        samples.skeleton(), scales=scales, transform=samples.placed((1, 0, 0), (0, 1, 0), (2, 2, 2))
    )
    sword = replace(samples.attachment("Sword", bench.path("Rig")), skeleton=rig)
    expect_same(bench.artist.visible_points(bench.open(sword)), _points(sword, sword.pieces[0]), 1e-4)
    found = bench.host.read_skeleton(bench.node("Rig"))
    expect_same(
        found.transform @ skinning.rest_matrices(found), rig.transform @ skinning.rest_matrices(rig), 1e-4
    )


def an_untouched_import_changes_no_byte(bench: Bench) -> None:
    rig = bench.path("Rig")
    bench.open_part()
    for asset in (
        samples.prop("Crate"),
        samples.attachment("Sword", rig),
        samples.breakable("Vase"),
        samples.wave(rig),
    ):
        bench.open(asset)
    before = bench.files()
    bench.artist.set_time(0.25)
    expect_same(bench.export(), [])
    expect_same(bench.files(), before)


def an_edit_changes_only_its_own_channel(bench: Bench) -> None:
    node = bench.open_part()
    before = bench.piece("Coat")
    bench.artist.move_vertex(node, 3, NUDGE)
    expect_same(bench.export(), [bench.path("Coat")])
    wanted = before.with_meshes(lambda mesh: nudged(mesh, 3))
    expect_same(bench.piece("Coat"), wanted, 0, ["positions", "normals", "shapes"])
    expect_same(bench.piece("Coat"), wanted, TOLERANCE, ["normals"])
    expect_same(bench.export(), [])


def a_property_edit_keeps_the_mesh_bit_for_bit(bench: Bench) -> None:
    node = bench.open_part()
    before = bench.mesh("Coat")
    bench.artist.rename(node, "Overcoat")
    expect_same(bench.export(node), [bench.path("Coat")])
    expect_same(bench.piece("Coat").name, "Overcoat")
    expect_same(bench.mesh("Coat"), before)


def a_pose_deforms_the_view_and_never_the_file(bench: Bench) -> None:
    bench.open_part()
    bench.open(samples.attachment("Sword", bench.path("Rig")))
    bench.artist.turn_joint(bench.node("Rig"), "arm", 0.8)
    rig = samples.skeleton()
    rotations = rig.rotations.copy()
    rotations[2] = transforms.quaternion_product(
        rotations[2], transforms.from_euler(np.array([0.8, 0, 0]), "XYZ")
    )
    for name in ("Coat", "Sword"):
        wanted = _posed_points(bench.read(name), rotations, rig.translations)
        expect_same(bench.artist.visible_points(bench.node(name)), wanted, TOLERANCE)
    expect_same(bench.export(), [])
    _expect_whole(bench, _export_copy(bench, "Sword"), bench.piece("Sword"))


def a_posed_skin_exports_at_rest(bench: Bench) -> None:
    bench.open_part()
    bench.artist.turn_joint(bench.node("Rig"), "spine", 1.0)
    _expect_whole(bench, _export_copy(bench, "Coat"), bench.piece("Coat"))
    expect_same(bench.read("Copy").skeleton, bench.rig())


def unapplied_and_negative_scale_stay(bench: Bench) -> None:
    transform = samples.placed((0.5, 0, 0), (0, 0.4, 0), (-1, 2, 0.5))
    for name, asset in (("Coat", samples.part("Coat", bench.path("Rig"))), ("Crate", samples.prop("Crate"))):
        piece = replace(asset.pieces[0], transform=transform)
        node = bench.open(replace(asset, pieces=(piece,)))
        expect_same(bench.artist.visible_points(node), _points(bench.read(name), piece), TOLERANCE)
        copy = bench.artist.duplicate(node)
        bench.artist.rename(copy, f"{name}2")
        bench.export(copy)
        _expect_whole(bench, bench.piece(f"{name}2"), piece)


def centimetres_and_inches_make_no_difference(bench: Bench) -> None:
    for unit in (0.01, 0.0254):
        with bench.artist.empty_scene(unit):
            node = bench.open_part()
            bench.open(samples.wave(bench.path("Rig")))
            rig = bench.node("Rig")
            expect_same(
                bench.host.read_skeleton(rig), samples.skeleton(), TOLERANCE, ["rotations", "host_data"]
            )
            expect_same(
                bench.host.read_clips(rig, None)[0].tracks[0],
                bench.read("Wave").clips[0].tracks[0],
                TOLERANCE,
            )
            expect_same(
                bench.artist.visible_points(bench.open(samples.prop("Crate"))),
                _points(bench.read("Crate"), bench.piece("Crate")),
                TOLERANCE,
            )
            expect_same(bench.export(), [])
            _expect_whole(bench, bench.host.read_piece(node, None), bench.piece("Coat"))


def edits_in_component_mode_are_exported(bench: Bench) -> None:
    node = bench.open_part()
    before = bench.piece("Coat")
    bench.artist.move_vertex(node, 6, NUDGE, stay_in_component_mode=True)
    expect_same(bench.export(*bench.host.selection()), [bench.path("Coat")])
    expect_same(bench.piece("Coat"), before.with_meshes(lambda mesh: nudged(mesh, 6)), TOLERANCE, ["normals"])
    bench.host.select([node])
    expect_same(bench.export(), [])


def engines_get_the_modifiers_result_and_artists_the_cage(bench: Bench) -> None:
    node = bench.open_part()
    cage = bench.mesh("Coat")
    bench.artist.add_modifier(node, "mirror")
    bench.artist.add_modifier(node, "subdivision")
    shown = bench.artist.visible_points(node)
    bench.artist.turn_joint(bench.node("Rig"), "spine", 1.0)
    expect_same(bench.export(), [bench.path("Coat")])
    piece = bench.piece("Coat")
    expect_same(piece.mesh, cage)
    result = piece.evaluated
    assert result and result.skin
    expect_same(result.positions, shown, TOLERANCE)
    expect_same(len(result.face_sizes), 2 * len(cage.corner_vertices))
    expect_same(len(np.unique(result.skin.vertices)), result.vertex_count)
    expect_same(result.shapes["Wide"].deltas[:, 0], result.positions[:, 0] * 0.3, TOLERANCE)
    with bench.artist.empty_scene(1.0):
        bench.load(bench.path("Coat"))
        expect_same(bench.artist.visible_points(bench.node("Coat")), shown, TOLERANCE)
        expect_same(bench.export(), [])
        bench.artist.move_vertex(bench.node("Coat"), 0, NUDGE)
        bench.export()
        expect_same(
            _points(bench.read("Coat"), bench.piece("Coat")),
            bench.artist.visible_points(bench.node("Coat")),
            TOLERANCE,
        )


def numbered_and_foreign_names_stay(bench: Bench) -> None:
    names = ["Coat.001", "Manteau d'été", "鎧の胴", "Ж" * 70]
    rig = replace(samples.skeleton(), joints=(*samples.JOINTS[:-2], "脚.001", "x" + "Ф" * 70))
    mesh = samples.rich_mesh()
    skin = mesh.skin and replace(mesh.skin, names=rig.joints)
    for name in names:
        piece = Piece(name, replace(mesh, skin=skin), (samples.material(name, 1, 1, 0),) * 3)
        node = bench.open(Asset(name, (piece,), rig, bench.path("Rig")))
        bench.edit(node, lambda piece: piece.with_meshes(lambda mesh: nudged(mesh, 1)))
        expect_same(bench.export(), [bench.path(name)])
        shown = bench.host.read_piece(node, None)
        expect_same(
            [shown.name, shown.materials[0] and shown.materials[0].name, shown.mesh and shown.mesh.skin],
            [name, name, skin],
        )


def namesakes_keep_their_own_names(bench: Bench) -> None:
    first, second = samples.prop("Crate"), samples.prop("Crate")
    second = replace(
        second.with_materials(lambda material: samples.material(material.name, 1, 0, 0)), name="Other"
    )
    for node in (bench.open(first), bench.open(second)):
        bench.edit(
            node,
            lambda piece: piece.with_materials(
                lambda found: replace(found, values=found.values | {"Metallic": 1.0})
            ),
        )
    expect_same(set(bench.export()), {bench.path("Crate"), bench.path("Other")})
    for asset in (first, second):
        metal = asset.with_materials(lambda found: replace(found, values=found.values | {"Metallic": 1.0}))
        expect_same(bench.piece(asset.name), metal.pieces[0], TOLERANCE)


def a_breakable_prop_is_one_asset(bench: Bench) -> None:
    vase = samples.breakable("Vase")
    bench.open(vase)
    for piece in vase.pieces[1:]:
        expect_same(bench.artist.visible_points(bench.node(piece.name)), _points(vase, piece), TOLERANCE)
    bench.artist.rename(bench.artist.duplicate(bench.node("Shard2")), "Shard3")
    with bench.host.transaction("Delete"):
        bench.host.delete([bench.node("Shard0")])
    expect_same(bench.export(bench.node("Shard1")), [bench.path("Vase")])
    wanted = (vase.pieces[0], *vase.pieces[2:], replace(vase.pieces[3], name="Shard3"))
    expect_same(bench.read("Vase").pieces, wanted, TOLERANCE, ["normals"])


def a_clip_plays_on_the_shared_skeleton(bench: Bench) -> None:
    node = bench.open_part()
    wave = samples.wave(bench.path("Rig"))
    bench.open(wave)
    expect_same(bench.names(), ["Coat", "Rig"])
    for seconds in (0.25, 0.5, 1.0):
        bench.artist.set_time(seconds)
        rig = samples.skeleton()
        rig.translations[0], rig.rotations[2] = (
            sample(track, np.array([seconds]))[0] for track in wave.clips[0].tracks
        )
        expect_same(
            bench.artist.visible_points(node),
            _posed_points(bench.read("Coat"), rig.rotations, rig.translations),
            1e-4,
        )


def any_clip_can_be_the_one_that_plays(bench: Bench) -> None:
    node, wave = bench.open_part(), samples.wave(bench.path("Rig"))
    travel = wave.clips[0].tracks[0]
    bench.open(wave)
    bench.open(replace(wave, name="Back", clips=(Clip("Back", (replace(travel, values=-travel.values),)),)))
    bench.artist.set_time(1.0)
    waving, rig = bench.artist.visible_points(node), samples.skeleton()
    rig.translations[0] = -travel.values[-1]
    for name, wanted in (
        ("Back", _posed_points(bench.read("Coat"), rig.rotations, rig.translations)),
        ("Wave", waving),
    ):
        with bench.host.transaction("Play Clip"):
            bench.host.play_clip(bench.node("Rig"), name)
        bench.artist.set_time(1.0)
        expect_same(bench.artist.visible_points(node), wanted, 1e-4)
        expect_same(bench.export(), [])


def an_edited_clip_goes_back_to_its_own_file(bench: Bench) -> None:
    wave = samples.wave(bench.path("Rig"))
    bench.open(wave)
    travel, turn = wave.clips[0].tracks
    farther = replace(travel, values=travel.values * 2)
    with bench.host.transaction("Edit"):
        bench.host.write_clips(bench.node("Rig"), [Clip("Wave", (farther, turn)), Clip("Step", (travel,))])
    step = bench.project.root / "Rig_clips" / "Step.gamex.glb"
    expect_same(set(bench.export()), {bench.path("Wave"), step})
    for found, wanted in zip(bench.read("Wave").clips[0].tracks, (farther, turn), strict=True):
        expect_same(np.abs(sample(found, wanted.times)), np.abs(sample(wanted, wanted.times)), TOLERANCE)
    expect_same(bench.export(), [])


def a_props_own_animation_goes_out_and_back(bench: Bench) -> None:
    crate, times = samples.prop("Crate"), samples.floats([0, 1])
    piece = crate.pieces[0].with_meshes(lambda mesh: replace(mesh, shapes=samples.rich_mesh().shapes))
    tracks = (
        Track("piece", "Crate", "translation", times, samples.floats([[1, 2, 3], [3, 2, 1]])),
        Track("piece", "Crate", "scale", times, samples.floats([[1, 1, 1], [1, 2, 3]]), "STEP"),
        Track("piece", "Crate", "shape", times, samples.floats([[0], [1]]), shape="Wide"),
    )
    node = bench.open(replace(crate, pieces=(piece,), clips=(Clip("Slide", tracks),)))
    bench.artist.set_time(1.0)
    assert piece.mesh
    wanted = transforms.transform_points(
        samples.placed((3, 2, 1), (0.1, 0.2, 0.3), (1, 2, 3)),
        piece.mesh.positions * samples.floats([1.3, 1, 1]),
    )
    expect_same(bench.artist.visible_points(node), wanted, TOLERANCE)
    expect_same(bench.export(), [])
    _expect_whole(bench, _export_copy(bench, "Crate"), piece)
    copied = [track for clip in bench.read("Copy").clips for track in clip.tracks]
    expect_same(copied, bench.read("Crate").clips[0].tracks, TOLERANCE, ["target"])


def what_the_host_hides_passes_through_or_is_listed(bench: Bench) -> None:
    def with_extras(mesh: Mesh) -> Mesh:
        wear = Attribute("vertex", mesh.positions[:, :1].copy())
        return replace(mesh, loose_edges=np.array([[0, 3]], np.int32), attributes={"Wear": wear})

    asset = samples.part("Coat", bench.path("Rig"))
    node = bench.open(replace(asset, pieces=(asset.pieces[0].with_meshes(with_extras),)))
    before = bench.mesh("Coat")
    bench.artist.move_vertex(node, 0, NUDGE)
    bench.export(node)
    expect_same(bench.mesh("Coat"), nudged(before, 0), TOLERANCE, ["normals"])
    bench.edit(node, lambda piece: piece.with_meshes(lambda mesh: without_faces(mesh, np.array([2]))))
    expect_same(bench.export(node), [bench.path("Coat")])
    for channel in ("seams", "loose_edges", "attributes", "groups"):
        if channel in bench.host.hidden_channels:
            bench.expect_told("warning", "does not keep", f"its {channel.replace('_', ' ')}")
        else:
            expect(getattr(bench.mesh("Coat"), channel) is not None, f"its {channel} to stay")


def another_hosts_data_passes_through(bench: Bench) -> None:
    foreign = {"another host": {"history": [1, {"two": None}]}}
    asset = samples.part("Coat", bench.path("Rig"))
    asset = asset.with_materials(
        lambda material: replace(material, values=material.values | {"Fuzz": 0.5}, host_data=foreign)
    )
    node = bench.open(replace(asset, pieces=(replace(asset.pieces[0], host_data=foreign),)))
    bench.edit(
        node,
        lambda piece: piece.with_materials(
            lambda found: replace(found, values=found.values | {"Metallic": 1.0})
        ),
    )
    bench.artist.move_vertex(node, 0, NUDGE)
    bench.export()
    piece = bench.piece("Coat")
    expect_same(piece.host_data["another host"], foreign["another host"])
    for material in filter(None, piece.materials):
        expect_same(
            [material.host_data, material.values["Fuzz"], material.values["Metallic"]], [foreign, 0.5, 1.0]
        )
