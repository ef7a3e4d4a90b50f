"""Real pictures, drawn by whatever driver the machine has."""

import io
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

import tube_person
from tannery import gamex
from tannery.character.build import assemble
from tannery.conformance.samples import floats, placed
from tannery.model import Asset, ColorSet, Image, Material, Mesh, Piece, Texture
from tannery.stage.gpu.driver import driver_advice, require_gpu
from tannery.stage.view import View
from tannery.stage.world import World

SIZE = (96, 80)


@pytest.fixture(scope="module")
def person(tmp_path_factory):
    return tube_person.Person(tmp_path_factory.mktemp("person").resolve())


@pytest.fixture(scope="module")
def shared_view(person):
    return View(World(person.library), size=SIZE)


@pytest.fixture
def view(shared_view):
    yield shared_view
    shared_view.world.remove(shared_view.world.actors)
    shared_view.camera.azimuth, shared_view.camera.elevation = 0, 10


def picture(view):
    return view.picture()[..., :3].astype(int)


def png(*rows):
    PIL.Image.fromarray(np.array(rows, np.uint8)).save(stream := io.BytesIO(), "PNG")
    return Image("made.png", None, stream.getvalue())


def card(person, view, material, transform=None, **mesh):
    """The colours at the top left and the top right of an upright square."""
    corners, uvs = (
        floats([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]),
        floats([[0, 1], [1, 1], [1, 0], [0, 0]]),
    )
    square = Mesh(corners, np.array([4], np.int32), np.arange(4, dtype=np.int32), uv_sets={"UV": uvs}, **mesh)
    piece = Piece("Card", square, (material,), np.eye(4) if transform is None else transform)
    (path := person.root / "Card.glb").write_bytes(gamex.encode(Asset("Card", (piece,)), person.root))
    view.world.remove(view.world.actors)
    (actor,) = view.world.open(path)
    view.frame()
    x, y = view.project(actor.box[0] + [[0.25, 0.75, 0], [0.75, 0.75, 0]]).astype(int).T
    return picture(view)[y, x]


def test_the_gpu_draws_a_shaped_and_posed_character_as_its_build_and_where_picking_finds_it(person, view):
    dna = person.dna(Weight=1.5, Tall=0.5, Nod=0.3, Shins=1)
    build = assemble(dna, person.library.solve(dna), [person.walk])
    (path := person.root / "Built.glb").write_bytes(gamex.encode(build, person.root, with_source=False))
    pictures = []
    view.orbit(50, 0)
    for file in (path, dna):
        view.world.remove(view.world.actors)
        (actor,) = view.world.open(file)
        actor.play(build.clips[0])
        actor.time, actor.heading = 0.7, 0.4
        if not pictures:
            view.frame()
        pictures.append(picture(view))
    # A bone pose turns normals here, where a build works them out anew: the neck's crease differs.
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 30).mean() < 0.006

    actor.highlight(
        {level.mesh: np.ones(level.mesh.vertex_count) for level in actor.form.levels}, (1, 0, 0, 1)
    )
    red, green, _ = np.moveaxis(picture(view), 2, 0)
    drawn = (red - green)[::4, 32:64:2]
    hits = [[view.pick(x + 0.5, y + 0.5) for x in range(32, 64, 2)] for y in range(0, SIZE[1], 4)]
    picked = np.array([[bool(hit and hit.actor) for hit in row] for row in hits])
    assert picked.sum() > 40 and drawn[picked].min() > 100 > drawn[~picked].max() - 20


def test_a_hit_names_the_source_face_and_the_ground_is_hit_beside_it(person, view):
    (actor,) = view.world.open(person.dna())
    actor.position = np.array([2.0, 0, -1])
    view.frame([actor])
    place = view.project(actor.position + np.array([0.05, 1.32, 0.2]))
    hit = view.pick(*place)
    assert (hit.actor, hit.slot, hit.mesh) == (actor, "Top", actor.parts[1].asset.pieces[0].mesh)
    corners = slice(4 * hit.face, 4 * hit.face + 4)
    on_face = hit.weights @ hit.mesh.positions[hit.mesh.corner_vertices[corners]]
    assert on_face + actor.position == pytest.approx(hit.point, abs=1e-4)
    assert hit.weights @ hit.mesh.uv_sets["Main"][corners] == pytest.approx(hit.uv, abs=1e-5)
    assert view.project(hit.point) == pytest.approx(place)
    ground = view.pick(*view.project([2.7, 0, -1]))
    assert ground.actor is None and ground.point == pytest.approx([2.7, 0, -1])
    assert view.pick(2, 0) is None
    view.pan(7, -3)
    assert view.project(hit.point) - place == pytest.approx([7, -3], abs=0.5)


def test_a_crowd_uploads_its_parts_once_and_leaves_nothing_behind(person, view):
    empty, nothing = picture(view), view.gpu_bytes
    view.world.open(person.dna(Weight=1))
    view.draw()
    one = view.gpu_bytes
    for weight in (0.2, 0.5, 2):
        view.world.open(person.dna(Weight=weight))
    plain = picture(view)
    assert view.gpu_bytes == one > nothing
    view.world.selection = view.world.actors
    assert (picture(view) != plain).any()
    view.world.remove(view.world.actors)
    assert (picture(view) == empty).all() and view.gpu_bytes == nothing


