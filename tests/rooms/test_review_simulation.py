"""Whole rooms under delay, reordering, loss, crashes, late joins and partitions."""

import json
import random
from contextlib import suppress

import pytest

from review_rooms import DNA, Review
from tannery.errors import TanneryError
from tannery.rooms.cast import Place


def act(room, dice):
    spot, notes = [dice.uniform(-9, 9) for _ in range(3)], list(room.notes)
    note = dice.choice(notes).id if notes else ""
    actions = [
        lambda: room.people.set_camera(spot, (0, 1, 0)),
        lambda: room.playback.seek(spot[0]),
        dice.choice([room.playback.play, room.playback.pause, room.playback.play_when_loaded]),
        lambda: room.notes.add(f"At {spot[0]}", spot),
        lambda: room.notes.edit(note, f"Now {spot[1]}"),
        lambda: dice.choice([room.notes.resolve, room.notes.remove])(note),
        lambda: dice.choice([room.notes.save, room.notes.load])(),
        lambda: room.cast.echo(DNA, None, Place(spot[0], spot[2])),
        lambda: room.approvals.approve(DNA, dice.random() < 0.8),
        lambda: room.dnas.grab(DNA),
        lambda: dice.choice([room.dnas.release, room.dnas.release, room.dnas.save, room.dnas.discard])(DNA),
    ]
    with suppress(TanneryError):
        dice.choice(actions)()
    if room.dnas.holds(DNA):
        hat = dice.choice([None, "Cap.item.wsk"])
        room.dnas.edit(DNA, dice.choice([{"Nose": round(spot[0] / 9, 3)}, {"Hat": hat}]))


@pytest.mark.parametrize("seed", range(4))
def test_all_dumps_converge(tmp_path, seed):
    review, dice = Review(tmp_path, seed, delay=(0.01, 0.25), loss=0.03, doubling=0.03), random.Random(seed)
    net = review.net
    review.gather("Ana", "Ana", "Bo")
    for event in dice.sample(["join", "crash", "split", "leave", "join"], 5):
        if event == "join":
            review.add("Late")
        elif event == "split" and len(review.rooms) > 1:
            net.split(net.sessions[:1], net.sessions[1:])
        elif event == "crash" and len(review.rooms) > 1:
            net.crash(dice.choice(net.sessions))
        elif len(review.rooms) > 1:
            dice.choice(net.sessions).leave()
        for _ in range(round((net.sessions[0].timing.timeout + 3) / 0.2) if event == "split" else 15):
            if here := [room for room in review.rooms if room.session.is_joined]:
                act(dice.choice(here), dice)
            net.run(0.2)
        net.heal()
        net.settle(0)
    net.run(8)
    state = review.agreed()
    assert state == json.loads(json.dumps(state))
    assert len({one["colour"] for one in state["people"]}) == len(review.rooms)
    assert len({note["number"] for note in state["notes"]}) == len(state["notes"])
    assert state["characters"] and not state["playback"]["waiting"]
    assert sum(room.dnas.holds(DNA) for room in review.rooms) <= 1
    assert not any(room.session.refused for room in review.rooms)
