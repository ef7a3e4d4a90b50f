"""Real pictures of levels."""

from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

import tube_person
import vox_files
from random_levels import awkward_kit, random_level
from tannery.conformance.samples import placed
from tannery.model import Material
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.scenery import Scenery, look
from tannery.stage.view import View
from tannery.stage.world import World
from tannery.tiles.art import asset_of
from tannery.tiles.kit import Art
from tannery.tiles.level.model import ArtObject, Decal, Level, Placed, Start, Trile
from tannery.tiles.slicing import sliced
from tannery.tiles.views import turned
from tannery.tiles.vox import read_vox
from tannery.tiles.vox.objects import shown_objects
from tannery.tiles.voxels import Voxels
from tile_kits import NOWHERE, level_of, small_kit, write_kit, write_level, write_picture

SIZE = (96, 80)
RED, GREEN, BLUE = range(3)
PRIMARIES = np.zeros((256, 4), np.uint8)
PRIMARIES[1:7] = np.c_[np.tile(np.eye(3), (2, 1)) * 255, np.repeat([255, 200], 3)]


@pytest.fixture(scope="module")
def person(tmp_path_factory):
    return tube_person.Person(tmp_path_factory.mktemp("person").resolve())


@pytest.fixture(scope="module")
def shared_view(person):
    return View(World(person.library), size=SIZE)


@pytest.fixture
def view(shared_view):
    """One scenery for all, so that most tests are also of changing it."""
    scenery = shared_view.scenery = shared_view.scenery or Scenery(Level(), {})
    scenery.hour, scenery.is_culled, scenery.shows_invisible, scenery.silhouetted = 12, True, False, None
    yield shared_view
    shared_view.resize(SIZE)
    shared_view.world.remove(shared_view.world.actors)


def show(view, level, kit=None, side=0):
    view.scenery.show(level, kit or small_kit())
    look(view.camera, side)
    view.frame()


def picture(view):
    return view.picture()[..., :3].astype(int)


def at(view, *points):
    x, y = view.project(np.array(points, float)).astype(int).T
    return picture(view)[y, x]


def primary_kit(**cells):
    arts = {
        name: Art(asset_of(name, Voxels.trile(own.astype(np.uint8), PRIMARIES)))
        for name, own in cells.items()
    }
    return {name: Trile(NOWHERE / name) for name in arts}, {NOWHERE / name: art for name, art in arts.items()}


def share_drawn_of_the_same_picture(view):
    view.scenery.is_culled = False
    whole = picture(view)
    assert view.scenery.drawn == view.scenery.total
    view.scenery.is_culled = True
    assert np.array_equal(picture(view), whole)
    return view.scenery.drawn / view.scenery.total


@pytest.mark.parametrize("seed", range(3))
def test_a_culled_picture_has_the_pixels_of_a_whole_one(view, seed):
    view.scenery.shows_invisible = seed == 1
    shares = []
    for side in (0, 1, 2, 3, seed + 0.5, 3.02 + 0.37 * seed):
        show(view, random_level(seed), awkward_kit(), side)
        if seed == 0:  # edges then run through the middles of pixels
            view.camera.target, view.camera.distance = np.full(3, 1 / 32), view.camera.focal_length / 16
        shares.append(share_drawn_of_the_same_picture(view))
    assert max(shares[:4]) < 0.6 and max(shares[4:]) < 0.95
    view.camera.is_orthographic = False
    view.orbit(20, 30)
    view.camera.distance = (20, 2, 8)[seed]
    assert share_drawn_of_the_same_picture(view) < 1


