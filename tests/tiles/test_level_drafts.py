"""Saving a level with its sculpted assets, and following its files."""

import stat
import weakref
from dataclasses import replace

import pytest
from PIL import Image

from tannery.assets.storing import encoded
from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.project import project_for
from tannery.tiles import undo_steps
from tannery.tiles.art import is_repainted
from tannery.tiles.draft import Draft
from tannery.tiles.kit import image_files, read_art
from tannery.tiles.level.model import Level, Placed, Start, Trile, Volume
from tannery.tiles.level.reading import read_level
from tannery.tiles.restoring import restore_file
from tile_kits import trile_art, write_art, write_level


def cube(color):
    return trile_art([[[color]]], name="cube")


@pytest.fixture
def project(root):
    return project_for(root)


@pytest.fixture
def asset(root):
    write_art(root / "cube.gamex.glb", cube(1))
    return root / "cube.gamex.glb"


@pytest.fixture
def draft(root, asset):
    level = Level(1.0, {"cube": Trile(asset)}, {(0, 0, 0): Placed("cube")})
    return Draft.open(write_level(root / "Yard.level.toml", level))


def place(draft, x=1):
    draft.edit("Place", replace(draft.level, triles={**draft.level.triles, (x, 0, 0): Placed("cube")}))


def sculpt(draft, color):
    draft.edit("Paint", kit={**draft.kit, draft.level.assets[0]: cube(color)})


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def color_in(path):
    art = read_art(path)
    assert not is_repainted(art.asset.pieces[0]), "the texture is not the one for this mesh"
    return art.voxels.cells.item()


def test_a_drag_is_one_step_and_undoing_it_leaves_nothing_to_save(draft, project):
    drag = object()
    for size in (2.0, 3.0):
        draft.edit("Resize", replace(draft.level, cell_size=size), gesture=drag)
    assert draft.is_modified
    draft.undo()
    assert (draft.level.cell_size, draft.is_modified, draft.save(project)) == (1, False, [])


def test_undo_and_redo_work_across_saves(draft, project, asset):
    texture = asset.parent / "textures" / "cube.png"
    sculpt(draft, 2)
    place(draft)
    assert draft.save(project) == [texture, asset, draft.path]
    assert (color_in(asset), draft.is_modified, draft.reload_changed()) == (2, False, [])
    assert [version.kind for version in history.saved_versions(project, asset)] == ["backup"]
    for step, color, triles in (
        (draft.undo, 2, 1),
        (draft.undo, 1, 1),
        (draft.redo, 2, 1),
        (draft.redo, 2, 2),
    ):
        step()
        assert draft.is_modified
        draft.save(project)
        assert (color_in(asset), len(read_level(draft.path).triles)) == (color, triles)
    assert list(texture.parent.iterdir()) == [texture]


def test_a_save_keeps_what_people_wrote(draft, project, asset):
    append(draft.path, '[[volume]] # mine\nname="A"\nlow=[0,0,0]\nhigh=[1,1,1]\nmusic="calm"\n')
    draft = Draft.open(draft.path)
    sculpt(draft, 2)
    assert draft.path not in draft.save(project)
    draft.edit("Rename", replace(draft.level, volumes=(Volume("B", (0, 0, 0), (1, 1, 1)),)))
    draft.edit("Grow", replace(draft.level, volumes=(Volume("B", (0, 0, 0), (2, 2, 2)),)))
    draft.save(project)
    assert (
        '[[volume]]  # mine\nname = "B"\nlow = [0, 0, 0]\nhigh = [2, 2, 2]\nmusic' in draft.path.read_text()
    )


@pytest.mark.parametrize("theirs", ["level", "asset", "texture", "read-only"])
def test_a_refused_save_writes_nothing_and_keeps_all_for_restore(draft, project, asset, theirs):
    sculpt(draft, 2)
    place(draft)
    texture = asset.parent / "textures" / "cube.png"
    if theirs == "level":
        append(draft.path, "# theirs\n")
    elif theirs == "asset":
        write_art(asset, cube(3))
    elif theirs == "texture":
        Image.new("RGB", (9, 9)).save(texture)
    else:
        draft.path.chmod(stat.S_IREAD)
    before = {path: path.read_bytes() for path in (draft.path, asset, texture)}
    assert draft.reload_changed() == []
    with pytest.raises(TanneryError, match="kept for Restore") as caught:
        draft.save(project)
    assert caught.value.refusal == (None if theirs == "read-only" else "changed_on_disk")
    assert draft.is_modified and before == {path: path.read_bytes() for path in before}
    draft.path.chmod(stat.S_IREAD | stat.S_IWRITE)
    for path in (draft.path, asset):
        restore_file(project, history.saved_versions(project, path)[0])
    assert (color_in(asset), read_level(draft.path)) == (2, draft.level)


def test_overwriting_spares_a_painted_texture(draft, project, asset):
    sculpt(draft, 2)
    [texture] = image_files(read_art(asset).asset)
    Image.new("RGB", (9, 9)).save(texture)
    painting = texture.read_bytes()
    draft.save(project, overwrite=True)
    assert (color_in(asset), texture.read_bytes()) == (2, painting)


