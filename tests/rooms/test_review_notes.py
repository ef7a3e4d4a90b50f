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
    assert note_file.read(file)[1] == list(ana.notes)
