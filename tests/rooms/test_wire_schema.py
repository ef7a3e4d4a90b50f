"""What travels is pinned to its version, and nothing that its types allow harms a peer."""

import contextlib
import hashlib
import json
import os
import random

import pytest

from review_rooms import DNA, Review
from tannery.errors import TanneryError
from tannery.rooms.behaviour.messages import SLOTS, WALKING
from tannery.rooms.cast.messages import CROWD_LIFE, STATES, State, row_of
from tannery.rooms.net import packets
from tannery.rooms.net.kinds import Memento
from tannery.rooms.room import KINDS
from wire_schema import absurd, schema

DIGESTS = {1: "255dada713b442ca"}


def test_the_schema_changes_only_with_its_version():
    digest = hashlib.sha256(schema().encode()).hexdigest()[:16]
    assert digest == DIGESTS[packets.VERSION], f"Raise packets.VERSION, and add {digest} for:\n{schema()}"


def misbehave(session, crowd, dice):
    kind = dice.choice(KINDS)
    known = [obj for obj in session.objects(kind) if obj.is_master or not kind.personal]
    obj = dice.choice(known) if known and dice.random() < 0.8 else session.create(kind)
    obj.take()
    part = dice.choice([*kind.fields, *kind.calls])
    value = absurd(part.declared, dice)
    if part in kind.calls:
        obj.call(part, value, None if part.master_only else dice.choice([None, WALKING, *SLOTS.values()]))
    elif isinstance(part, Memento):
        obj.set(part, value)
    else:
        row = row_of(crowd.key, dice.randrange(4)) if part is STATES else absurd(part.row_type, dice)
        obj.put(part, row, value)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROOM_SEEDS", "2"))))
def test_absurd_values_raise_nothing(tmp_path, seed):
    review, dice = Review(tmp_path, seed), random.Random(seed)
    (ana,) = review.gather("Ana")
    faulty = review.net.add(KINDS)
    ana.cast.echo(DNA)
    crowd = ana.stations.add("a.list.wsk", 1, 20)
    review.grab(ana)
    ana.approvals.approve(DNA)
    ana.playback.pause()
    review.net.settle()
    faulty.create(CROWD_LIFE).put(STATES, row_of(crowd.key, 0), State(serial=2**40))
    for _ in range(40):
        for _ in range(8):
            with contextlib.suppress(TanneryError):  # its own session refuses what the types forbid
                misbehave(faulty, crowd, dice)
        review.net.run(0.25)
        json.dumps(ana.dump(), allow_nan=False)
        for each in ana.stations.crowds.values():
            ana.stations.poses(each)
    review.net.crash(faulty)
    review.net.settle(2)
    (late,) = review.gather("Bo")
    ana.dnas.edit(DNA, {"Nose": 0.5})
    ana.playback.seek(1)
    review.net.run(1)
    assert late.dnas.edits(DNA)["Nose"] == 0.5 and not late.session.refused
