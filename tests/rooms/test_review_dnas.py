"""Grabbing, editing and saving DNAs in a room."""

import pytest

from review_rooms import DNA, Review
from tannery.errors import TanneryError
from tannery.project import history


@pytest.fixture
def review(tmp_path):
    return Review(tmp_path)


def settings(document):
    return {each.slot: getattr(each.value, "name", each.value) for each in document.item.settings}


def test_one_of_two_who_grab_at_once_gets_it_and_the_other_is_told(review):
    ana, bo = review.gather("Ana", "Bo")
    tokens = {ana: ana.dnas.grab(DNA), bo: bo.dnas.grab(review.studios[bo].root / "DNA.item.WSK")}
    review.net.run(1)
    loser, winner = sorted(tokens, key=lambda room: tokens[room].is_held)
    assert tokens[loser].is_lost and loser.dnas.holder(DNA) == winner.session.me
    assert [notice.kind for notice in loser.dnas.take_notices()] == ["beaten"]
    with pytest.raises(TanneryError, match=f"{winner.people.me.name} has"):
        loser.dnas.edit(DNA, {"Nose": 1})


def test_edits_outlive_their_editor_touch_no_file_and_can_be_discarded(review):
    ana, bo = review.gather("Ana", "Bo")
    file = review.studios[bo].root / DNA
    before = file.read_bytes()
    review.grab(ana)
    cap = review.studios[ana].root / "Cap.item.wsk"
    receipt = ana.dnas.edit(
        DNA, {"Nose": 1, "Chin": None, "Hair": None, "Hat": cap, "Gender": "Female", "HoodDown": True}
    )
    review.net.until(lambda: receipt.acknowledged)
    review.net.crash(ana.session)
    review.net.settle()
    assert settings(bo.dnas.document(DNA)) == {
        "Nose": 1,
        "Hat": cap.name,
        "Gender": "Female",
        "HoodDown": True,
    }
    assert list(bo.dnas.solution(DNA).meshes) == ["Hat"]
    assert bo.dnas.unsaved == [DNA] and file.read_bytes() == before
    review.grab(bo)
    bo.dnas.discard(DNA)
    assert not bo.dnas.unsaved and not bo.dnas.document(DNA).modified


def test_edits_that_do_not_fit_are_reported_and_the_rest_show(review):
    ana, bo = review.gather("Ana", "Bo")
    review.studios[ana].simple("Beret", "Hat")
    review.grab(ana)
    ana.dnas.edit(DNA, {"Nose": 0.5, "Chin": "far", "Hat": "Beret.item.wsk", "Tail": 1, "Top": "../x"})
    review.net.run(0.5)
    assert [misfit.slot for misfit in bo.dnas.misfits(DNA)] == ["Chin", "Hat", "Tail", "Top"]
    assert bo.dnas.solution(DNA).sliders["Nose"].value == 0.5
    with pytest.raises(TanneryError, match="does not show here"):
        bo.approvals.approve(DNA)
    for bad in (float("nan"), "../Out.item.wsk"):
        with pytest.raises(TanneryError):
            ana.dnas.edit(DNA, {"Nose": 0.1, "Hat": bad})
    assert ana.dnas.edits(DNA)["Nose"] == 0.5


def test_after_one_saves_the_others_still_have_the_edits_and_hear_that_they_differ(review):
    ana, bo = review.gather("Ana", "Bo")
    review.grab(ana)
    ana.dnas.edit(DNA, {"Nose": 0.5, "Hat": "cap.item.wsk", "Hair": None, "Gender": "Female"})
    assert ana.dnas.save(DNA) == []
    review.net.run(4)
    assert history.saved_versions(ana.library.project, review.studios[ana].root / DNA)
    assert (ana.dnas.unsaved, bo.dnas.unsaved, bo.dnas.misfits(DNA)) == ([], [DNA], [])
    assert [notice.text for notice in bo.dnas.take_notices()] == ["Ana has saved Dna in their project."]
    assert [(each.path, each.differing) for each in bo.files.differences] == [(DNA, (ana.session.me,))]
    bo.dnas.save(DNA)
    review.net.run(4)
    assert not review.agreed()["files"]


@pytest.mark.parametrize(("choice", "gender"), [("merge", "Female"), ("overwrite", "Male")])
def test_saving_asks_about_a_file_that_changed_on_disk(review, choice, gender):
    (ana,) = review.gather("Ana")
    review.grab(ana)
    ana.dnas.edit(DNA, {"Nose": 0.5})
    review.studios[ana].dna(Gender="Female")
    with pytest.raises(TanneryError) as refusal:
        ana.dnas.save(DNA)
    assert refusal.value.refusal == "changed_on_disk"
    ana.dnas.save(DNA, **{choice: True})
    saved = {each.slot: each.value for each in ana.library.item(DNA).settings}
    assert (saved["Nose"], saved["Gender"]) == (0.5, gender)


def test_after_a_partition_the_lost_grab_and_the_overruled_edit_are_told(review):
    ana, bo = review.gather("Ana", "Bo")
    review.grab(ana)
    review.split([ana], [bo])
    ana.dnas.edit(DNA, {"Nose": 0.1, "Chin": 0.1})
    review.net.run(0.5)
    review.grab(bo)
    bo.dnas.edit(DNA, {"Nose": 0.9})
    review.heal()
    assert review.agreed()["dnas"] == {DNA: {"holder": ana.session.me, "edits": {"Chin": 0.1, "Nose": 0.9}}}
    assert [notice.kind for notice in bo.dnas.take_notices()] == ["lost"]
    assert [notice.text for notice in ana.dnas.take_notices()] == [
        "Your edits of Nose in Dna gave way to later ones."
    ]
    ana.dnas.edit(DNA, {"Nose": 0.2})
    review.net.until(lambda: bo.dnas.edits(DNA)["Nose"] == 0.2)