def test_so_has_one_of_a_sliced_file(view, data):
    name, side = "obj_story01", 8
    scene = read_vox(data / "vox" / f"{name}.vox")
    slices = sliced(list(shown_objects(scene).values()), scene.palette, side)
    kit = {
        NOWHERE / str(cell): Art(asset_of(name, Voxels.trile(cells, scene.palette, 0.3)))
        for cell, cells in slices.triles.items()
    }
    triles = {cell: Placed(str(first), turns) for cell, (first, turns) in slices.placed.items()}
    show(view, Level(0.3, {path.name: Trile(path) for path in kit}, triles), kit)
    shares = []
    for turn in (0, 1, 2, 3, 0.4):
        look(view.camera, turn)
        shares.append(share_drawn_of_the_same_picture(view))
    assert min(shares) < 0.8


def test_each_view_shows_the_frontmost_trixels_with_crisp_edges(view):
    random = np.random.default_rng(0)
    shapes = {"full": random.integers(1, 4, (4, 4, 4)), "airy": random.integers(-9, 4, (4, 4, 4)).clip(0)}
    names, kit = primary_kit(**shapes)
    triles, world = {}, np.zeros((12, 12, 12), int)
    for x, y, z in np.ndindex(3, 3, 3):
        name, turns = "airy" if (x + y + z) % 3 else "full", int(random.integers(4))
        triles[x - 1, y, z - 1] = Placed(name, turns)
        world[4 * x : 4 * x + 4, 4 * y : 4 * y + 4, 4 * z : 4 * z + 4] = turned(shapes[name], turns)
    for side in range(4):
        show(view, Level(1, names, triles), kit, side)
        view.camera.distance = view.camera.focal_length / 16
        rows = turned(world, -side)[..., ::-1]
        front = np.take_along_axis(rows, (rows > 0).argmax(2)[..., None], 2)[..., 0]
        seen = np.sort(colors := picture(view)[16:64, 24:72])
        assert np.array_equal(colors.argmax(2) + 1, front.T[::-1].repeat(4, 0).repeat(4, 1))
        assert (seen[..., 2] - seen[..., 1]).min() > 120


def test_a_floor_has_no_cracks_and_its_seams_do_not_show(view):
    cells = np.full((8, 8, 8), 1 + GREEN)
    cells[:, 3:] = 1 + RED
    cells[2, 0, 3] = cells[5:7, 0, 1] = cells[4, 0, 6] = 0
    names, kit = primary_kit(tile=cells[:, ::-1])
    triles = {(x, 0, z): Placed("tile", (x * z + x) % 4) for x in range(-12, 13) for z in range(-12, 13)}
    show(view, Level(1, names, triles), kit)
    view.camera.is_orthographic, view.camera.distance = False, 11
    for view.scenery.is_culled in (True, False):
        view.orbit(23, 25 if view.camera.elevation else 50)
        assert (picture(view).argmax(2) == GREEN).all()


def test_faces_between_triles_do_not_show_where_a_seam_runs_through_pixels(view):
    for side in (0.2, 0.5, 3.7):
        show(view, level_of("X#X#X#X#"), side=side)
        view.camera.target = np.array([3.5, 0.5, 0.5])
        view.camera.distance = view.camera.focal_length * view.camera.axes[0, 0] / 9
        view.pan(0.5, 0)
        share_drawn_of_the_same_picture(view)


def test_a_wall_that_is_seen_nearly_edge_on_has_no_cracks(view):
    show(view, random_level(140), awkward_kit())
    camera = view.camera
    camera.is_orthographic, camera.azimuth, camera.elevation = False, 71.77507108, -21.9002852
    camera.target, camera.distance = np.array([0.4574192, 1.84007219, -1.45198624]), 13.74511266
    view.resize((320, 240))
    share_drawn_of_the_same_picture(view)


def test_a_corner_shows_all_through_a_turn_even_far_from_the_origin(view):
    level = replace(level_of(), triles={(90_000, 0, 0): Placed("slab")})
    for turn in (0.15, 0.5, 0.85):
        show(view, level, side=turn)
        left, right = at(view, (90_000, 0.25, 0.5), (90_000.5, 0.25, 0))
        assert (left > right + 5).all() and right[RED] > right[BLUE]


