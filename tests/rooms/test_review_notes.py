"""Notes in a room and in their file."""

import random

import pytest

from review_rooms import DNA, Review
from tannery.errors import TanneryError
from tannery.rooms.cast import Place
from tannery.rooms.review import note_file


@pytest.fixture
def review(tmp_path):
    return Review(tmp_path)


def test_notes_outlive_their_author_and_changes_of_different_parts_merge(review):
    ana, bo, cy = review.gather("Ana", "Bo", "Cy")
    kept, dropped = ana.notes.add("Gap\r\nhere", (1, 0, 2)), ana.notes.add("Oops", (0, 0, 0))
    review.net.run(0.5)
    review.net.crash(ana.session)
    bo.notes.edit(kept.id, "Seam")
    cy.notes.resolve(kept.id)
    cy.notes.remove(dropped.id)
    review.net.settle()
    (note,) = review.agreed()["notes"]
    assert (kept.text, note["author"], note["text"], note["resolved"]) == ("Gap\nhere", "Ana", "Seam", True)
    for text in (" ", "x" * 1001):
        with pytest.raises(TanneryError):
            bo.notes.edit(kept.id, text)
    with pytest.raises(TanneryError, match="deleted"):
        bo.notes.edit(dropped.id, "Late")


def numbers(room):
    return {note.text: note.number for note in room.notes}


def test_numbers_outlast_deletions_and_the_room_and_are_not_given_twice(review, tmp_path):
    ana, bo = review.gather("Ana", "Bo")
    pinned = [ana.notes.add(text, (0, 0, 0)) for text in "abcd"]
    review.net.run(0.5)
    for note in (pinned[0], pinned[3]):
        bo.notes.remove(note.id)
    review.net.run(0.5)
    (cy,) = review.gather("Cy")
    cy.notes.add("e", (0, 0, 0))
    review.net.run(0.5)
    assert review.agreed() and numbers(ana) == {"b": 2, "c": 3, "e": 5}
    ana.notes.save()
    later = Review(tmp_path, seed=1).add("Di", review.studios[ana])
    later.notes.load()
    assert numbers(later) == numbers(ana) and not later.notes.is_unsaved
    assert later.notes.add("f", (0, 0, 0)).number == 6


@pytest.mark.parametrize("is_apart", [False, True])
def test_of_notes_that_got_one_number_the_first_keeps_it(review, is_apart):
    ana, bo, cy = review.gather("Ana", "Bo", "Cy")
    if is_apart:
        review.split([ana], [bo], [cy])
    for room in (bo, cy, ana):
        assert room.notes.add(room.people.me.name, (0, 0, 0)).number == 1
        review.net.time += 0.2
    review.heal()
    assert review.agreed() and numbers(ana)["Bo"] == 1 and len(set(numbers(ana).values())) == 3


def test_a_file_keeps_the_numbers_that_are_free_and_never_changes_one_in_the_room(review, heard):
    (ana,) = review.gather("Ana")
    own = ana.notes.add("own", (0, 0, 0))
    notes = {"taken": "number = 1", "none": "", "free": "number = 2", "twin": "number = 2"}
    notes["own"] = f'number = 7\nid = "{own.id}"\nauthor = "Ana"'
    text = "".join(f'[[note]]\ntext = "{text}"\n{lines}\n' for text, lines in notes.items())
    review.studios[ana].write("Review.notes.toml", text)
    assert [ana.notes.load(), ana.notes.load()] == [4, 0]
    assert numbers(ana) == {"own": 1, "free": 2, "none": 8, "twin": 9, "taken": 10}
    assert [each.text for each in heard] == [
        "Its number was taken, so note 1 of Review.notes.toml is note 10 here."
    ]
    assert note_file.read(ana.notes.save()).notes == tuple(ana.notes)
    review.studios[ana].write("Last.notes.toml", '[[note]]\ntext = "last"\nnumber = 9999\n')
    ana.notes.load("Last.notes.toml")
    assert ana.notes.add("after", (0, 0, 0)).number == 3


def test_a_snapshot_is_not_touched_by_the_room_nor_the_room_by_it(review):
    (ana,) = review.gather("Ana")
    note = ana.notes.add("Before", (0, 0, 0))
    snapshot = ana.notes.snapshot()
    ana.notes.edit(note.id, "After")
    written = snapshot.write()
    assert note_file.read(written.path).notes == (note,) and ana.notes.path is None
    ana.notes.remember(written)
    assert ana.notes.is_unsaved and "After" in ana.notes.save().read_text()


