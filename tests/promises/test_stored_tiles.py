"""The first release's voxels and levels open whole, and their export keeps what engines read of it."""

from dataclasses import replace

import pytest

from promises.bumping import newer
from tannery import TanneryError, gamex
from tannery.gamex.links import read_tree
from tannery.tiles.art import is_repainted, is_watertight, voxels_of
from tannery.tiles.level.model import ArtObject, Clause, Decal, Level, Placed, Script, Start, Trile, Volume
from tannery.tiles.level.reading import read_level
from vox_files import model, palette, write


def test_voxels(stored):
    [piece] = gamex.read(stored.root / "tiles/Step.gamex.glb").asset.pieces
    voxels = voxels_of(piece)
    assert voxels.cells.tolist() == [[[1, 1], [0, 2]], [[1, 1], [0, 0]]]
    assert voxels.palette[1:3].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert (voxels.size, voxels.pivot, is_watertight(piece), is_repainted(piece)) == (
        1,
        (1, 0, 1),
        True,
        False,
    )
    with pytest.raises(TanneryError, match=r"version 9.*Update Tannery"):
        voxels_of(replace(piece, host_data={"tiles": piece.host_data["tiles"] | {"version": 9}}))


def test_an_untouched_assets_seal_still_lets_it_be_made_again(own_copy, cli):
    vox, asset = own_copy.root / "tiles/Step.vox", own_copy.root / "tiles/Step.gamex.glb"
    write(vox, model([[[1]]]), palette())
    with newer(asset):
        cli("tiles", "mesh", vox, "-o", asset, code=1)
    cli("tiles", "mesh", vox, "-o", asset)
    assert voxels_of(gamex.read(asset).asset.pieces[0]).cells.tolist() == [[[1]]]


def test_a_level(stored):
    path, step = stored.root / "tiles/Yard.level.toml", stored.root / "tiles/Step.gamex.glb"
    floor = {(x, 0, z): Placed("step") for x in (0, 1) for z in (-1, 0)}
    leave = Script(
        "Leave",
        (Clause("volume.enter", {"volume": "Gate"}), Clause("level.start")),
        (Clause("is_view", {"view": "back", "not": True}),),
        (Clause("say", {"text": "Très bien", "seconds": 2}), Clause("finish")),
        once=True,
        enabled=False,
    )
    assert read_level(path) == Level(
        cell_size=2,
        kit={"step": Trile(step, "none", see_through=True), "block": Trile(None, "all")},
        triles=floor | {(2, 1, 0): Placed("step", 1, (0, 0.5, 0)), (4, 1, -1): Placed("block")},
        art=(ArtObject("Stair", step, (4, 1, -1), turn=45, scale=0.5),),
        decals=(Decal("Sign", stored.root / "art/Paint.png", (1, 2, 0.5), (2, 1), 30, -90, True),),
        volumes=(Volume("Gate", (5.5, 1, -0.5), (6.5, 3, 0.5), enabled=False),),
        scripts=(leave,),
        start=Start((0, 1, 0), view=1, hour=18.5),
    )
    with newer(path), pytest.raises(TanneryError, match=r"version 9.*Update Tannery"):
        read_level(path)


def holds(new, old):
    """Whether it has all of `old`. Objects may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_an_export_gives_engines_the_extras_that_it_gave(own_copy, cli):
    def extras(name):
        nodes = read_tree(own_copy.root / "tiles" / name)["nodes"]
        return next(node["extras"] for node in nodes if "tannery_level" in node.get("extras", {}))

    cli("tiles", "export", own_copy.root / "tiles/Yard.level.toml", "-o", own_copy.root / "tiles/Again.glb")
    assert extras("Yard.glb")["tannery_level"]["version"] == 1
    assert holds(extras("Again.glb"), extras("Yard.glb"))
