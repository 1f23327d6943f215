import pytest
from msgspec.structs import replace

from deadheat_client import links
from deadheat_client.address import Address, parse_address, readings
from deadheat_client.links import Destination, destination
from deadheat_protocol.wire.api import ServerInfo

SERVERS = [
    Address("192.168.1.20"),
    Address("fd00::1", 9000),
    Address("play.example.org", 443, secure=True),
    Address("example.org", 80, path="/heat"),
    Address("example.org", 443, secure=True, path="/games/play"),
]
LINKS = [
    (links.play, [], "/play", Destination("play")),
    (links.play, ["groove"], "/play?game=groove", Destination("play", game="groove")),
    (links.room, ["KRMX"], "/rooms/KRMX", Destination("room", room="KRMX")),
    (links.match, ["k3v9q2xwab"], "/matches/k3v9q2xwab", Destination("match", match="k3v9q2xwab")),
    (links.tournament, ["KRMXQ"], "/tournaments/KRMXQ", Destination("tournament", tournament="KRMXQ")),
    (links.daily, [], "/daily", Destination("daily")),
    (links.tv, [], "/tv", Destination("tv")),
    (links.tv, ["KRMX"], "/tv?room=KRMX", Destination("tv", room="KRMX")),
    (links.tv, [None, "KRMXQ"], "/tv?tournament=KRMXQ", Destination("tv", tournament="KRMXQ")),
    (links.player, ["abc", "groove"], "/players/abc?game=groove", Destination("player", "groove", player="abc")),
]


@pytest.mark.parametrize("server", SERVERS, ids=str)
@pytest.mark.parametrize(("make", "arguments", "page", "leads_to"), LINKS)
def test_every_link_reads_back_as_its_server_and_page(server, make, arguments, page, leads_to):
    link = make(server, *arguments)
    assert link == server.http_url + page
    assert (parse_address(link), destination(link)) == (server, leads_to)


@pytest.mark.parametrize("server", SERVERS, ids=str)
def test_a_home_link_can_be_read_as_its_server(server):
    assert server in readings(links.home(server))


@pytest.mark.parametrize(
    "typed",
    [
        " <http://192.168.1.20:7457/rooms/krmx/>\n",
        "192.168.1.20:7457/Rooms/KRMX.",
        "http://192.168.1.20:7457/rooms/KRMX?fbclid=x#top",
        "deadheat join http://192.168.1.20:7457/rooms/KRMX",
    ],
)
def test_a_link_as_people_paste_it_leads_to_the_same_place(typed):
    assert (parse_address(typed), destination(typed)) == (SERVERS[0], Destination("room", room="KRMX"))


def test_an_address_without_a_page_leads_home():
    assert destination("192.168.1.20") == destination("wss://example.org/play") == Destination()


def test_a_host_shares_the_lan_address_and_a_guest_the_one_that_worked():
    server = ServerInfo("x", "Den", 1, (), 0, (), ("192.168.1.20:7457",), public=False)
    assert links.shareable(Address("127.0.0.1"), server) == SERVERS[0]
    assert links.shareable(Address("10.0.0.5"), server) == Address("10.0.0.5")
    assert links.shareable(Address("127.0.0.1"), replace(server, addresses=())) == Address("127.0.0.1")