def test_a_texture_that_another_trile_uses_stays(draft, project, asset):
    twin = asset.with_name("twin.gamex.glb")
    twin.write_bytes(asset.read_bytes())
    level = replace(draft.level, kit={**draft.level.kit, "twin": Trile(twin)})
    draft.edit("Add", level, {**draft.kit, twin: read_art(twin)})
    sculpt(draft, 2)
    draft.save(project)
    assert (color_in(asset), color_in(twin)) == (2, 1)


def test_a_copy_in_another_folder_keeps_its_texture(draft, project, asset):
    (twin := asset.parent / "other" / "twin.gamex.glb").parent.mkdir()
    twin.write_bytes(encoded(twin, read_art(asset).asset))
    sculpt(draft, 2)
    draft.save(project)
    assert (color_in(asset), color_in(twin)) == (2, 1)


def test_a_copy_beside_it_keeps_its_texture_though_it_is_not_in_the_level(draft, project, asset):
    twin = asset.with_name("cube - Copy.gamex.glb")
    twin.write_bytes(asset.read_bytes())
    for color in (2, 3):
        sculpt(draft, color)
        draft.save(project)
    assert (color_in(asset), color_in(twin), len(list((asset.parent / "textures").iterdir()))) == (3, 1, 2)


def test_a_restored_trile_gets_its_texture_back_but_not_over_painting(draft, project, asset, cli):
    for color in (2, 3):
        sculpt(draft, color)
        draft.save(project)
    cli("restore", asset, 2)
    assert color_in(asset) == 1
    [texture] = image_files(read_art(asset).asset)
    Image.new("RGB", (9, 9)).save(texture)
    painting = texture.read_bytes()
    cli("restore", asset, 1)
    assert texture.read_bytes() == painting


def test_a_level_that_lost_a_sculpted_trile_is_reloaded_only_once_that_is_saved(draft, project, asset):
    sculpt(draft, 2)
    write_level(draft.path, Level())
    assert draft.reload_changed() == [] and draft.is_modified
    draft.save(project)
    assert (draft.reload_changed(), draft.level, color_in(asset)) == ([draft.path], Level(), 2)


def test_undo_steps_are_bounded_by_their_memory(draft, asset, monkeypatch):
    monkeypatch.setattr(undo_steps, "MOST_BYTES", 1_000_000)
    for hour in range(250):
        draft.edit("Hour", replace(draft.level, start=Start(hour=hour)))
    assert len(draft.done) == 200
    draft.edit("Fill", replace(draft.level, triles={(x, 1, 0): Placed("cube") for x in range(2000)}))
    for x in range(20):
        grid, voxels = weakref.ref(draft.level.grid), weakref.ref(draft.kit[asset].voxels)
        place(draft, x)
        sculpt(draft, 2)
        assert grid() is None and voxels() is None
    assert 20 < len(draft.done) < 30


def test_new_files_never_replace_others_unasked(draft, project, asset):
    with pytest.raises(TanneryError) as caught:
        Draft(draft.path, Level(), {}).save(project)
    assert caught.value.refusal == "file_taken"
    new = Draft(asset.with_name("New.level.toml"), Level(), {})
    new.edit("Add", draft.level, {asset: cube(2)})
    with pytest.raises(TanneryError, match="a file of this name"):
        new.save_as(project, new.path, overwrite=True)
    assert color_in(asset) == 1 and not new.path.exists()


def test_save_as_keeps_the_links_and_the_old_file(draft, project, root):
    first, before = draft.path, draft.path.read_bytes()
    place(draft)
    draft.save_as(project, root / "levels" / "Copy.level.toml")
    assert (draft.path.name, draft.is_modified, first.read_bytes()) == ("Copy.level.toml", False, before)
    assert read_level(draft.path) == draft.level


def test_a_level_that_would_not_open_is_not_saved(draft, project):
    draft.edit("Place", replace(draft.level, triles={(0, 0, 10**6): Placed("cube")}))
    with pytest.raises(TanneryError, match="would not open again"):
        draft.save(project)
    assert list(read_level(draft.path).triles) == [(0, 0, 0)]


def test_changed_files_are_read_again(draft, asset, heard):
    calls = []
    draft.on_change.append(lambda: calls.append(1))
    place(draft)
    write_art(asset, cube(3))
    assert (draft.reload_changed(), draft.reload_changed(), len(calls)) == ([asset], [], 2)
    draft.undo()
    assert draft.kit[asset].voxels.cells.item() == 3 and not draft.is_modified

    [texture] = set(draft.files) - {draft.path, asset}
    Image.new("RGB", (9, 9)).save(texture)
    assert draft.reload_changed() == [asset]

    append(draft.path, '"5 0 0" = ')
    assert (draft.reload_changed(), draft.reload_changed(), len(heard)) == ([], [], 1)
    append(draft.path, '"cube"\n')
    assert draft.reload_changed() == [draft.path]
    assert (5, 0, 0) in draft.level.triles and not draft.is_modified


def test_a_level_opens_without_an_asset_and_takes_it_when_it_comes(draft, project, asset, heard):
    data = asset.read_bytes()
    asset.unlink()
    draft = Draft.open(draft.path)
    assert "does not exist" in heard[0].text and draft.kit[asset].voxels is None
    place(draft)
    assert draft.save(project) == [draft.path]
    asset.write_bytes(data)
    assert draft.reload_changed() == [asset] and draft.kit[asset].voxels
