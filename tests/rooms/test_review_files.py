"""Telling whose files differ."""

import unicodedata

import pytest

from review_rooms import DNA, Review, small_project
from tannery.errors import TanneryError
from tannery.rooms.cast import Place
from tannery.rooms.review.scanning import Scanner, Scope
from tannery.rooms.review.shared_paths import is_safe, locate
from tannery.rooms.room import KINDS, Room
from wolfskin_files import CONFIG

MESH = "meshes/Curls.gamex.glb"


@pytest.fixture
def review(tmp_path):
    return Review(tmp_path)


def test_each_is_told_what_differs_or_is_missing_as_files_change(review):
    ana, bo, cy = review.gather("Ana", "Bo", "Cy")
    ana.cast.echo(DNA, None, Place())
    review.studios[bo].write(MESH, "other")
    review.studios[bo].write("meshes/Cap.gamex.glb", "not on stage")
    (review.studios[cy].root / MESH).unlink()
    review.net.run(5)
    (difference,) = ana.files.differences
    assert (difference.path, difference.differing, difference.missing) == (
        MESH,
        (bo.session.me,),
        (cy.session.me,),
    )
    assert bo.files.differences[0].differing == (ana.session.me,)
    review.studios[bo].write(MESH, "")
    review.studios[cy].touch("meshes/CURLS.gamex.glb")
    review.net.run(4)
    assert not review.agreed()["files"]
    review.grab(ana)
    ana.dnas.edit(DNA, {"Hat": "Cap.item.wsk"})
    review.net.run(4)
    assert list(review.agreed()["files"]) == ["meshes/cap.gamex.glb"]


def test_clips_and_held_assets_are_compared(review):
    ana, bo = review.gather("Ana", "Bo")
    ana.cast.echo(DNA, None, Place())
    review.net.until(lambda: ana.cast.entities)
    (entity,) = ana.cast.entities.values()
    entity.intentions.play("/Wave.gamex.glb|Wave")
    entity.intentions.hold("Sword.gamex.glb", "Hand")
    review.studios[ana].touch("Wave.gamex.glb")
    review.net.run(4)
    missing = {each.path: len(each.missing) for each in bo.files.differences}
    assert missing == {"Wave.gamex.glb": 1, "Sword.gamex.glb": 2}


def test_encoding_line_ends_case_and_accents_are_no_difference(review):
    ana, bo = review.gather("Ana", "Bo")
    for room, name in ((ana, "Béret"), (bo, unicodedata.normalize("NFD", "BÉRET"))):
        review.studios[room].dna(Gender="Male", Hat=review.studios[room].simple(name, "Hat"))
    for name, codec in ((CONFIG, "utf-8-sig"), (DNA, "utf-16")):
        file = review.studios[bo].root / name
        file.write_bytes(file.read_bytes().decode().replace("\n", "\r\n").encode(codec))
    ana.cast.echo(DNA, None, Place())
    review.net.run(5)
    assert ana.files.count == bo.files.count == 4
    assert not review.agreed()["files"]


def test_hundreds_of_files_cost_little_traffic(review):
    rooms = review.gather("Ana", "Bo")
    for number in range(100):
        for studio in review.studios.values():
            studio.folder(f"Dna{number}", "Human", Gender="Male", Hat=studio.simple(str(number), "Hat"))
        rooms[0].cast.echo(f"Dna{number}.item.wsk", None, Place())
    review.studios[rooms[1]].write("meshes/7.gamex.glb", "other")
    review.net.run(7)
    assert rooms[0].files.count > 300
    assert list(review.agreed()["files"]) == ["meshes/7.gamex.glb"]
    assert 0 < rooms[0].session.bandwidth.totals()["files"] < 2500


def test_hashing_in_the_background_reaches_a_peer_without_a_project(review, tmp_path):
    studio = small_project(tmp_path)
    (studio.root / MESH).unlink()
    ana, guest = Room(review.net.add(KINDS), studio.library), Room(review.net.add(KINDS))
    review.net.settle()
    guest.cast.echo(DNA, None, Place())
    review.net.until(lambda: guest.files.differences, seconds=1e5)
    assert [(each.path, each.missing) for each in guest.files.differences] == [(MESH, (ana.session.me,))]


@pytest.mark.parametrize(
    "name",
    [
        "../a.wsk",
        "a/../../a.wsk",
        "/a.wsk",
        "C:a.wsk",
        "C:/a.wsk",
        "a\\..\\a.wsk",
        "a/.. /a.wsk",
        "//a/b/a.wsk",
        "NUL.wsk",
        "a/com1 .wsk",
        "a.wsk:b.wsk",
        "a\0.wsk",
        "",
    ],
)
def test_a_path_that_could_leave_the_project_is_refused_by_its_spelling(name):
    assert not is_safe(name, (".wsk",))


def test_nothing_outside_the_project_is_hashed(tmp_path):
    outside, studio = small_project(tmp_path), small_project(tmp_path / "inside")
    studio.item("Far", "Hat", f'<Version mesh="../{MESH}"/>')
    scope = Scope((f"../{DNA}", str(outside.root / DNA), "Far.item.wsk"))
    assert set(Scanner(studio.library.project).scan(scope)) == {"Far.item.wsk", CONFIG}
    with pytest.raises(TanneryError):
        locate(studio.library.project, f"../{DNA}")
