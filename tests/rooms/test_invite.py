import random
from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.rooms.wire import Interface, Invite, addresses, interfaces
from tannery.rooms.wire.addresses import Address, interface_address, parse_address
from tannery.rooms.wire.invite import spell
from tannery.rooms.wire.refusals import refusal

places = st.builds(Address, st.ip_addresses(network="192.0.2.0/24"), st.integers(1, 65535))
invites = st.builds(
    Invite, st.binary(min_size=16, max_size=16), st.lists(places, min_size=1, max_size=4).map(tuple)
)
SECRET = bytes(range(16))
HERE, THERE = parse_address("127.0.0.1:5000"), parse_address("192.0.2.7:5000")
CODE = Invite(SECRET, (HERE,)).code


def why_not(text):
    with pytest.raises(TanneryError) as raised:
        Invite.read(text)
    return str(raised.value)


@given(invites, st.integers(0, 1000))
def test_an_invite_survives_chat(invite, seed):
    draw = random.Random(seed)
    gaps = ["", "", "", " ", "\r\n", "-", "\u2013", "\u200b", "\u00a0", "\n> "]
    letters = (draw.choice({"0": "0oO", "1": "1lI"}.get(each, each + each.upper())) for each in invite.code)
    label = draw.choice(["", "invite: ", "Here is the **Invite**:\n", "\ufeff", "tannery room join "])
    assert invite.code.isalnum()
    assert Invite.read(f"{label}`{''.join(each + draw.choice(gaps) for each in letters)}`.\n") == invite


def test_the_format_stays_as_released():
    assert CODE == "040020g30g2gc1r81450p30d1r7qy000049rg1b1arj0"
    assert Invite.read(CODE) == Invite(SECRET, (HERE,))


def test_every_slip_of_one_letter_is_caught_and_not_repeated():
    slips = {CODE[:at] + new + CODE[at + 1 :] for at in range(len(CODE)) for new in ("", "0", "7", "z", "u")}
    slips |= {CODE[:at] + CODE[at + 1] + CODE[at] + CODE[at + 2 :] for at in range(len(CODE) - 1)}
    slips |= {CODE[:at] for at in range(1, len(CODE))}
    [message] = {why_not(slip) for slip in slips - {CODE}}
    assert "mistyped or cut short" in message


@given(st.text(max_size=60) | st.binary(max_size=16).map(spell))
def test_any_other_text_is_refused(text):
    assert "invite" in why_not(text)


def test_what_else_can_be_wrong():
    assert "newer Tannery" in why_not(spell(b"\x02anything"))
    assert "empty" in why_not("invite: ")
    assert "too long" in why_not(CODE * 100)
    multicast = Address(IPv4Address("224.0.0.1"), 80)
    for wrong in ((), (HERE,) * 5, (HERE, THERE), (multicast,)):
        assert "not an invite that Tannery made" in why_not(Invite(SECRET, wrong).code)


def test_secrets_are_new_and_never_shown():
    first, second = Invite.new(), Invite.new()
    assert len(first.secret) == 16 and first.secret != second.secret
    assert repr(first) == repr(second)


@pytest.mark.parametrize(
    "text",
    [
        *("", "localhost:80", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:80\n", "127.1:80"),
        *("0127.0.0.1:80", "127.0.0.1:80;127.0.0.2:80", "tcp://127.0.0.1:80", "*:80", "127.0.0.1:٨٠"),
        *("0.0.0.0:80", "255.255.255.255:80", "224.0.0.1:80", "169.254.1.1:80", "[::1]:80"),
    ],
)
def test_only_a_literal_address_is_one(text):
    assert parse_address(text) is None


def test_interfaces_go_by_name_or_address(monkeypatch):
    assert interfaces()[0].is_loopback
    monkeypatch.setattr(addresses, "interfaces", lambda: [Interface("Réseau 2", "192.0.2.7")])
    assert interface_address(None) == interface_address(" ") == HERE.ip
    assert interface_address("réseau 2") == interface_address("192.0.2.7") == THERE.ip
    for typed, cause in (
        ("eth9", "no connected"),
        ("192.0.2.8", "no connected"),
        ("0.0.0.0", "one interface"),
    ):
        with pytest.raises(TanneryError, match=rf"{cause}.*Réseau 2 \(192.0.2.7\)"):
            interface_address(typed)


def test_a_refusal_waits_for_every_address_and_names_the_likeliest_cause():
    other = parse_address("192.0.2.8:5000")
    assert refusal({THERE: "absent", other: None}) is refusal({THERE: "refused", other: "open"}) is None
    assert "refused at 192.0.2.8:5000:" in str(refusal({THERE: "absent", other: "refused"}))
    assert "firewall" in str(refusal({THERE: "absent", other: "silent"}))
    assert "only on the computer that made it" in str(refusal({HERE: "absent"}))