def test_notes_that_passed_the_limit_together_can_be_opened_again(review, tmp_path, monkeypatch):
    monkeypatch.setattr("tannery.rooms.review.notes.MAX_NOTES", 2)
    ana, bo = review.gather("Ana", "Bo")
    for room in (ana, ana, bo):
        room.notes.add("One more", (0, 0, 0))
    review.net.run(1)
    with pytest.raises(TanneryError, match="at most 2 notes"):
        bo.notes.add("Too many", (0, 0, 0))
    ana.notes.save()
    assert Review(tmp_path, seed=1).add("Cy", review.studios[ana]).notes.load() == 3


def twins(review, room, places):
    for x in places:
        room.cast.echo(DNA, None, Place(x, 0))
    review.net.until(lambda: len(room.cast.entities) == len(places))
    return max(room.cast.entities.values(), key=lambda entity: entity.place.x)


def test_saved_notes_find_their_character_in_a_later_room_and_never_double(review, tmp_path):
    (ana,) = review.gather("Ana")
    ana.notes.add('The "ear" \\ é', (0, 0.1, 0), twins(review, ana, (0, 3)), "Head")
    assert ana.notes.is_unsaved
    ana.notes.save()
    assert not ana.notes.is_unsaved
    later = Review(tmp_path, seed=1)
    bo, cy = (later.add(name, review.studios[ana]) for name in ("Bo", "Cy"))
    later.net.settle()
    entity = twins(later, bo, (2.5, -1))
    assert [bo.notes.load(), cy.notes.load(), bo.notes.load()] == [1, 1, 0]
    later.net.run(1)
    (note,) = cy.notes
    assert [note] == list(ana.notes) and cy.notes.entity_of(note).key == entity.key


def test_an_outside_change_is_never_overwritten_unasked(review):
    (ana,) = review.gather("Ana")
    note = ana.notes.add("First", (0, 0, 0))
    file = ana.notes.save()
    file.write_text(file.read_text().replace("First", "By hand") + '\n[[note]]\ntext = "Added"\n')
    with pytest.raises(TanneryError, match="changed elsewhere"):
        ana.notes.save()
    assert [ana.notes.load(), ana.notes.load()] == [1, 0]
    assert [each.text for each in ana.notes] == ["By hand", "Added"]
    ana.notes.edit(note.id, "In the room")
    file.write_text(file.read_text().replace("By hand", "Again"))
    for _ in range(2):
        ana.notes.load()
        with pytest.raises(TanneryError, match="changed elsewhere"):
            ana.notes.save()
    ana.notes.save(overwrite=True)
    assert "In the room" in file.read_text()
    file.write_text("version = 2\n")
    for attempt in (ana.notes.load, lambda: ana.notes.save(overwrite=True)):
        with pytest.raises(TanneryError, match="version 2"):
            attempt()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('character = "../Out.item.wsk"', "cannot be shared"),
        ("position = [1, nan, 0]", "not 3 numbers"),
        ("positon = [1, 2, 3]", "Did you mean 'position'"),
        ('resolved = "no"', "true or false"),
        ("author = 3", "not text"),
        ("number = 0", "from 1 to 9999"),
        ('number = "7"', "from 1 to 9999"),
    ],
)
def test_a_bad_note_names_its_line_and_nothing_is_loaded(review, line, cause):
    (ana,) = review.gather("Ana")
    review.studios[ana].write("Review.notes.toml", f'[[note]]\ntext = "a"\n[[note]]\ntext = "b"\n{line}\n')
    with pytest.raises(TanneryError, match=cause) as error:
        ana.notes.load()
    assert error.value.place == 3 and not list(ana.notes)


def test_any_text_comes_back_from_the_file_however_it_is_encoded(review):
    (ana,) = review.gather("Ana")
    dice = random.Random(1)
    for _ in range(40):
        text = "".join(dice.choices("a \"'\\\n\t#[]=é字😀\x1b\u2028", k=20))
        ana.notes.add(f"x{text}", [dice.uniform(-50, 50) for _ in range(3)])
    file = ana.notes.save()
    file.write_bytes(file.read_bytes().decode().replace("\n", "\r\n").encode("utf-16"))
    assert note_file.read(file).notes == tuple(ana.notes)