def test_glass_is_blended_from_back_to_front_and_has_no_panes_inside(view):
    names, kit = primary_kit(red=np.full((2, 2, 2), 4 + RED), green=np.full((2, 2, 2), 4 + GREEN))
    triles = {(0, 0, 0): "red", (0, 0, -1): "green", (1, 0, 0): "green", (1, 0, -1): "red", (2, 0, 0): "red"}
    level = Level(1, names, {cell: Placed(name) for cell, name in triles.items()})
    show(view, level, kit)
    assert at(view, (0, 0.5, 0), (1, 0.5, 0)).argmax(1).tolist() == [RED, GREEN]
    look(view.camera, 2)
    assert at(view, (0, 0.5, 0), (1, 0.5, 0)).argmax(1).tolist() == [GREEN, RED]
    thin = at(view, (2, 0.5, 0))
    view.scenery.show(replace(level, triles={**level.triles, (2, 0, -1): Placed("red")}), kit)
    assert abs(at(view, (2, 0.5, 0)) - thin).max() < 15


def test_decals_lie_on_a_wall_and_on_each_other_and_follow_their_file(view, tmp_path, heard):
    first, second = write_picture(tmp_path / "é.png"), tmp_path / "later.png"
    decals = Decal("A", first, (1, 1, 0.5), (2, 2)), Decal("B", second, (1.7, 0.3, 0.5), (0.6, 0.6))
    level, points = level_of("### ###", decals=decals), [(0.5, 1.5, 0.5), (0.5, 0.5, 0.5), (1.7, 0.3, 0.5)]
    show(view, level)
    assert "later.png" in heard[0].text and at(view, points[2])[0, GREEN] < 60
    PIL.Image.new("RGB", (2, 2), (0, 255, 0)).save(second)
    view.scenery.show(level, small_kit())
    for view.camera.is_orthographic in (True, False):
        view.orbit(17, 11)
        assert at(view, *points).argmax(1).tolist() == [RED, BLUE, GREEN]
        patch = [(x, y, 0.5) for x in np.linspace(0.3, 1.1, 9) for y in np.linspace(0.3, 0.7, 9)]
        assert (at(view, *patch)[:, RED] < 60).all()
        picks = [view.scenery.pick(*view.camera.ray(*view.project(point))) for point in points]
        assert [pick.decal or pick.cell[1] for pick in picks] == [1, "A", "B"]


def test_invisible_triles_show_and_are_picked_only_as_ghosts(view):
    show(view, level_of("#?"))
    ray, sky = view.camera.ray(*view.project([1, 0.5, 0])), picture(view)
    assert view.scenery.pick(*ray) is None
    view.scenery.shows_invisible = True
    pick = view.scenery.pick(*ray)
    assert (pick.cell, pick.path) == ((1, 0, 0), None) and (picture(view) != sky).any(2).sum() > 1000
    assert view.scenery.drawn == view.scenery.total == 1


def test_any_asset_is_drawn_and_picked_by_its_pieces_even_if_mirrored(view):
    slab = small_kit()[NOWHERE / "slab.gamex.glb"].asset
    mirror = placed((1, 0, 0)) @ np.diag([-1.0, 1, 1, 1])
    paint = Material("Plain", {"DiffuseColor1": (0, 1, 0)})
    piece = replace(slab.pieces[0], name="Arm", transform=mirror, materials=(paint,), host_data={})
    art = ArtObject("Crane", NOWHERE, (1, 0, 0), turn=90, scale=2)
    show(view, Level(0.5, art=(art,)), {NOWHERE: Art(replace(slab, pieces=(piece,)))})
    assert np.allclose(view.scenery.box, [[-0.5, 0, -3], [1.5, 1, -1]])
    pick = view.scenery.pick(*view.camera.ray(*view.project([0.7, 0.4, 0])))
    assert (pick.art, pick.piece, pick.cell) == ("Crane", "Arm", None)
    assert np.allclose(
        [pick.point, pick.normal, pick.matrix[:3, 3]], [[0.7, 0.4, -1], [0, 0, 1], [0.5, 0, -2]]
    )
    red, green, _ = at(view, pick.point)[0]
    assert green > 230 and red < 30


