"""A made-up kind of net object, for testing the rooms' core by itself."""

from typing import Annotated

from msgspec import Meta

from room_simulation import Network
from tannery.rooms.net import Kind

LAMP = Kind("lamp")
COLOUR = LAMP.memento("colour", Annotated[int, Meta(ge=0, lt=10**9)], 0)
TAGS = LAMP.table("tags", str, str)
BLINK = LAMP.call("blink", int)
SPARK = LAMP.call("spark", int, ordered=False)
TAG = LAMP.call("tag", str, master_only=True)
BADGE = Kind("badge", personal=True)
MOOD = BADGE.memento("mood", int, 0)
KINDS = (LAMP, BADGE)


def add(net, **options):
    """Its `heard` lists the calls that it has run."""
    session = net.add(KINDS, **options)
    session.heard = []
    for call in (BLINK, SPARK):
        session.on(call, lambda _, cookie: session.heard.append(cookie.args))
    session.on(TAG, lambda lamp, cookie: lamp.put(TAGS, cookie.args, "asked"))
    return session


def room(count, seed=0, **options):
    net = Network(seed, **options)
    sessions = [add(net, peer_id=10 * (number + 1)) for number in range(count)]
    net.settle()
    return net, *sessions


def state(session):
    lamps = {
        lamp.key: (
            lamp.master,
            lamp.get(COLOUR),
            lamp.rows(TAGS),
            {channel: cookie.invocation for channel, cookie in lamp.cookies.items()},
        )
        for lamp in session.objects(LAMP)
    }
    return lamps, {badge.master: badge.get(MOOD) for badge in session.objects(BADGE)}
