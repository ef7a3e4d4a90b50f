"""People, playback and approvals."""

import pytest

from review_rooms import DNA, Review
from tannery.errors import TanneryError


@pytest.fixture
def review(tmp_path):
    return Review(tmp_path)


def test_people_who_arrive_at_once_get_their_own_names_and_colours(review):
    first = review.add("Ana")
    colour = first.people.me.colour
    for name in ("ana", "Ana", "\u202e\n", "Ana (2)"):
        review.add(name)
    review.net.settle(2)
    people = review.agreed()["people"]
    assert len({one["name"].lower() for one in people}) == len({one["colour"] for one in people}) == 5
    assert (first.people.me.name, first.people.me.colour) == ("Ana", colour)
    assert "Guest" in [one["name"] for one in people]


def test_a_camera_travels_only_when_it_moves_and_at_a_modest_rate(review):
    ana, bo = review.gather("Ana", "Bo")
    seen = set()
    for step in range(41):
        ana.people.set_camera((step / 10, 1.6, 0), (0, 1, 0))
        review.net.tick()
        seen.add(bo.people.get(ana.session.me).camera)
    review.net.run(1)
    assert 4 <= len(seen) <= 12
    assert bo.people.get(ana.session.me).camera == ((4, 1.6, 0), (0, 1, 0))
    revision = bo.people.revision
    ana.people.set_camera((4.0001, 1.6, 0), (0, 1, 0))
    review.net.run(1)
    assert bo.people.revision == revision
    with pytest.raises(TanneryError, match="not a position"):
        ana.people.set_camera((float("nan"), 0, 0), (0, 0, 0))


def test_a_pointer_fades(review):
    ana, bo = review.gather("Ana", "Bo")
    ana.people.point((1, 2, 3), seconds=1)
    review.net.run(0.6)
    assert bo.people.others[0].pointer == (1, 2, 3)
    review.net.run(0.6)
    assert bo.people.others[0].pointer is None


def test_everyone_shares_one_time_line(review):
    ana, bo = review.gather("Ana", "Bo")
    ana.playback.pause()
    ana.playback.seek(3)
    review.net.run(0.5)
    assert (bo.playback.is_playing, bo.playback.time) == (False, 3)
    bo.playback.set_speed(2)
    bo.playback.play()
    started = review.net.time
    (late,) = review.gather("Cy")
    for room in (ana, bo, late):
        assert room.playback.time == pytest.approx(3 + 2 * (review.net.time - started), abs=0.35)
    with pytest.raises(TanneryError, match="not a speed"):
        ana.playback.set_speed(float("nan"))


@pytest.mark.parametrize("crashes", [False, True])
def test_cued_playback_waits_for_the_slowest(review, crashes):
    ana, bo, cy = review.gather("Ana", "Bo", "Cy")
    cy.playback.is_loaded = False
    ana.playback.play_when_loaded()
    review.net.run(2)
    assert bo.playback.is_cued and not bo.playback.is_playing
    if crashes:
        review.net.crash(cy.session)
    else:
        cy.playback.is_loaded = True
    review.net.until(lambda: all(room.playback.is_playing for room in review.rooms))
    assert not ana.playback.is_cued


def test_an_edit_voids_approvals_for_good_and_saving_does_not(review):
    ana, bo = review.gather("Ana", "Bo")
    review.grab(ana)
    ana.dnas.edit(DNA, {"Nose": 0.5})
    review.net.run(0.5)
    ana.approvals.approve(DNA)
    review.net.run(0.5)
    assert bo.approvals.verdict(DNA).undecided == (bo.session.me,)
    bo.approvals.approve(DNA)
    ana.dnas.save(DNA)
    review.net.run(3)
    assert ana.approvals.is_approved(DNA) and bo.approvals.is_approved(DNA)
    ana.dnas.edit(DNA, {"Nose": 0.6})
    assert not ana.approvals.verdict(DNA).approving
    review.net.run(0.5)
    ana.dnas.edit(DNA, {"Nose": 0.5})
    review.net.run(1)
    assert not review.agreed()["approvals"]


def test_approvals_survive_their_master_and_a_partition_and_count_latecomers(review):
    ana, bo, cy = review.gather("Ana", "Bo", "Cy")
    for room in (ana, bo, cy):
        room.approvals.approve(DNA)
        review.net.run(0.5)
    review.net.crash(ana.session)
    review.net.settle()
    assert bo.approvals.is_approved(DNA) and cy.approvals.is_approved(DNA)
    review.split([bo], [cy])
    review.heal()
    assert review.agreed()["approvals"][DNA]["approved"]
    (late,) = review.gather("Di")
    assert bo.approvals.verdict(DNA).undecided == (late.session.me,)


def test_a_change_to_what_a_dna_wears_voids_the_approval_and_one_to_another_item_does_not(review):
    (ana,) = review.gather("Ana")
    studio = review.studios[ana]
    worn, other = (next(studio.library.project.root.rglob(f"{name}*.wsk")) for name in ("Curls", "Cap"))
    ana.cast.echo(studio.library.project.relative(other))
    ana.approvals.approve(DNA)
    for file, holds in ((other, True), (worn, False)):
        review.net.run(3)
        file.write_text(f"{file.read_text()}<!-- changed -->")
        review.net.run(3)
        assert ana.approvals.is_approved(DNA) == holds


def test_approvals_of_different_files_are_no_agreement(review):
    ana, bo = review.gather("Ana", "Bo")
    review.studios[bo].dna(Gender="Female")
    for room in (ana, bo):
        room.approvals.approve(DNA)
    review.net.run(3)
    verdict = ana.approvals.verdict(DNA)
    assert len(verdict.approving) == 2 and not verdict.is_approved
    review.studios[bo].dna(Gender="Male")
    review.net.run(3)
    assert ana.approvals.verdict(DNA).approving == (ana.session.me,)
