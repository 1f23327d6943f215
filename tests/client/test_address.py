import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat_client.address import Address, AddressError, parse_address, readings

LAN = Address("192.168.1.20")
LAN_9000 = Address("192.168.1.20", 9000)
PUBLIC = Address("play.example.org", 443, secure=True)

SPELLINGS = {
    "192.168.1.20": LAN,
    " 192.168.1.20\r\n": LAN,
    "192.168.1.20.": LAN,
    "192.168.1.20:": LAN,
    "192.168.001.020": LAN,
    "192,168,1,20": LAN,
    "１９２。１６８。１。２０": LAN,
    "\ufeff\u202a192.168.1.20\u200b\u202c": LAN,
    "“192.168.1.20”": LAN,
    "::ffff:192.168.1.20": LAN,
    "ws://192.168.1.20": LAN,
    "http://192.168.1.20/": LAN,
    "192.168.1.20:9000": LAN_9000,
    "192.168.1.20：9000": LAN_9000,
    "192.168.1.20 : 9000": LAN_9000,
    "192.168.1.20 9000": LAN_9000,
    "192.168.1.20:9000/": LAN_9000,
    "WS://192.168.1.20:9000/": LAN_9000,
    "ws//192.168.1.20:9000": LAN_9000,
    "http:\\\\192.168.1.20:9000": LAN_9000,
    "<http://192.168.1.20:9000/matches/k3v9?a=b#c>": LAN_9000,
    "listening on ws://192.168.1.20:9000": LAN_9000,
    "$ deadheat join 192.168.1.20:9000": LAN_9000,
    "deadheat join 192.168.1.20:9000 --room KRMX": LAN_9000,
    "ws://0.0.0.0:7457": Address("127.0.0.1"),
    "[::]:7457": Address("::1"),
    "::1": Address("::1"),
    "FD00:0:0:0:0:0:0:1": Address("fd00::1"),
    "[fd00::1]": Address("fd00::1"),
    "[fd00::1]:9000": Address("fd00::1", 9000),
    "wss://[fd00::1]": Address("fd00::1", 443, secure=True),
    "fe80::1%eth0": Address("fe80::1%eth0"),
    "ws://[fe80::1%25eth0]:9000": Address("fe80::1%eth0", 9000),
    "LocalHost": Address("localhost"),
    "Annas_PC": Address("annas_pc"),
    "den.local.": Address("den.local"),
    "play.example.org": PUBLIC,
    "Play.Example.ORG.": PUBLIC,
    "play.example.org:443": PUBLIC,
    "https://play.example.org/players/abc": PUBLIC,
    "wss://play.example.org/": PUBLIC,
    "wss://play.example.org/node1/": Address("play.example.org", 443, secure=True, path="/node1"),
    "ws://play.example.org": Address("play.example.org"),
    "spiel.münchen.example": Address("spiel.xn--mnchen-3ya.example", 443, secure=True),
}


@pytest.mark.parametrize(("typed", "address"), SPELLINGS.items())
def test_every_spelling_gives_its_address(typed, address):
    assert parse_address(typed) == address


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("  ", "empty"),
        (":7457", "host is missing"),
        ("host:0", "1 to 65535"),
        ("host:65536", "1 to 65535"),
        ("host:port", "1 to 65535"),
        ("192.168.1", "four numbers"),
        ("192.168.1.256", "four numbers"),
        ("192.168.1.20.7457", "port follows a colon"),
        ("my computer", "letters, digits"),
        ("a..b", "single dots"),
        ("ftp://host", "not ftp://"),
        ("wss://me:secret@host", "no user name"),
        ("[fd00::1", "IPv6"),
        ("host\x1b[2J", "letters, digits"),
        pytest.param("a" * 100_000, "too long", id="endless"),
    ],
)
def test_a_wrong_address_names_what_is_wrong_with_it(typed, cause):
    with pytest.raises(AddressError, match=cause) as caught:
        parse_address(typed)
    assert str(caught.value).isprintable()


def test_only_a_bare_public_name_is_tried_both_with_and_without_tls():
    assert readings("play.example.org") == (PUBLIC, Address("play.example.org"))
    assert readings("den.local") == (Address("den.local"),)
    assert all(address.secure for address in readings("wss://play.example.org"))


def test_urls_bracket_ipv6_and_keep_their_path():
    node = parse_address("wss://[fd00::1]:8443/node1")
    assert (node.ws_url, node.http_url) == ("wss://[fd00::1]:8443/node1", "https://[fd00::1]:8443/node1")
    assert node.origin == "https://[fd00::1]:8443"


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "::1", "10.1.2.3", "100.64.0.9", "den", "den.home.arpa"])
def test_loopback_and_lan_hosts_are_local(host):
    assert Address(host).local


@pytest.mark.parametrize("host", ["play.example.org", "8.8.8.8", "2606:4700::1", "local.example.org"])
def test_other_hosts_are_not_local(host):
    assert not Address(host).local


@given(st.lists(st.sampled_from([*SPELLINGS, "wss://", ":", "/", "80", "443", "%"]) | st.text(), max_size=3))
def test_any_text_is_refused_or_gives_addresses_that_read_back(pieces):
    try:
        addresses = readings("".join(pieces))
    except AddressError:
        return
    for address in addresses:
        assert parse_address(str(address)) == parse_address(address.ws_url) == address
        assert address.ws_url.isascii()
