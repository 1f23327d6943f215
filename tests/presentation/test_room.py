"""A room's models."""

import pytest

from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_protocol.wire import messages
from tests.rigs.models import Player
from tests.rigs.town import Town
from tests.rigs.trees import words_in


@pytest.fixture
def town():
    return Town(match_seconds=5)


@pytest.fixture
def ada(town):
    return Player(town, "Ada")


@pytest.fixture
def room(ada):
    ada.enter_lobby()
    ada.tap("create_room")
    return ada.wait_for(RoomModel)


def join(town, room, name):
    person = town.arrive(name)
    person.ask(messages.JoinRoom(room.room.code))
    town.run(300)
    return person


def test_escape_asks_before_leaving(town, ada, room):
    join(town, room, "Bob")
    room.back()
    assert isinstance(ada.top, Confirm)
    ada.do(ada.top.no)
    town.run(300)
    assert (ada.top, len(room.room.members)) == (room, 2)


def test_link_follows_a_new_code_and_can_be_pasted_to_join(town, ada, room):
    old = room.link.url
    ada.tap("options")
    ada.tap("new_code")
    town.run(300)
    assert ada.top is room
    assert old != room.link.url == f"http://server.test:7457/rooms/{room.room.code}"
    bob = Player(town, "Bob")
    bob.enter_lobby().join_room(f" {room.link.url} ")
    assert bob.wait_for(RoomModel).room.code == room.room.code


def test_options_set_up_a_race_whose_winner_is_announced(town, ada, room):
    bob = join(town, room, "Bob")
    ada.tap("options")
    options = ada.top
    for change in (
        lambda: ada.tap("want groove"),
        lambda: options.set_target(3),
        lambda: options.set_scoring(True),
    ):
        change()
        town.run(300)
    assert {"First to 10 points", "Then Groove Grid"} <= {*words_in(room.layout(0))}
    options.set_target(1)
    ada.tap("done")
    bob.ask(messages.Ready(True))
    ada.tap("ready")
    town.begun(bob)
    bob.leave()
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.report and "winner" in versus.line)
    assert versus.line == "Ada is the winner: first to 1 point! · Next: Groove Grid · 0 of 2 ready"
    assert not ada.control("next_opponent")
    ada.tap("Ready")
    ada.tap("Not ready")
    versus.leave()
    assert (ada.top, ada.says("1 point"), ada.says("Ada is the winner")) == (room, True, True)


def test_last_game_cannot_be_switched_off(town, ada, room):
    ada.tap("options")
    ada.tap("want breakpoint")
    town.run(300)
    assert (room.room.playlist, ada.toasts[-1].message) == (("breakpoint",), "A room needs at least one game.")


def test_owner_adds_a_bot_and_holds_the_match(town, ada, room):
    for name in ("add_bot medium", "pause", "ready"):
        ada.tap(name)
    town.run(3000)
    assert [(member.name, member.ready) for member in room.room.members] == [("Ada", True), ("Medium Bot 1", True)]
    assert room.state(town.world.now_ms) == "You have paused the room."
    ada.tap("resume")
    ada.wait_for(VersusModel)


def test_seat_has_the_same_marker_in_the_room_and_in_the_match(town, ada, room):
    gone, bob = join(town, room, "Gone"), join(town, room, "Bob")
    for person, request in ((gone, messages.LeaveRoom()), (bob, messages.Ready(True))):
        person.ask(request)
    ada.tap("ready")
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.frame)
    assert versus.frame.markers == tuple(member.marker for member in room.room.members) == (0, 2)