def test_textures_cut_outs_vertex_colours_and_mirrors(person, view):
    image = png([(255, 0, 0, 255), (0, 255, 0, 0)], [(0, 0, 255, 255)] * 2)
    textures = {"DiffuseTexture": Texture(image, nearest=True)}
    assert card(person, view, Material("M", {}, textures)).argmax(axis=1).tolist() == [0, 1]
    mirror = placed((0, 0, 0), (0, 0, 0), (-1, 1, 1))
    assert card(person, view, Material("M", {}, textures), mirror).argmax(axis=1).tolist() == [1, 0]
    assert view.pick(SIZE[0] / 2, SIZE[1] / 2).actor
    textures["OpacityTexture"] = Texture(image, "a", nearest=True)
    for mode in ("MASK", "BLEND"):
        solid, gap = card(person, view, Material("M", {"AlphaMode": mode}, textures))
        assert solid[0] > 180 and gap[1] < 130
    colours = {"C": ColorSet(floats([[0, 0, 1, 1]] * 4))}
    left, _ = card(person, view, Material("M", {"VertexColor": True}), color_sets=colours)
    assert left[2] > left[0] + 100


def test_the_solid_share_of_a_see_through_material_hides_what_is_behind_it(person, view):
    for name, colour in (("Front", (1, 0, 0)), ("Back", (0, 1, 0))):
        mesh, paint = tube_person.tubes(tube_person.trunk(0.3, 0, 1, 2)), {"DiffuseColor1": colour}
        piece = Piece(name, mesh, (Material(name, paint | {"AlphaMode": "BLEND"}),))
        (actor,) = view.world.open(person.write(Asset(name, (piece,))))
        actor.position = np.array([0.0, 0, name == "Front"])
    view.frame()
    red, green, _ = picture(view)[SIZE[1] // 2, SIZE[0] // 2]
    assert red > green + 100


def test_layers_look_as_in_a_build_and_their_colours_cost_no_texture(person, view):
    (person.root / "Ink.png").write_bytes(png(*[[(0, 0, 255, 255)] * 8 + [(255, 255, 255, 0)] * 8] * 16).data)
    (person.root / "Mask.png").write_bytes(png(*[[(255,) * 4] * 16] * 8, *[[(0, 0, 0, 255)] * 16] * 8).data)

    def vest(colour):
        layers = [f'color="{colour}"', 'texture="Ink.png" box="0.6 0.2 0.3 0.5" opacity="0.8"']
        layers += [f'color="#60a040" mask="Mask.png" blend="{how}"' for how in ("overlay", "screen", "add")]
        person.item("Vest", "".join(f'<Layer material="Vest" {layer}/>' for layer in layers))
        return person.root / "Vest.item.wsk"

    item = vest("#c04020")
    build = gamex.encode(assemble(item, person.library.solve(item)), person.root, with_source=False)
    (path := person.root / "Built.glb").write_bytes(build)
    pictures = []
    for file in (path, item):
        view.world.remove(view.world.actors)
        view.frame(view.world.open(file))
        pictures.append(picture(view))
    assert np.abs(pictures[0] - pictures[1]).mean() < 1.5
    before = view.gpu_bytes
    view.world.open(vest("#2040c080"))
    view.draw()
    assert view.gpu_bytes == before


def test_a_normal_map_turns_the_surface_to_and_from_the_light(person, view):
    """The key light is up and to the left."""
    for towards, away in (((128, 218, 218), (128, 37, 218)), ((70, 128, 240), (185, 128, 240))):
        bumps = {"NormalTexture": Texture(png([towards, away]), nearest=True)}
        lit, dim = card(person, view, Material("M", {"DiffuseColor1": (0.4, 0.4, 0.4)}, bumps))
        assert lit[0] > dim[0] + 10


def test_a_snapshot_poses_a_clip_and_goes_on_past_a_broken_file(person, cli, tmp_path, heard):
    asset = gamex.read(person.root / "Body.gamex.glb").asset
    walker = person.write(replace(asset, name="Walker", clips=(tube_person.walk(),)))
    options = ("--snapshot", out := tmp_path / "é.png", "--size", "48x32")
    cli("stage", walker, *options)
    rest = np.array(PIL.Image.open(out))
    cli("stage", tmp_path / "Gone.glb", walker, *options, "--clip", "Walk", "--time", 1, code=1)
    assert rest.shape == (32, 48, 3) and (np.array(PIL.Image.open(out)) != rest).any()
    cli("stage", walker, *options, "--clip", "Wlak", code=1)
    assert "Gone.glb" in heard[0].text and "Did you mean 'Walk'" in heard[1].text
    for wrong in (("--size", "1x1"), ("--time", 1)):
        cli("stage", walker, *options, *wrong, code=2)


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch, heard):
    require_gpu.cache_clear()
    monkeypatch.setitem(sys.modules, "pygfx.renderers.wgpu", None)
    cli("stage", code=1)
    assert "'stage' extra" in heard[0].text


@pytest.mark.once
@pytest.mark.parametrize("has_driver", [True, False])
def test_a_snapshot_needs_no_qt_and_says_what_driver_to_install(person, tmp_path, has_driver):
    code = "import sys; sys.modules['qtpy'] = None; from tannery.cli import main; main()"
    options = [person.root / "Hat.gamex.glb", "--snapshot", tmp_path / "a.png", "--size", "16x16"]
    foreign = {} if has_driver else {"WGPU_BACKEND_TYPE": "Metal" if os.name == "nt" else "D3D12"}
    call = [sys.executable, "-c", code, "stage", *options]
    run = subprocess.run(call, env=os.environ | foreign, capture_output=True, text=True)
    assert (run.returncode, (tmp_path / "a.png").exists()) == (not has_driver, has_driver), run.stderr
    assert has_driver or (driver_advice(sys.platform) in run.stderr and "Traceback" not in run.stderr)