def test_a_changed_asset_is_drawn_and_the_others_keep_their_draw_calls(view):
    names, kit = primary_kit(a=np.full((2, 2, 2), 1 + RED), b=np.full((2, 2, 2), 1 + BLUE))
    show(view, level := Level(1, names, {(0, 0, 0): Placed("a"), (1, 0, 0): Placed("b")}), kit)
    calls = set(view.scenery.objects(view.camera).children)
    view.scenery.show(level, kit | primary_kit(a=np.full((2, 2, 2), 1 + GREEN))[1])
    assert at(view, (0, 0.5, 0), (1, 0.5, 0)).argmax(1).tolist() == [GREEN, BLUE]
    assert len(calls ^ set(view.scenery.objects(view.camera).children)) == 2


def test_the_hour_tints_everything_and_a_silhouette_shows_only_where_one_is_hidden(view, person):
    (actor,) = view.world.open(person.root / "Body.gamex.glb")
    actor.position = np.array([0, -0.25, -3])
    show(view, level_of("#"))
    points = (0, 1.12, 0), (0, 0.88, 0), (0.4, 0.1, 0), (0.8, 0.5, 0)  # chest, belly, wall and sky
    day = at(view, *points)
    view.scenery.silhouetted = actor
    behind = at(view, *points)
    assert (behind != day).any(1).tolist() == [False, True, False, False] and behind[1].max() < 90
    view.scenery.silhouetted, view.scenery.hour = None, 0
    assert (at(view, *points).sum(1) < 0.7 * day.sum(1)).all()
    assert view.pick(*view.project(points[0])).actor is actor


def test_an_orthographic_camera_frames_pans_and_casts_rays_as_it_projects():
    camera, box = (
        Camera((200, 100), is_orthographic=True, azimuth=90, elevation=0),
        np.array([[0, 0, 0], [90, 2, 1.0]]),
    )
    camera.frame(box[None])
    assert np.allclose(camera.project(box), [[122, 94], [78, 6]])
    camera.pan(5, 7)
    camera.zoom(2)
    start, way = camera.ray(*(pixel := camera.project(box[1])))
    assert np.allclose(pixel, (66, -24)) and np.allclose(np.cross(box[1] - start, way), 0) and start[0] > 90


def test_a_snapshot_shows_a_level_from_its_start_or_as_asked(person, cli, tmp_path, heard):
    write_kit(person.root)
    level = level_of("####", folder=person.root, start=Start(view=1, hour=0))
    path, out = write_level(person.root / "Row.level.toml", level), tmp_path / "é.png"

    def bricks(*options):
        cli("stage", path, "--snapshot", out, "--size", "48x32", *options)
        pixels = np.array(PIL.Image.open(out), int)
        return np.count_nonzero((pixels[..., RED] > pixels[..., BLUE] + 20).any(0)), pixels.mean()

    (end, night), (length, day) = bricks(), bricks("--view", "Back", "--hour", 12)
    assert abs(end - 28) < 3 and abs(length - 42) < 3 and night < day / 2
    for wrong in (
        (path, "--hour", 25),
        (path, "--hour", "nan"),
        (path, "a.vox"),
        ("a.glb", "--view", "left"),
    ):
        cli("stage", "--snapshot", out, *wrong, code=2)
    vox_files.write(model := tmp_path / "Cube.VOX", vox_files.model(np.ones((3, 3, 3), np.uint8)))
    cli("stage", model, "--snapshot", out, "--size", "48x32")
    assert np.ptp(PIL.Image.open(out).getpixel((24, 16))) < 30  # the first of the default colours is white
    cli("stage", tmp_path / "Gone.vox", "--snapshot", out, code=1)
    assert "Gone.vox" in heard[-1].text
