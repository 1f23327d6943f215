"""The lobby's screens at their fullest, in the window's own loop on a simulated server."""

import pytest

from deadheat_client.presentation.models.challenge import ChallengeModel
from deadheat_client.presentation.models.match.solo import SoloModel
from deadheat_client.presentation.models.offer import OfferModel
from deadheat_client.presentation.models.room import RoomModel
from deadheat_protocol.features.social import SendChallenge
from deadheat_protocol.wire import messages
from tests.rigs.town import Town
from tests.rigs.visitor import Visitor


@pytest.fixture
def visitor(desk, monkeypatch):
    return Visitor(desk, monkeypatch, Town(lan=True, name="Friday night at the library"))


def test_steady_clicking_in_practice_never_declines_the_offer_that_stops_it(visitor, desk):
    visitor.click("queue")
    desk.open(SoloModel(desk.app, "breakpoint")).start()
    visitor.run(200)
    visitor.town.offered(visitor.town.arrive())
    for _ in range(8):
        visitor.run(400)
        desk.click("Decline")
    assert isinstance(desk.top, OfferModel)
    visitor.run(900)
    desk.click("Decline")
    assert (desk.top, desk.says("You declined")) == (visitor.lobby, True)


def test_lobby_has_its_link_the_settings_and_challenges(visitor, desk):
    visitor.town.room(8)
    rival = visitor.town.arrive("Wolfgang Amadeus Moz", rating=2210)
    visitor.click("queue")
    visitor.run(10_000)
    assert desk.says("http://server.test:7457/play")
    visitor.check("lobby")
    rival.ask(SendChallenge(visitor.visit.your_id, "pendulum"))
    visitor.run(800)
    assert isinstance(desk.top, ChallengeModel)
    visitor.check("challenge")
    visitor.click("Block them", "Challenges")
    assert desk.says("Wolfgang")
    visitor.check("privacy")
    visitor.click("Done", "Settings")
    assert desk.says("Volume")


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
    visitor.click("Done", "hold")
    assert (room.room.first_to, room.room.turns, room.room.held) == (3, True, True)
    visitor.check("room-owner")
    code = room.room.code
    visitor.visit.request(messages.LeaveRoom())
    visitor.run(300)
    visitor.lobby.join_room(code)
    visitor.run(300)
    assert desk.says("The owner is holding")
    visitor.check("room-guest")
