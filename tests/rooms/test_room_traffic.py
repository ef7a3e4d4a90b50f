from cast_peers import DNA, LIST, Company
from tannery.rooms.cast import KINDS
from tannery.rooms.net import Kind

CHATTER = Kind("chatter")
WORDS = CHATTER.memento("words", bytes, b"")


def sent(peer, what):
    return peer.session.bandwidth.totals().get(what, 0)


def test_a_crowd_of_any_size_costs_the_same_few_bytes():
    costs = []
    for count in (200, 1000):
        company = Company(2)
        company.peers[0].stations.add(LIST, 7, count)
        company.until_all(lambda peer: peer.stations.crowds)
        costs.append(sent(company.peers[0], "crowd"))
    assert 0 < min(costs) <= max(costs) < 100


def test_orders_outside_a_bubble_cost_a_fraction():
    costs = []
    for z in (0, 200):
        company = Company(1)
        ana, bob = company.peers[0], company.join(camera=(0, 2, z))
        entity = company.spawned(ana.cast.echo(DNA))
        for step in range(24):
            entity.intentions.go(step % 2 * 9, 9)
            company.net.run(0.5)
        company.net.run(10)
        assert bob.cast.entities[entity.key].place == entity.place
        costs.append(sent(ana, "character"))
    assert costs[1] < costs[0] / 3


def test_a_busy_link_keeps_to_its_rate_and_the_last_value_arrives():
    company = Company(2, kinds=[*KINDS, CHATTER])
    ana, bob = (peer.session for peer in company.peers)
    obj = ana.create(CHATTER)
    for step in range(250):
        obj.set(WORDS, bytes([step]) * 300)
        company.net.tick()
    assert 0.8 < sum(ana.bandwidth.rates(4).values()) / ana.timing.link_rate < 1.05
    company.net.until(lambda: bob.find(obj.key).get(WORDS) == obj.get(WORDS), 0.5)


def test_one_peers_many_characters_are_shared_out_and_their_orders_go_on():
    company = Company(3)
    ana, far = company.peers[0], company.peers[2]
    company.cameras[far.session.me] = (0, 2, 500)
    requests = [ana.cast.echo(DNA) for _ in range(30)]
    entities = [company.spawned(request) for request in requests]
    for entity in entities:
        entity.intentions.go(0, 20)
    company.net.run(12)
    masters = [entity.obj.master for entity in entities]
    assert 5 <= masters.count(company.peers[1].session.me) <= 10 and far.session.me not in masters
    assert {each.place[:2] for each in company.peers[1].cast.entities.values()} == {(0, 20)}


def test_a_seed_gives_the_same_packets_twice():
    def packets():
        company, carried = Company(3, seed=5, loss=0.05), []
        carry = company.net.carry
        company.net.carry = lambda *packet: (carried.append(packet), carry(*packet))
        stations = company.peers[0].stations
        company.spawned(stations.release(stations.add(LIST, 7, 40), 3)).intentions.go(5, 5)
        company.crash(company.peers[1])
        company.net.run(7)
        return carried

    assert packets() == packets() != []
