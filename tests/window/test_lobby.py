"""The lobby's screens at their fullest, in the window's own loop on a simulated server."""

import pytest

from deadheat_client.presentation.screens.challenge import ChallengeModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_protocol.features.social import SendChallenge
from deadheat_protocol.wire import messages
from tests.rigs.town import Town
from tests.rigs.visitor import Visitor


@pytest.fixture
def visitor(desk, monkeypatch):
    return Visitor(desk, monkeypatch, Town(lan=True, name="Friday night at the library"))


def test_an_offer_puts_no_button_where_the_player_was_tapping_and_takes_the_first_press_after_its_guard(visitor, desk):
    visitor.click("find_match")
    solo = desk.open(SoloModel(desk.app, "groove"))
    solo.start()
    visitor.run(2500)
    play_area = solo._view_rect
    visitor.town.offered(visitor.town.arrive())
    visitor.run(100)
    decline = desk.spot("Decline")
    assert max(decline.bottom, desk.spot("Accept").bottom) <= play_area.y
    desk.click_at(decline.center)
    visitor.run(500)
    desk.click_at(decline.center)
    assert isinstance(desk.top, OfferModel)
    visitor.run(400)
    desk.click_at(decline.center)
    assert (desk.top, desk.says("You declined")) == (visitor.lobby, True)


def test_lobby_has_its_link_the_settings_and_challenges(visitor, desk):
    visitor.town.room(8)
    rival = visitor.town.arrive("Wolfgang Amadeus Moz", rating=2210)
    visitor.click("find_match")
    visitor.run(10_000)
    assert desk.says("http://server.test:7457/play")
    visitor.check("lobby")
    rival.ask(SendChallenge(visitor.visit.your_id, "pendulum"))
    visitor.run(800)
    assert isinstance(desk.top, ChallengeModel)
    visitor.check("challenge")
    visitor.click("Block them", "Settings")
    assert desk.spot("Unblock")
    assert desk.says("Wolfgang")
    visitor.check("privacy")
    assert desk.spot("Volume")


def test_full_room_fits_for_its_owner_and_for_a_guest(visitor, desk):
    visitor.click("Create a room")
    room = desk.top
    assert isinstance(room, RoomModel)
    people = [visitor.town.arrive(name) for name in ["W" * 20, "Mira", "Mira", *(f"Player {n}" for n in range(10))]]
    for person in people:
        person.ask(messages.JoinRoom(room.room.code))
        visitor.run(100)
    visitor.click("Options", "Groove Grid", "Watchers take turns", "Score by", "First to")
    visitor.check("room-options")
    visitor.click("Done", "pause")
    assert (room.room.first_to, room.room.turns, room.room.held) == (10, True, True)
    visitor.check("room-owner")
    code = room.room.code
    visitor.visit.request(messages.LeaveRoom())
    visitor.run(300)
    visitor.lobby.join_room(code)
    visitor.run(300)
    assert desk.says("The owner has paused")
    visitor.check("room-guest")
