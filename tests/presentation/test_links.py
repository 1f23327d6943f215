"""Pasting a link into the join screen, and sharing one."""

from types import SimpleNamespace

import pytest

from deadheat_client import links
from deadheat_client.address import Address, parse_address
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.join import JoinModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_protocol.wire.api import ServerInfo
from deadheat_protocol.wire.messages import CreateRoom
from tests.rigs.models import ADDRESS, Player
from tests.rigs.replays import replay_of
from tests.rigs.town import Town


def paste(player, link):
    search = SimpleNamespace(servers=list, close=lambda: None, problem=None)
    player.platform.desktop = SimpleNamespace(reach=parse_address, search_lan=lambda: search, search_advice="")
    player.open(JoinModel).join(link)


def test_a_rooms_link_enters_the_room_and_a_games_link_its_queue():
    town = Town()
    owner, guest, rival = (Player(town, name) for name in ("Ann", "Bob", "Cy"))
    lobby = owner.enter_lobby()
    lobby.visit.request(CreateRoom("groove"))
    owner.wait_for(RoomModel)
    code = lobby.visit.now.status.room.code
    paste(guest, links.room(ADDRESS, code))
    assert guest.wait_for(RoomModel).room.code == code
    paste(rival, links.play(ADDRESS, "pendulum"))
    town.until(lambda: rival.platform.person and rival.platform.person.session.status.queued == ("pendulum",))


@pytest.mark.parametrize("link", [links.tv(ADDRESS), links.match(ADDRESS, "abc")])
def test_a_link_for_watching_needs_no_log_in(link):
    paste(player := Player(Town()), link)
    player.wait_for(SpectateModel)
    assert player.platform.person.session.you is None


def test_a_replay_on_the_hosts_own_server_is_shared_by_its_lan_address():
    player, recording = Player(Town()), Recording.of(replay_of("pendulum"))
    player.platform.answers["/api/server"] = ServerInfo("x", "Den", 1, (), 0, (), ("192.168.1.20",), public=False)
    viewer = player.open(ViewerModel, recording, Address("127.0.0.1"))
    player.town.until(lambda: viewer.link.url)
    player.do(viewer.link.copy)
    assert player.platform.clipboard == f"http://192.168.1.20:7457/matches/{recording.replay.result.match}"


def test_a_hosts_invitation_takes_its_room_before_the_link_is_known():
    player = Player(Town())
    player.platform.answers["/api/server"] = ServerInfo("x", "Den", 1, (), 0, (), ("192.168.1.20",), public=False)
    link = SharedLink(player.enter_lobby(), Address("127.0.0.1"), links.play)

    def shape():
        return [(type(each), getattr(each, "size", None)) for each in link.invitation("Join").walk()]

    before, could_copy = shape(), link.copy.enabled
    link.update(player.platform.now_ms())
    player.town.until(lambda: link.url)
    assert (shape(), could_copy, link.copy.enabled) == (before, False, True)
