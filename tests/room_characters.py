"""One character on the simulated network, as each peer has it."""

from tannery.rooms.behaviour import CHARACTER, KINDS, Behaviour


def gather(net, count):
    """Each peer's intentions for one character, whose master is the first."""
    peers = [Behaviour(net.add(KINDS)) for _ in range(count)]
    net.settle(0.1)
    key = peers[0].session.create(CHARACTER).key
    net.until(lambda: all(peer.session.find(key) for peer in peers))
    return [peer.of(peer.session.find(key)) for peer in peers]


def join(net, key, is_ready=None):
    peer = Behaviour(net.add(KINDS))
    peer.is_ready = is_ready or peer.is_ready
    net.until(lambda: peer.session.find(key))
    return peer.of(peer.session.find(key))


def where(intentions):
    return intentions.position(intentions.session.now)


def outline(its):
    now = its.session.now
    return (
        its.navigation,
        where(its),
        its.heading(now),
        its.animation,
        its.looking,
        its.holding,
        its.is_walked,
    )
